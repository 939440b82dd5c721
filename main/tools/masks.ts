import type { Hunk, ToolInput } from '../../preload/contract/permissions.ts';
import { piecesOf } from '../approvals/secrets-in-text.ts';
import type { Secret } from '../workspace/env-files.ts';
import type { ToolResult } from './tool.ts';

const MASK = /\[masked secret: \w+\]/;

export function maskOf({ name }: Secret): string {
  return `[masked secret: ${name.replace(/\W/g, '_')}]`;
}

/** Hides secrets in a text, except those from the `readable` files. Undefined if there is nothing to hide. */
export function masker(
  secrets: readonly Secret[],
  readable: readonly string[] = [],
): ((text: string) => string) | undefined {
  const shown = secrets.filter(({ file }) => file && readable.includes(file)).map(({ value }) => value);
  const pieces = secrets
    .flatMap((secret) =>
      piecesOf(secret)
        .filter((piece) => !secret.file || !shown.some((it) => it.includes(piece)))
        .map((piece) => [piece, maskOf(secret)] as const),
    )
    .toSorted(([a], [b]) => b.length - a.length);
  if (pieces.length === 0) return undefined;
  return (text) => pieces.reduce((rest, [piece, label]) => rest.replaceAll(piece, label), text);
}

/** Hides secrets in every part of a result, except those from the `readable` files. */
export function maskResult<Result extends ToolResult>(
  result: Result,
  secrets: readonly Secret[],
  readable: readonly string[],
): Result {
  const mask = masker(secrets, readable);
  if (!mask) return result;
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
      sandboxNotes: summary.sandboxNotes?.map(mask),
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
