import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import { foldersAbove, identityOf, statOf } from '../paths.ts';
import type { Look } from './lookout.ts';
import { hashOf, isFolder, isOmitted, omitted, omissionOf, type State, stateOf, TICK_MS } from './state.ts';
import type { Delta, UndoStore } from './store.ts';
import { wasCarried, wasRenamed } from './strays.ts';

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

export function loadCheckpoint(store: UndoStore, root: string): Checkpoint {
  const rows = store.rows<Entry & { path: string }>('SELECT path, state, stamp FROM entries WHERE root = ?', root);
  return new Map(rows.map(({ path, state, stamp }) => [path, { state, stamp }]));
}

function partOf(checkpoint: Checkpoint, paths: ReadonlySet<string>): Checkpoint {
  const part: Checkpoint = new Map();
  for (const path of paths) {
    const entry = checkpoint.get(path);
    if (entry) part.set(path, entry);
  }
  return part;
}

/**
 * Brings a checkpoint, and its stored copy, up to date with a look, and tells what has changed. `started` is when the
 * look began, and `since` when the one before did.
 */
export function scan(
  store: UndoStore,
  root: string,
  checkpoint: Checkpoint,
  { found, only }: Look,
  { started, since }: { started: number; since: number },
): Scanned[] {
  const settled = started - TICK_MS;
  const before = only ? partOf(checkpoint, only) : checkpoint;
  const changed: Checkpoint = new Map();
  const deltas: Scanned[] = [];
  /** What comes into view may have existed all along, and undo must not take it for new and delete it. */
  const unseen = new Map<string, State>();
  /** What is in a moved or replaced folder has no time of its own, so it takes that of the move. */
  const arrivals = new Map<string, number>();
  const omittedByIdentity = new Map<string, State>();
  for (const { state } of before.values()) if (isOmitted(state)) omittedByIdentity.set(hashOf(state), state);
  let inodes: Set<string | undefined> | undefined;
  const isStray = (stats: Stats, arrived: boolean): boolean => {
    if (!wasRenamed(stats, since)) return wasCarried(stats, since);
    if (!arrived) return false;
    inodes ??= new Set([...before.values()].map(({ stamp }) => stamp.split(' ', 1)[0]));
    return !inodes.has(String(stats.ino));
  };

  let missing = before.size;
  for (const { path, stats, omission } of found) {
    const known = before.get(path);
    if (known) missing--;
    const trusted = stats && !omission && stats.ctimeMs < settled;
    const inode = `${stats?.ino} `;
    const stamp = trusted ? `${inode}${stats.size} ${stats.mode} ${stats.mtimeMs} ${stats.ctimeMs}` : inode;
    if (trusted && known?.stamp === stamp) continue;
    const state = stats && !omission ? stateOf(path, stats, store) : omitted(omission ?? 'unreadable', stats);
    if (known?.state !== state || known.stamp !== stamp) changed.set(path, { state, stamp });
    const hidden = unseen.get(dirname(path));
    const old = known?.state ?? hidden ?? (stats && omittedByIdentity.get(identityOf(stats))) ?? 'none';
    if (isOmitted(old)) unseen.set(path, omitted(omissionOf(old)));
    const time = Math.max(stats?.ctimeMs ?? Infinity, arrivals.get(dirname(path)) ?? 0);
    const arrived = stats !== undefined && !known?.stamp.startsWith(inode);
    if (stats?.isDirectory() ? arrived : isFolder(old)) arrivals.set(path, time);
    if (old !== state && !hidden) deltas.push({ path, old, new: state, time, stray: stats && isStray(stats, arrived) });
  }

  const present = missing > 0 && new Set(found.map(({ path }) => path));
  const gone = present ? [...before].filter(([path]) => !present.has(path)) : [];
  for (const [path, entry] of changed) {
    checkpoint.set(path, entry);
    store.run('INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)', root, path, entry.state, entry.stamp);
  }
  for (const [path] of gone) {
    checkpoint.delete(path);
    store.run('DELETE FROM entries WHERE root = ? AND path = ?', root, path);
  }
  for (const [path, { state }] of gone) {
    const home = foldersAbove(path).find((folder) => checkpoint.has(folder)) ?? root;
    // What is in a folder that can no longer be seen into is not known to be gone.
    if (isOmitted(checkpoint.get(home)?.state ?? 'none')) continue;
    deltas.push({ path, old: state, new: 'none', time: arrivals.get(home) ?? statOf(home)?.ctimeMs });
  }
  return deltas;
}
