import type { Usage } from './models.ts';

/** What a turn has used so far, with its subagents and summaries. `unreported` requests came without figures. */
export interface Spent extends Usage {
  requests: number;
  unreported: number;
}

/** How full the model's context was at a request, or is after a compaction. */
export interface Gauge {
  /** Belay's own count, in tokens. */
  estimate: number;
  /** What the model holds, if that is known. */
  size?: number;
  spent?: Spent;
}

/** The model gets less of the chat from here on. Its detail has the summary, and all that later requests build on. */
export interface CompactionEvent {
  type: 'compaction';
  method: 'trim' | 'summary';
  model: string;
  /** The estimate before it. */
  before: number;
  gauge: Gauge;
  /** Messages that were too many even to be summarised. */
  omitted?: number;
}

export const COMPACT = {
  name: 'compact',
  description: 'Summarise the chat to make room',
  hint: 'what to keep (optional)',
};

/** What follows `/compact`, if the message is that command. */
export function compactionWish(text: string): string | undefined {
  const [command = ''] = /^\s*\/compact(?!\S)/.exec(text) ?? [];
  return command ? text.slice(command.length).trim() : undefined;
}
