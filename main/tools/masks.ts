import type { Hunk, ToolInput } from '../../preload/contract/permissions.ts';
import { piecesOf } from '../approvals/secrets-in-text.ts';
import type { Secret } from '../workspace/env-files.ts';
import type { ToolResult } from './tool.ts';

const MASK = /\[masked secret: \w+\]/;

function masksOf(secret: Secret): [piece: string, mask: string][] {
  return piecesOf(secret).map((piece) => [piece, `[masked secret: ${secret.name.replace(/\W/g, '_')}]`]);
}

/** Hides secrets in every part of a result, except those from the `readable` files. */
export function maskResult<Result extends ToolResult>(
  result: Result,
  secrets: readonly Secret[],
  readable: readonly string[],
): Result {
  const shown = secrets.filter(({ file }) => file && readable.includes(file)).map(({ value }) => value);
  const pieces = secrets
    .flatMap((secret) => masksOf(secret).filter(([piece]) => !secret.file || !shown.some((it) => it.includes(piece))))
    .toSorted(([a], [b]) => b.length - a.length);
  if (pieces.length === 0) return result;

  const mask = (text: string): string => pieces.reduce((rest, [piece, label]) => rest.replaceAll(piece, label), text);
  const maskHunk = (hunk: Hunk): Hunk => ({ ...hunk, lines: hunk.lines.map(mask) });
  const { text, output, diff, diffs, forUser, hidden, summary } = result;
  return {
    ...result,
    text: mask(text),
    output: output && mask(output),
    diff: diff?.map(maskHunk),
    diffs: diffs?.map((file) => ({ ...file, diff: file.diff.map(maskHunk) })),
    forUser: forUser?.map((piece) => (piece.type === 'text' ? { ...piece, text: mask(piece.text) } : piece)),
    hidden: hidden?.map(mask),
    summary: summary && {
      ...summary,
      note: summary.note && mask(summary.note),
      tail: summary.tail && mask(summary.tail),
    },
  };
}

/** A mask that is written back would take the place of the real value. */
export function refuseMasks(input: ToolInput): void {
  for (const [name, value] of Object.entries(input)) {
    const mask = MASK.exec(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''))?.[0];
    if (!mask) continue;
    throw new Error(
      `${name} holds ${mask}, which stands for a secret that is hidden from you, so nothing was done. ` +
        'Edit only the text around it, or refer to the secret by its variable.',
    );
  }
}
