import { open } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

export const MAX_LINE_BYTES = 300;
const BEFORE_MATCH = 100;

/**
 * ripgrep gives only the start of a long line. If the match lies late in it, this reads the part around the match.
 * `lineStart` is a byte offset in the file, and `column` counts bytes from 1.
 */
export async function aroundMatch(path: string, text: string, lineStart: number, column: number): Promise<string> {
  if (column <= MAX_LINE_BYTES - BEFORE_MATCH || Buffer.byteLength(text) <= MAX_LINE_BYTES) return text;
  const file = await open(path).catch(() => undefined);
  if (!file) return text;
  try {
    const bytes = Buffer.alloc(MAX_LINE_BYTES);
    await file.read(bytes, 0, 2, 0);
    // In UTF-16, the offsets are those of ripgrep's own UTF-8 copy.
    if (getBOMEncoding(bytes)) return text;
    const { bytesRead } = await file.read(bytes, 0, bytes.length, lineStart + column - 1 - BEFORE_MATCH);
    const read = bytes.toString('utf8', 0, bytesRead).replace(/^\uFFFD+|\uFFFD$/g, '');
    const end = read.search(/\r?\n/);
    return end < 0 ? `…${read}${bytesRead === bytes.length ? '…' : ''}` : `…${read.slice(0, end)}`;
  } finally {
    await file.close();
  }
}
