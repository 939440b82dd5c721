import type { Hunk } from '../../preload/contract/permissions.ts';

const MAX_EDIT_LENGTH = 2000;

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

export async function diffTexts(oldText: string, newText: string): Promise<Hunk[]> {
  const { structuredPatch } = await import('diff');
  const [before, after] = [oldText.replaceAll('\r\n', '\n'), newText.replaceAll('\r\n', '\n')];
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH });
  if (patch) return patch.hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines }));
  // Finding the smallest diff of a rewrite takes quadratic time, and tells little.
  const lines = [...linesOf(before).map((line) => `-${line}`), ...linesOf(after).map((line) => `+${line}`)];
  return [{ oldStart: 1, newStart: 1, lines }];
}

export function countChanges(hunks: readonly Hunk[]): { added: number; removed: number } {
  const count = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;
  return { added: count('+'), removed: count('-') };
}
