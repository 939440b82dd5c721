import { statSync } from 'node:fs';

/** Changes whenever a file, or the list of a folder's entries, does. Cheap enough to ask on every call. */
export function fileVersion(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : 'missing';
  } catch {
    return 'unreadable';
  }
}
