import type { CallLabel } from '../../preload/contract/chat.ts';
import type { Call, Entry } from './log.ts';

export type Row = Entry | { kind: 'reads'; key: string; calls: Call[] };

const READING: readonly CallLabel['action'][] = ['read', 'list', 'find', 'search'];

function isQuiet({ decision, result }: Call): boolean {
  return (
    decision?.outcome === 'unasked' && READING.includes(decision.label.action) && (result?.status ?? 'ok') === 'ok'
  );
}

/** What the list shows. Neighbouring quiet reads share a row, and a call has none until it has been judged. */
export function rowsOf(entries: readonly Entry[]): Row[] {
  const rows: Row[] = [];
  for (const entry of entries) {
    if (entry.kind === 'end' && entry.end.reason === 'done' && !entry.spent) continue;
    if (entry.kind === 'call' && !entry.decision && !entry.result) continue;
    const last = rows.at(-1);
    if (entry.kind !== 'call' || !isQuiet(entry)) rows.push(entry);
    else if (last?.kind === 'reads') last.calls.push(entry);
    else rows.push({ kind: 'reads', key: `reads ${entry.key}`, calls: [entry] });
  }
  return rows;
}
