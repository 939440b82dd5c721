import { randomUUID } from 'node:crypto';
import { createWriteStream, mkdirSync, writeFileSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../preload/contract/errors.ts';

/**
 * Gives a function that replaces a file in one step and keeps its mode and owner.
 * That function is synchronous, so that nothing else in Belay can write between a check and the write.
 */
export async function atomicWriter(): Promise<(path: string, content: string | Buffer) => void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  return (path, content) => {
    mkdirSync(dirname(path), { recursive: true });
    // The library's own write takes no notice when a full disk accepts only part, and would install that part.
    writeFileAtomic.sync(path, '', { tmpfileCreated: (temporary) => writeFileSync(temporary, content) });
  };
}

/** Writes a file of any length that only the user can read, whole or not at all. */
export async function writeInPieces(
  file: string,
  pieces: Iterable<string> | AsyncIterable<string>,
  encoding: BufferEncoding = 'utf8',
): Promise<void> {
  const unfinished = `${file}.${randomUUID().slice(0, 8)}`;
  try {
    await pipeline(pieces, createWriteStream(unfinished, { encoding, mode: 0o600, flags: 'wx' }));
    await rename(unfinished, file);
  } catch (error) {
    await rm(unfinished, { force: true });
    throw new Error(`${file} could not be written: ${messageOf(error)}`, { cause: error });
  }
}
