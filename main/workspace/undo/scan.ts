import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import { statOf } from '../git-process.ts';
import {
  foldersAbove,
  hashOf,
  identityOf,
  isFolder,
  isOmitted,
  omitted,
  omissionOf,
  type State,
  stateOf,
} from './state.ts';
import type { Delta, UndoStore } from './store.ts';
import { wasMoved } from './strays.ts';
import { walk } from './walk.ts';

interface Entry {
  state: State;
  /** The inode, and then what else must be the same for the file not to be read, if that can be trusted. */
  stamp: string;
}

/** A workspace as it was at its last scan. */
export type Checkpoint = Map<string, Entry>;

export interface Scanned extends Delta {
  /** The latest moment at which it can have happened, by the file system's times. */
  time?: number;
  /** An older file that came from where no scan looks, so that this may be its only copy. */
  stray?: boolean;
}

/** The coarsest file systems count in steps of two seconds, so a file this fresh can change and keep its times. */
const TICK_MS = 2500;

export function loadCheckpoint(store: UndoStore, root: string): Checkpoint {
  const rows = store.rows<Entry & { path: string }>('SELECT path, state, stamp FROM entries WHERE root = ?', root);
  return new Map(rows.map(({ path, state, stamp }) => [path, { state, stamp }]));
}

/**
 * Brings the stored checkpoint up to date and tells what has changed. With `hold`, what was covered stays so, whatever
 * has been written to a `.gitignore` since. `since` is the time of the scan before.
 */
export function scan(
  store: UndoStore,
  root: string,
  before: Checkpoint,
  { hold, without, since }: { hold: boolean; without: string; since: number },
): { checkpoint: Checkpoint; deltas: Scanned[] } {
  const settled = Date.now() - TICK_MS;
  const isHeld = (path: string): boolean => hold && !isOmitted(before.get(path)?.state ?? omitted('ignored'));
  const found = walk(root, { limits: store.limits, without, isHeld });
  const checkpoint: Checkpoint = new Map();
  const deltas: Scanned[] = [];
  /** What comes into view may have existed all along, and undo must not take it for new and delete it. */
  const unseen = new Map<string, State>();
  /** What is in a moved or replaced folder has no time of its own, so it takes that of the move. */
  const arrivals = new Map<string, number>();
  const omittedByIdentity = new Map<string, State>();
  for (const { state } of before.values()) if (isOmitted(state)) omittedByIdentity.set(hashOf(state), state);
  let inodes: Set<string | undefined> | undefined;
  const isStray = (stats: Stats): boolean => {
    if (!wasMoved(stats, since)) return false;
    inodes ??= new Set([...before.values()].map(({ stamp }) => stamp.split(' ', 1)[0]));
    return !inodes.has(String(stats.ino));
  };

  for (const { path, stats, omission } of found) {
    const known = before.get(path);
    const trusted = stats && !omission && stats.ctimeMs < settled;
    const inode = `${stats?.ino} `;
    const stamp = trusted ? `${inode}${stats.size} ${stats.mode} ${stats.mtimeMs} ${stats.ctimeMs}` : inode;
    if (trusted && known?.stamp === stamp) {
      checkpoint.set(path, known);
      continue;
    }
    const state = stats && !omission ? stateOf(path, stats, store) : omitted(omission ?? 'unreadable', stats);
    checkpoint.set(path, { state, stamp });
    if (known?.state !== state || known.stamp !== stamp)
      store.run('INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)', root, path, state, stamp);
    const hidden = unseen.get(dirname(path));
    const old = known?.state ?? hidden ?? (stats && omittedByIdentity.get(identityOf(stats))) ?? 'none';
    if (isOmitted(old)) unseen.set(path, omitted(omissionOf(old)));
    const time = Math.max(stats?.ctimeMs ?? Infinity, arrivals.get(dirname(path)) ?? 0);
    const arrived = stats !== undefined && !known?.stamp.startsWith(inode);
    if (stats?.isDirectory() ? arrived : isFolder(old)) arrivals.set(path, time);
    if (old !== state && !hidden) deltas.push({ path, old, new: state, time, stray: arrived && isStray(stats) });
  }

  for (const [path, { state }] of before) {
    if (checkpoint.has(path)) continue;
    store.run('DELETE FROM entries WHERE root = ? AND path = ?', root, path);
    const home = foldersAbove(path).find((folder) => checkpoint.has(folder)) ?? root;
    // What is in a folder that can no longer be seen into is not known to be gone.
    if (isOmitted(checkpoint.get(home)?.state ?? 'none')) continue;
    deltas.push({ path, old: state, new: 'none', time: arrivals.get(home) ?? statOf(home)?.ctimeMs });
  }
  return { checkpoint, deltas };
}
