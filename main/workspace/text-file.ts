import { createHash } from 'node:crypto';
import { accessSync, closeSync, constants, openSync, readFileSync, readSync, type Stats, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

/** Larger files can be read in parts, but not edited. */
const MAX_EDITABLE_BYTES = 32 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;

const startHash = (): ReturnType<typeof createHash> => createHash('sha1');
const decoderFor = (start: Uint8Array, fatal = false): TextDecoder =>
  new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { ignoreBOM: true, fatal });

export function hashOf(bytes: Buffer): string {
  return startHash().update(bytes).digest('hex');
}

/** Stands for a file's hash where only some of that content is known. */
export function partOf(hash: string): string {
  return `part of ${hash}`;
}

export function describeSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

/** Pipes and devices are refused here, since reading one may never end. */
function statFile(path: string): Stats {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${path} does not exist.`);
  if (!stats.isFile()) throw new Error(`${path} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
  return stats;
}

export interface LineRange {
  first: number;
  last: number;
  maxCharacters: number;
  maxLineLength: number;
}

export type Excerpt = { size: number } & (
  | { binary: true }
  | {
      binary: false;
      lines: string[];
      /** The numbers of the lines that were too long to give whole. */
      shortened: number[];
      /** Some bytes did not fit the encoding. */
      undecodable: boolean;
      /** `total` and `hash` are unknown when a huge file was not read to its end. */
      total?: number;
      hash?: string;
    }
);

function decodes(strict: TextDecoder, bytes: Buffer, stream: boolean): boolean {
  try {
    strict.decode(bytes, { stream });
    return true;
  } catch {
    return false;
  }
}

/** Reads some lines, counted from 1, in memory that does not grow with the file. */
export async function readLines(path: string, range: LineRange, signal: AbortSignal): Promise<Excerpt> {
  const { size } = statFile(path);
  const hash = startHash();
  const lines: string[] = [];
  const shortened: number[] = [];
  let undecodable = false;
  let [number, characters, line, lineLength] = [1, 0, '', 0];
  const wanted = (): boolean => number >= range.first && number <= range.last && characters < range.maxCharacters;
  const endLine = (): void => {
    if (wanted()) {
      const cut = lineLength - line.length;
      lines.push(cut > 0 ? `${line.toWellFormed()}… [${cut} more characters on this line]` : line.replace(/\r$/, ''));
      if (cut > 0) shortened.push(number);
      characters += line.length + 1;
    }
    [number, line, lineLength] = [number + 1, '', 0];
  };

  // Most files are one chunk, for which the trips to the thread pool would take longer than the reading.
  const file = openSync(path, 'r');
  try {
    // Files under /proc and the like report a size of 0.
    const buffer = Buffer.allocUnsafe(Math.min(size || CHUNK_BYTES, CHUNK_BYTES));
    let decoder: TextDecoder | undefined;
    let strict: TextDecoder | undefined;
    for (let position = 0; position < (size || Infinity);) {
      if (position > 0) await setImmediate();
      signal.throwIfAborted();
      const bytes = buffer.subarray(0, readSync(file, buffer));
      if (bytes.length === 0) break;
      hash.update(bytes);
      decoder ??= decoderFor(bytes);
      const stream = position + bytes.length < (size || Infinity);
      const text = decoder.decode(bytes, { stream });
      undecodable ||= !decodes((strict ??= decoderFor(bytes, true)), bytes, stream);
      if (position === 0 && text.includes('\0')) return { size, binary: true };
      for (let start = position === 0 && text.startsWith('\uFEFF') ? 1 : 0; start < text.length;) {
        const newline = text.indexOf('\n', start);
        const end = newline < 0 ? text.length : newline;
        if (wanted()) line += text.slice(start, Math.min(end, start + range.maxLineLength - line.length));
        lineLength += end - start;
        if (newline >= 0) endLine();
        start = end + 1;
      }
      position += bytes.length;
      if (position < size && size > MAX_EDITABLE_BYTES && number > range.first && !wanted())
        return { size, binary: false, lines, shortened, undecodable };
    }
  } finally {
    closeSync(file);
  }
  if (lineLength > 0) endLine();
  return { size, binary: false, lines, shortened, undecodable, total: number - 1, hash: hash.digest('hex') };
}

export interface EditableFile {
  /** Without the byte-order mark. */
  text: string;
  hash: string;
  /** Gives new text the file's own encoding and byte-order mark. */
  encode: (text: string) => Buffer;
}

export function readEditable(path: string): EditableFile {
  const { size, mode } = statFile(path);
  if (size > MAX_EDITABLE_BYTES) {
    throw new Error(
      `${path} has ${describeSize(size)}; files up to ${describeSize(MAX_EDITABLE_BYTES)} can be edited.`,
    );
  }
  // Replacing a file needs only the folder's permission, so the file's own is checked by hand.
  if ((mode & 0o222) === 0) throw new Error(`${path} is read-only.`);
  accessSync(path, constants.W_OK);
  const bytes = readFileSync(path);
  const decoder = decoderFor(bytes);
  const decoded = decoder.decode(bytes);
  if (decoded.includes('\0')) throw new Error(`${path} is a binary file.`);
  const mark = decoded.startsWith('\uFEFF') ? '\uFEFF' : '';
  const encode = (text: string): Buffer =>
    Buffer.from(mark + text, decoder.encoding === 'utf-16le' ? 'utf16le' : 'utf8');
  const text = decoded.slice(mark.length);
  if (!encode(text).equals(bytes)) {
    throw new Error(
      `${path} is not valid UTF-8 or UTF-16 LE, so an edit would damage the rest of it. It was left as it is.`,
    );
  }
  return { text, hash: hashOf(bytes), encode };
}
