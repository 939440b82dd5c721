import type { UndoEvent } from '../../preload/contract/changes.ts';
import type { CallDecision, CallStatus, CallSummary, LoggedEvent, TurnEnd } from '../../preload/contract/chat.ts';
import type { Attachment } from '../../preload/contract/content.ts';
import type { CompactionEvent, Gauge, Spent } from '../../preload/contract/context.ts';
import type { ParticipantAnswer } from '../../preload/contract/extensions.ts';
import type { Prose, Usage } from '../../preload/contract/models.ts';
import { counted } from '../../preload/contract/text.ts';
import { type Brief, realCall, type UsedFile } from '../../preload/contract/tools.ts';

export interface Call {
  kind: 'call';
  /** The call's id. */
  key: string;
  name: string;
  input: string;
  decision?: CallDecision;
  result?: { seq: number; status: CallStatus; summary: CallSummary };
  /** The steps of the subagent that it runs. */
  nested?: Log;
}

export interface Used extends Pick<Brief, 'agent' | 'model'> {
  kind: 'used';
  key: string;
  files: UsedFile[];
}

export type Entry =
  | Call
  | Used
  | { kind: 'message'; key: string; text: string; attachments?: Omit<Attachment, 'content'>[]; brief?: Brief }
  | { kind: 'remark' | Prose['type']; key: string; text: string; seq?: number }
  | { kind: 'answer'; key: string; answer: ParticipantAnswer }
  | { kind: 'cut'; key: string; cause: 'length' | 'filter' }
  | { kind: 'compaction'; key: string; event: CompactionEvent }
  | { kind: 'end'; key: string; end: TurnEnd; spent?: Spent };

export interface Log {
  entries: readonly Entry[];
  lastSeq: number | undefined;
  /** How full the context was at the last reply or compaction. */
  fill?: Gauge & { model: string; usage?: Usage };
  /** By the turn that has not ended yet. */
  spent?: Spent;
}

export const EMPTY_LOG: Log = { entries: [], lastSeq: undefined };

/** Keyed by the event before them, so that streamed text keeps its element when it becomes a logged reply. */
export function proseEntries(parts: readonly Prose[], after: number | string | undefined, seq?: number): Entry[] {
  return parts
    .filter(({ text }) => text.trim())
    .map(({ type, text }, index) => ({ kind: type, key: `${after}+${index}`, text, seq }));
}

function remarkOn(event: UndoEvent): string {
  if (event.type === 'rewind') return 'You edited a message here.';
  const what = event.count <= 3 ? event.paths.join(', ') : counted(event.count, 'file');
  return `You ${event.redo ? 'redid' : 'undid'} the changes to ${what}.`;
}

function spentAt(event: LoggedEvent['event']): Spent | undefined {
  if (event.type === 'nested') return spentAt(event.event);
  return 'gauge' in event ? event.gauge?.spent : undefined;
}

export function extendLog(log: Log, events: readonly LoggedEvent[]): Log {
  const entries = [...log.entries];
  let { lastSeq, fill, spent } = log;
  const amend = (callId: string, change: Partial<Call>): void => {
    const index = entries.findLastIndex(({ key }) => key === callId);
    const call = entries[index];
    if (call?.kind === 'call') entries[index] = { ...call, ...change };
  };
  const nest = (seq: number, event: LoggedEvent['event'], isParent: (call: Call) => unknown): void => {
    const parent = entries.findLast((entry): entry is Call => entry.kind === 'call' && Boolean(isParent(entry)));
    if (parent) amend(parent.key, { nested: extendLog(parent.nested ?? EMPTY_LOG, [{ seq, event }]) });
  };
  // A message's files and the instructions that follow it share a line.
  const noteUsed = (seq: number, { used = [], agent, model }: Brief): void => {
    if (used.length === 0 && !agent && !model) return;
    const last = entries.at(-1);
    const line: Used = last?.kind === 'used' ? last : { kind: 'used', key: `used ${seq}`, files: [], agent, model };
    if (line === last) entries.pop();
    entries.push({ ...line, files: [...new Map([...line.files, ...used].map((file) => [file.path, file])).values()] });
  };
  for (const { seq, event } of events) {
    const key = String(seq);
    spent = spentAt(event) ?? spent;
    if ('gauge' in event && event.gauge)
      fill = { ...event.gauge, model: event.model, usage: event.type === 'reply' ? event.usage : undefined };
    if (event.type === 'ruling') continue;
    if (event.type === 'nested') {
      nest(seq, event.event, (call) => call.key === event.parent);
      continue;
    }
    if (event.type === 'command-end') {
      nest(seq, event, (call) => call.nested?.entries.some((entry) => entry.key === event.callId));
      amend(event.callId, { result: { seq, status: 'ok', summary: event.summary } });
      // It can come in the midst of streamed text, whose key must stay.
      continue;
    }
    if (event.type === 'message') {
      entries.push({ kind: 'message', key, text: event.text, attachments: event.attachments, brief: event.brief });
      noteUsed(seq, event.brief ?? {});
    } else if (event.type === 'guidance') noteUsed(seq, event);
    else if (event.type === 'notice') entries.push({ kind: 'remark', key, text: event.text });
    else if (event.type === 'undo' || event.type === 'rewind')
      entries.push({ kind: 'remark', key, text: remarkOn(event) });
    else if (event.type === 'decision') amend(event.callId, { decision: event });
    else if (event.type === 'result') amend(event.callId, { result: { ...event, seq } });
    else if (event.type === 'answer') entries.push({ kind: 'answer', key, answer: event });
    else if (event.type === 'compaction') entries.push({ kind: 'compaction', key, event });
    else if (event.type === 'end') {
      entries.push({ kind: 'end', key, end: event, spent });
      spent = undefined;
    } else {
      entries.push(
        ...proseEntries(
          event.parts.filter((part) => part.type !== 'call'),
          lastSeq ?? `before ${seq}`,
          seq,
        ),
      );
      for (const part of event.parts)
        if (part.type === 'call')
          entries.push(realCall({ kind: 'call', key: part.id, name: part.name, input: part.input }));
      if (event.cut) entries.push({ kind: 'cut', key, cause: event.cut });
    }
    lastSeq = seq;
  }
  return { entries, lastSeq, fill, spent };
}
