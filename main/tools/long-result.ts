import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { counted } from '../../preload/contract/text.ts';

/** No more of a result is looked at or kept. */
export const MAX_KEPT = 10_000_000;
/** `read_file` cuts long lines, and JSON often comes as one. */
const LONG_LINE = /[^\n]{2000}(?=[^\n])/gu;

export interface Cut {
  /** The start, and a line that says where the rest is. */
  text: string;
  rest: string;
  file: string;
}

/** Writes nothing, since the user may yet withhold the result. */
export function cutText(whole: string, limit: number, file: string): Cut | undefined {
  if (whole.length <= limit) return undefined;
  const lineEnd = whole.lastIndexOf('\n', limit);
  const splitsPair = (whole.codePointAt(limit - 1) ?? 0) > 0xffff;
  const end = lineEnd > limit * 0.9 ? lineEnd + 1 : limit - Number(splitsPair);
  const rest = whole.slice(end, MAX_KEPT);
  const lost = whole.length > MAX_KEPT ? ' What came after them was dropped.' : '';
  const note = `[Cut. The next ${counted(rest.length, 'character')} are in ${file}, for read_file or grep_search.${lost}]`;
  return { text: `${whole.slice(0, end)}\n${note}`, rest, file };
}

export async function keepRest({ rest, file }: Cut): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const lines = rest.split('\n').map((line) => (line.length > 2000 ? line.replace(LONG_LINE, '$&\n') : line));
  await writeFile(file, lines.join('\n'), { mode: 0o600 });
}
