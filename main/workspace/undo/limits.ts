import { MAX_WATCHERS } from '../folder-watch.ts';

const MIB = 1024 * 1024;

export const LIMITS = {
  fileBytes: 16 * MIB,
  /** Files and folders in a workspace, an ignored folder counting as one. */
  entries: 100_000,
  workspaceBytes: 1024 * MIB,
  storeBytes: 2048 * MIB,
  days: 30,
  /** A workspace with more folders is scanned whole each time. */
  watchers: MAX_WATCHERS,
  /** A call this long leaves a person the time to save a file. */
  longCallMs: 1000,
};

export type Limits = typeof LIMITS;

export function inMegabytes(bytes: number): string {
  return `${Math.round(bytes / MIB).toLocaleString('en')} MB`;
}
