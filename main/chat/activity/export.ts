import { type ActivityFilter, EXPORT_VERSION } from '../../../preload/contract/activity.ts';
import type { Secret } from '../../workspace/env-files.ts';
import { secretHider, writeExport } from '../exporting.ts';
import { mapTexts } from './entry.ts';
import type { ActivityReader } from './reader.ts';

/** Writes the calls that pass a filter as JSON Lines, the oldest first, and returns their number. */
export async function exportCalls(
  reader: ActivityReader,
  filter: ActivityFilter,
  file: string,
  known: readonly Secret[],
): Promise<number> {
  const hide = await secretHider(reader.workspaces, known);
  let count = 0;
  function* lines(): Generator<string> {
    for (const call of reader.find(filter, Infinity).toReversed()) {
      const entry = reader.entryOf(call);
      if (!entry) continue;
      count++;
      yield `${JSON.stringify({ version: EXPORT_VERSION, ...(hide ? mapTexts(entry, hide) : entry) })}\n`;
    }
  }
  await writeExport(file, lines());
  return count;
}
