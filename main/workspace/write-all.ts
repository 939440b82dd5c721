import { randomBytes } from 'node:crypto';
import { copyFileSync, linkSync, renameSync, rmSync } from 'node:fs';
import { messageOf } from '../../preload/contract/errors.ts';
import { atomicWriter } from '../settings/atomic-write.ts';

interface Replacement {
  /** The real path of a file that exists. */
  path: string;
  bytes: Buffer;
}

/** A second name for the old file costs no room, so it can be put back even when the disk is full. */
function keep(path: string, spare: string): void {
  try {
    linkSync(path, spare);
  } catch {
    // FAT and some network drives have no hard links.
    copyFileSync(path, spare);
  }
}

function discard(spare: string): void {
  try {
    rmSync(spare, { force: true });
  } catch {
    // A spare that stays behind must not make a finished edit look failed.
  }
}

/** Gives a function that replaces all of some files or none. Like `atomicWriter`'s, it is synchronous. */
export async function allOrNoneWriter(): Promise<(files: readonly Replacement[]) => void> {
  const write = await atomicWriter();
  return (replacements) => {
    const files = replacements.map((file) => ({ ...file, spare: `${file.path}.${randomBytes(4).toString('hex')}` }));
    const stuck: typeof files = [];
    let written = 0;
    try {
      for (const { path, spare } of files) keep(path, spare);
      for (const { path, bytes } of files) {
        write(path, bytes);
        written++;
      }
    } catch (error) {
      for (const file of files.slice(0, written)) {
        try {
          renameSync(file.spare, file.path);
        } catch {
          stuck.push(file);
        }
      }
      const left = stuck.map(({ path, spare }) => `${path} could not be put back; its old content is in ${spare}.`);
      throw new Error(`${left.join(' ') || 'No file was changed.'} A write failed: ${messageOf(error)}`, {
        cause: error,
      });
    } finally {
      for (const file of files) if (!stuck.includes(file)) discard(file.spare);
    }
  };
}
