import { z } from 'zod';
import type { Ruling } from './activity.ts';
import type { UndoEvent } from './changes.ts';
import type { Attachment, Content, Image } from './content.ts';
import type { CompactionEvent, Gauge } from './context.ts';
import type { ParticipantAnswer } from './extensions.ts';
import type { ModelFailure, PendingRetry, Prose, ReplyPart, Usage } from './models.ts';
import {
  type Confirmation,
  type FileDiff,
  type Hunk,
  level,
  type Offer,
  type ToolInput,
  type Verdict,
} from './permissions.ts';
import type { OpenInquiry } from './questions.ts';
import type { Todo } from './todos.ts';
import { toolChoice } from './tool-requests.ts';
import type { Brief, UsedFile } from './tools.ts';

export const chatOptions = z.object({
  /** `agent`, `ask` or a `customAgentId`. */
  agent: z.string().min(1),
  /** `provider/model`, or empty for the one that the settings name. */
  model: z.string(),
  level,
  /** Null until the user has chosen, which leaves it to the agent and the saved default. */
  tools: toolChoice.nullable(),
});
export type ChatOptions = z.infer<typeof chatOptions>;

export interface ChatSummary extends ChatOptions {
  id: string;
  workspace: string | null;
  title: string;
  updated: number;
  state: 'idle' | 'running' | 'waiting';
}

/** A call in the user's words. */
export interface CallLabel {
  action:
    | 'read'
    | 'list'
    | 'find'
    | 'search'
    | 'create'
    | 'edit'
    | 'run'
    | 'watch'
    | 'type'
    | 'kill'
    | 'look'
    | 'check'
    | 'trace'
    | 'discover'
    | 'call'
    | 'fetch'
    | 'consult'
    | 'make'
    | 'plan'
    | 'delegate';
  subject: string;
  /** Where a click on the subject leads. */
  file?: { path: string; line?: number };
}

export interface CallDecision {
  label: CallLabel;
  verdict: Verdict;
  outcome: 'unasked' | 'allowed' | 'skipped' | 'unanswered';
  saved?: Offer;
  /** What the card showed, where saving an approval has changed the verdict since. */
  asked?: Verdict;
  editedInput?: ToolInput;
}

/** What a call's row shows before it is opened. */
export interface CallSummary {
  /** Of a call that was cut off before it had a decision. */
  label?: CallLabel;
  note?: string;
  added?: number;
  removed?: number;
  exitCode?: number;
  durationMs?: number;
  terminalId?: string;
  /** The command outlived the call. */
  running?: true;
  /** What the sandbox refused, and what else of it the user should know. */
  sandboxNotes?: string[];
  /** The last lines of a command's output. */
  tail?: string;
  /** What the user did with the response, if they were asked. */
  response?: 'allowed' | 'edited' | 'withheld';
  /** A server had the model asked during the call. */
  sampled?: { by: string; times: number };
  /** Its detail has images, or something else for the user. */
  shows?: true;
  todos?: Todo[];
}

export type CallStatus = 'ok' | 'error' | 'skipped' | 'interrupted';

export type LineSpan = [first: number, last: number];

/** The large part of a result, which the window loads when the row opens. */
export interface CallDetail {
  /** What the model got. */
  text: string;
  images?: Image[];
  /** Shown in the row, and never to the model. */
  forUser?: Content[];
  /** Of a message, whose event holds only their names. */
  attachments?: Attachment[];
  diff?: Hunk[];
  /** Of a call that edits several files. */
  diffs?: FileDiff[];
  output?: string;
  /** Holds the whole output where `output` is cut, or else the rest of `text`. */
  outputFile?: string;
  /** The content of files as the model now knows it, less the lines that it was not shown in full. */
  seen?: { path: string; hash: string; unseen: LineSpan[] }[];
  /** Of a compaction: the `Memory` from which the model's history goes on. */
  memory?: object;
}

export type TurnEnd =
  | { reason: 'done' | 'stopped' | 'interrupted' }
  | { reason: 'limit'; requests: number }
  | { reason: 'failed'; failure: ModelFailure };

/** The entries of a chat's log. They are stored, so a change here needs a migration. */
export type ChatEvent =
  /** Its detail's text, if any, is what the model got in the place of `text`. */
  | { type: 'message'; text: string; attachments?: Omit<Attachment, 'content'>[]; brief?: Brief; compacts?: true }
  /** Without a model, these are calls that a brief or an extension makes. A participant's model is its `@name`. */
  | { type: 'reply'; model: string; parts: ReplyPart[]; usage?: Usage; cut?: 'length' | 'filter'; gauge?: Gauge }
  /** Instructions for the model, whose text is the detail's. `given` has a hash of each piece, by its path. */
  | { type: 'guidance'; used: UsedFile[]; given: Record<string, string> }
  /** If the user answered, the detail of a decision or ruling has the facts that the gate had. */
  | ({ type: 'decision'; callId: string } & CallDecision)
  | ({ type: 'ruling'; callId: string } & Ruling)
  | { type: 'result'; callId: string; status: CallStatus; summary: CallSummary }
  /** The end of a command that outlived its call. It is for the row only, and the model is not told. */
  | { type: 'command-end'; callId: string; summary: CallSummary }
  /** A step of the subagent or extension that the call `parent` runs. The chat's own model is not told. */
  | { type: 'nested'; parent: string; event: ChatEvent }
  /** Ends a participant's reply. Its detail's text is the JSON of the turn, as the participant gets it back. */
  | ({ type: 'answer' } & ParticipantAnswer)
  /** For the user only. */
  | { type: 'notice'; text: string }
  | UndoEvent
  | CompactionEvent
  | ({ type: 'end' } & TurnEnd);

export interface LoggedEvent {
  seq: number;
  event: ChatEvent;
}

export interface EventPage {
  events: LoggedEvent[];
  hasEarlier: boolean;
}

export interface QueuedMessage {
  id: number;
  text: string;
  attachments?: Attachment[];
  /** Of a tool that the user runs by hand. Any other is made when the message enters the chat. */
  brief?: Brief;
}

export interface CallProgress {
  callId: string;
  terminalId: string;
  output: string;
  /** The user can send it to the background. */
  detachable?: boolean;
  /** Set while the terminal waits for something that only the user can type. */
  needsUser?: string;
}

/** The part of a chat that is not history yet. */
export interface LiveState {
  queued: QueuedMessage[];
  confirmation: Confirmation | null;
  inquiry: OpenInquiry | null;
  /** How many questions hold it up that are shown outside it, as those of extensions are. */
  elsewhere?: number;
  progress: CallProgress | null;
  /** What a call says of its work, or without a `callId` a participant. `fraction` is between 0 and 1. */
  status: { callId: string; message: string; fraction?: number } | null;
  /** The servers whose tools the first request waits for. */
  waitingFor: string[];
  retry: PendingRetry | null;
  /** The tool whose arguments the model is writing. */
  writingCall: string | null;
  /** `revision` changes when the list of changed files may have, and `saving` says that a call waits for a checkpoint. */
  changes?: { revision?: number; saving?: boolean };
}

export type ChatUpdate =
  | { type: 'snapshot'; page: EventPage; live: LiveState; draft: Prose[] }
  | ({ type: 'event' } & LoggedEvent)
  | { type: 'live'; change: Partial<LiveState> }
  | { type: 'delta'; part: Prose }
  | { type: 'discard' };
