import { statfsSync } from 'node:fs';
import { messageOf } from '../../preload/contract/errors.ts';

const LEAST_ROOM = 1024 ** 2;

function freeBytesIn(folder: string): number {
  try {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize;
  } catch {
    return Infinity;
  }
}

/** What the user is told when Belay cannot start. Of a full disk, SQLite then says only "disk I/O error". */
export function startFailure(error: unknown, userData: string, freeBytes = freeBytesIn(userData)): string {
  const cure = freeBytes < LEAST_ROOM ? 'The disk is full. Make room, and start Belay again.\n\n' : '';
  return `${cure}${messageOf(error)}\n\nIts data is in ${userData}, and was left as it is.`;
}
