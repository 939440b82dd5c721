import type { ActivityEntry, ActivityStep, CallOutcome, Decider, Ruling } from '../../../preload/contract/activity.ts';
import type { CallStatus, ChatEvent } from '../../../preload/contract/chat.ts';
import type { ToolCall } from '../../../preload/contract/models.ts';
import { realCall } from '../../../preload/contract/tools.ts';

export interface TimedEvent {
  time: number;
  event: ChatEvent;
}

/** What the events of a call say of it, wherever it stands in the log. */
export type CallRecord = Omit<ActivityEntry, 'id' | 'chat' | 'replaced'>;

/** A subagent's step as the event that it is. */
export function unnested(event: ChatEvent): Exclude<ChatEvent, { type: 'nested' }> {
  return event.type === 'nested' ? unnested(event.event) : event;
}

const iso = (time: number): string => new Date(time).toISOString();

function deciderOf({ outcome, verdict: { reasons } }: Pick<Ruling, 'outcome' | 'verdict'>): Decider {
  if (outcome !== 'unasked') return outcome === 'unanswered' ? 'nobody' : 'user';
  return reasons.find(({ by }) => by)?.by ?? 'rules';
}

function stepOf(step: ActivityStep['step'], time: number, ruling: Omit<Ruling, 'step'>): ActivityStep {
  const { verdict, outcome, saved } = ruling;
  const answer = outcome === 'unasked' ? null : outcome;
  return { step, time: iso(time), verdict, decidedBy: deciderOf(ruling), answer, saved };
}

function outcomeOf(status: CallStatus | undefined, { steps, exitCode }: CallRecord): CallOutcome {
  if (status === 'error') return steps.length === 0 ? 'refused' : 'failed';
  if (status !== 'ok') return status ?? 'open';
  if (steps.some(({ step, answer }) => step === 'response' && answer === 'skipped')) return 'withheld';
  return exitCode ? 'failed' : 'done';
}

/** `later` are the events with the call's id, the oldest first. */
export function recordOf(reply: TimedEvent, call: ToolCall, later: readonly TimedEvent[]): CallRecord {
  const { name: tool, input } = realCall(call);
  const own = unnested(reply.event);
  const byUser = own.type === 'reply' && !own.model;
  const record: CallRecord = {
    time: iso(reply.time),
    caller: reply.event.type === 'nested' ? 'subagent' : byUser ? 'user' : 'model',
    tool,
    subject: '',
    input,
    steps: [],
    decidedBy: 'nobody',
    outcome: 'open',
  };
  const { steps } = record;
  let status: CallStatus | undefined;
  let isRunning = false;
  for (const { time, event: stored } of later) {
    const event = unnested(stored);
    if (event.type === 'ruling') steps.push(stepOf(event.step, time, event));
    // A later decision only repeats, for the chat's row, what rulings have granted.
    else if (event.type === 'decision' && steps.length === 0) {
      const { label, editedInput, outcome, saved, asked: verdict = event.verdict } = event;
      const isEdited = editedInput && outcome !== 'skipped' && outcome !== 'unanswered';
      steps.push(stepOf('call', time, { verdict, saved, outcome: isEdited ? 'edited' : outcome }));
      record.subject = label.subject;
      record.editedInput = editedInput && JSON.stringify(editedInput);
    } else if (event.type === 'result' || event.type === 'command-end') {
      const { label, exitCode, note, running } = event.summary;
      if (event.type === 'result') status = event.status;
      isRunning = running === true;
      record.subject ||= label?.subject ?? '';
      Object.assign(record, { exitCode, note, ended: isRunning ? undefined : iso(time) });
    }
  }
  record.decidedBy = steps.some(({ decidedBy }) => decidedBy === 'user') ? 'user' : (steps[0]?.decidedBy ?? 'nobody');
  record.outcome = outcomeOf(isRunning && status === 'ok' ? undefined : status, record);
  return record;
}

/** A copy in which every text has been through `change`. The names of fields are Belay's own. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as Value;
}
