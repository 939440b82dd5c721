import { isUtf8 } from 'node:buffer';
import { constants } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '../../../preload/contract/errors.ts';
import { lineAt, NOT_UTF8, UNDECODABLE } from '../jsonc-file.ts';
import { MAX_FILE_BYTES, TOO_LARGE } from './limits.ts';
import { type Parsed, parseFile } from './parse.ts';
import { problemAt, type Source } from './types.ts';

export interface Loaded extends Parsed {
  realPath: string;
  size: number;
}

/** Whether a file of the workspace may be read, by its real path. */
export type Permit = (realPath: string) => boolean;

/** Throws with the reason why a file is not read. `intact` is false if some bytes were no text. */
export async function readText(
  { path, inWorkspace }: Omit<Source, 'kind'>,
  permit: Permit,
): Promise<{ text: string; realPath: string; intact: boolean }> {
  const realPath = await realpath(path);
  if (inWorkspace && !permit(realPath)) throw new Error('it leads outside the workspace or to a file with secrets');
  const stats = await stat(realPath);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
  // The flags hold if a pipe or a link has taken the file's place since.
  const file = await open(realPath, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size), 0, stats.size, 0).finally(() => file.close());
  const bytes = buffer.subarray(0, bytesRead);
  const text = legacyHookDecode(bytes);
  if (text.includes('\0')) throw new Error(`it is not text. ${NOT_UTF8}`);
  return { text, realPath, intact: isUtf8(bytes) || (getBOMEncoding(bytes) ?? 'utf-8') !== 'utf-8' };
}

/** Never rejects: what goes wrong is among the problems. */
export async function load(source: Source, permit: Permit): Promise<Loaded> {
  const { path } = source;
  try {
    const { text, realPath, intact } = await readText(source, permit);
    const parsed = await parseFile(text, source);
    if (!intact) parsed.problems.unshift(problemAt(path, lineAt(text, text.indexOf(UNDECODABLE)), NOT_UTF8));
    return { ...parsed, realPath, size: text.length };
  } catch (error) {
    return { realPath: path, size: 0, problems: [problemAt(path, 1, `It is not used: ${messageOf(error)}`)] };
  }
}
