import type { Content, Image } from '../../preload/contract/content.ts';
import type { ExtensionQuestion, ExtensionReply, ParticipantAnswer } from '../../preload/contract/extensions.ts';
import type { ReplyPart } from '../../preload/contract/models.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';
import type { Announcement, ToolInfo } from '../tools/external.ts';

export type Values = Record<string, unknown>;

/** Settings by their keys, as each place writes them. */
export interface Configuration {
  defaults: Values;
  user: Values;
  workspace: Values;
}

export interface ModelInfo {
  /** `provider/model`. */
  id: string;
  contextSize: number;
}

/** What can change between two uses of an extension. */
export interface Surroundings {
  configuration: Configuration;
  /** The preferred one comes first. */
  models: ModelInfo[];
  mayUseModels: boolean;
  tools: ToolInfo[];
}

export interface Start extends Surroundings {
  id: string;
  folder: string;
  main: string | undefined;
  manifest: Values;
  root: string | null;
  storage: { global: string; workspace: string; logs: string };
  state: { global: Values; workspace: Values };
}

export type ModelMessage =
  | { role: 'user'; text: string; images?: Image[] }
  | { role: 'assistant'; model: string; parts: ReplyPart[] }
  | { role: 'tool'; callId: string; text: string; images?: Image[]; isError: boolean };

export interface ModelAsk {
  model: string;
  system: string;
  messages: ModelMessage[];
  tools: Omit<ToolInfo, 'tags'>[];
  mustCall?: { name?: string };
  maxTokens?: number;
}

export interface Prompt {
  prompt: string;
  command?: string;
  files: string[];
  /** By the names that the model knows. */
  tools: string[];
}

export interface ParticipantRequest extends Prompt {
  participant: string;
  model: ModelInfo;
  attachments: { name: string; text: string }[];
  history: (Prompt & { text: string; result: string })[];
}

export interface ParticipantResult extends Pick<ParticipantAnswer, 'references'> {
  followUps: { prompt: string; label?: string; command?: string; participant?: string }[];
  buttons: Omit<ParticipantAnswer['buttons'][number], 'key'>[];
  error?: string;
  /** JSON that comes back with the history. */
  result: string;
}

/** What Belay asks of an extension's process. `use` numbers a call or a request, for what the extension does within it. */
export interface HostSide {
  ping: () => void;
  activate: (start: Start) => void;
  update: (change: Partial<Surroundings>) => void;
  deactivate: () => void;
  prepare: (call: { use: number; name: string; input: ToolInput }) => Announcement;
  invoke: (call: { use: number; name: string; input: ToolInput }) => Content[];
  answer: (request: ParticipantRequest & { use: number }) => ParticipantResult;
  command: (command: { id: string; arguments: string }) => void;
  modelText: (delta: { stream: number; text: string }) => void;
}

/** What an extension's process asks of Belay. */
export interface AppSide {
  ask: (question: ExtensionQuestion & { use?: number }) => ExtensionReply;
  progress: (status: { use?: number; message: string }) => void;
  markdown: (delta: { use: number; text: string }) => void;
  invokeTool: (call: { use?: number; name: string; input: ToolInput }) => Content[];
  permitModel: (ask: { use?: number; model: string; justification?: string }) => boolean;
  requestModel: (ask: ModelAsk & { use?: number; stream: number }) => ReplyPart[];
  setContext: (entry: { key: string; value: unknown }) => void;
  setState: (entry: { scope: 'global' | 'workspace'; key: string; value: unknown }) => void;
  setSetting: (entry: { scope: 'user' | 'workspace'; key: string; value: unknown }) => Configuration;
  secrets: () => Record<string, string>;
  setSecret: (entry: { key: string; value: string | undefined }) => void;
  openBrowser: (url: string) => void;
}
