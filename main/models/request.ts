import type { Image } from '../../preload/contract/content.ts';
import type { ModelFailure, PendingRetry, ReplyPart, Usage } from '../../preload/contract/models.ts';

/** Never changed once it has been in a request: its conversion is cached by identity. */
export type Message =
  | { role: 'user'; text: string; images?: Image[] }
  /** `model` is the "provider/model" that wrote it. */
  | { role: 'assistant'; model: string; parts: ReplyPart[] }
  /** One for each call, after its assistant message, in any order. `callId` is the call's `id`. */
  | { role: 'tool'; callId: string; text: string; images?: Image[]; isError: boolean };

export interface ToolDefinition {
  name: string;
  description: string;
  /** Never changed: its form for each provider is cached by identity. */
  inputSchema: Record<string, unknown>;
  /** Set if it is not built in, so that a request can do without it. */
  external?: object;
}

export interface ModelRequest {
  /** "provider/model". The model part may hold slashes. */
  model: string;
  system: string;
  messages: readonly Message[];
  tools: readonly ToolDefinition[];
  /** The reply must call this tool, or any if it has no name. A model that cannot be made to is only asked. */
  mustCall?: { name?: string };
  maxTokens?: number;
  signal: AbortSignal;
  /** Tells the user of a tool or an image that the request had to do without. */
  onNotice?: (text: string) => void;
  /** What a model on this computer is busy with, and undefined once it answers. */
  onStatus?: (status: string | undefined) => void;
  onText(type: 'text' | 'reasoning', delta: string): void;
  onCallStart(name: string): void;
  /** A value when a back-off starts, which voids the text streamed so far; undefined when the next attempt starts. */
  onRetry(retry: PendingRetry | undefined): void;
}

export interface Reply {
  parts: ReplyPart[];
  usage?: Usage;
  /** Why the model stopped before it was done. */
  cut?: 'length' | 'filter';
}

/** What a local model gets unless the user says otherwise: room for tools and some files, in a few GB of memory. */
export const LOCAL_CONTEXT = 32_768;

/** For a request that is known not to fit before it is sent. */
export function tooLong(tokens: number, limit: number): ModelFailure {
  const [has, holds] = [tokens, limit].map((count) => count.toLocaleString('en'));
  return {
    kind: 'too-long',
    message: `This chat is too long for the model. It has about ${has} tokens, and the model holds ${holds}.`,
    nextStep: 'Start a new chat, turn some tools off, or give the model a larger context.',
    limit,
  };
}

export class ModelError extends Error {
  readonly failure: ModelFailure;

  constructor(failure: ModelFailure) {
    super(failure.message);
    this.failure = failure;
  }
}
