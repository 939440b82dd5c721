import type { ModelFailure, PendingRetry, ReplyPart, Usage } from '../../preload/contract/models.ts';

/** Never changed once it has been in a request: its conversion is cached by identity. */
export type Message =
  | { role: 'user'; text: string }
  /** `model` is the "provider/model" that wrote it. */
  | { role: 'assistant'; model: string; parts: ReplyPart[] }
  /** One for each call, after its assistant message, in any order. `callId` is the call's `id`. */
  | { role: 'tool'; callId: string; text: string; isError: boolean };

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface ModelRequest {
  /** "provider/model". The model part may hold slashes. */
  model: string;
  system: string;
  messages: readonly Message[];
  tools: readonly ToolDefinition[];
  signal: AbortSignal;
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

export class ModelError extends Error {
  readonly failure: ModelFailure;

  constructor(failure: ModelFailure) {
    super(failure.message);
    this.failure = failure;
  }
}
