import { type ActivityFilter, EXPORT_VERSION } from '../../../preload/contract/activity.ts';
import { tokensIn } from '../../mcp/tokens.ts';
import { writeInPieces } from '../../settings/atomic-write.ts';
import { maskOf } from '../../tools/masks.ts';
import type { Secret } from '../../workspace/env-files.ts';
import { secretHider } from '../exporting.ts';
import { mapTexts } from './entry.ts';
import type { ActivityReader } from './reader.ts';

/** The escapes of JSON come first, so that their letters are no part of the word after them. */
const LONG_WORD = /\\[\\nrt]|([\w.~+/-]{16,}=*)/g;
const NAME_BEFORE = /([\w-]+)["'\\]*[=: ] ?["'\\]*(?:(?:Bearer|Basic|Token) +)?$/;

/** Masks tokens that no file holds, such as one that was pasted into a header. */
function withoutTokens(text: string): string {
  return text.replace(LONG_WORD, (found: string, word: string | undefined, at: number) => {
    if (!word || !/\d/.test(word)) return found;
    const name = NAME_BEFORE.exec(text.slice(Math.max(0, at - 60), at))?.[1] ?? '';
    return tokensIn(word, name === 'url' ? '' : name).reduce(
      (rest, value) => rest.replaceAll(value, maskOf({ name: 'token', value })),
      word,
    );
  });
}

/** Writes the calls that pass a filter as JSON Lines, the oldest first, and returns their number. */
export async function exportCalls(
  reader: ActivityReader,
  filter: ActivityFilter,
  file: string,
  known: readonly Secret[],
): Promise<number> {
  const hideKnown = await secretHider(reader.workspaces, known);
  const hide = (text: string): string => withoutTokens(hideKnown?.(text) ?? text);
  let count = 0;
  function* lines(): Generator<string> {
    for (const call of reader.find(filter, Infinity).toReversed()) {
      const entry = reader.entryOf(call);
      if (!entry) continue;
      count++;
      yield `${JSON.stringify({ version: EXPORT_VERSION, ...mapTexts(entry, hide) })}\n`;
    }
  }
  await writeInPieces(file, lines());
  return count;
}
