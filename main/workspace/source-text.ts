import { readFileSync, type Stats } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Changes with a file's content. The indexes of `codebase/` store it. */
export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}:${ctimeMs}`;

/** A file's text as an editor holds it, without a byte-order mark. Undefined if it cannot be read. */
export function decodedText(path: string): string | undefined {
  try {
    return legacyHookDecode(readFileSync(path));
  } catch {
    return undefined;
  }
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
