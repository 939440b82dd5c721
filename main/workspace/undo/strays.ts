import type { Stats } from 'node:fs';
import { identityOf, statOf } from '../paths.ts';
import { hashOf, kindOf, type State, TICK_MS } from './state.ts';
import type { Delta, UndoStore } from './store.ts';

const isOnlyName = (stats: Stats): boolean => stats.isFile() && stats.nlink === 1;

/** Whether a file that has just appeared was on its disk before. Without a time of birth, that cannot be told. */
export function wasRenamed(stats: Stats, since: number): boolean {
  return isOnlyName(stats) && stats.birthtimeMs > 0 && stats.birthtimeMs < since;
}

/** A move from another disk makes a new file and gives it the time of the old one. So do `cp -p` and `tar`. */
export function wasCarried(stats: Stats, since: number): boolean {
  return isOnlyName(stats) && stats.mtimeMs < Math.min(since, stats.ctimeMs) - TICK_MS;
}

export function identityAt(path: string): string | undefined {
  const stats = statOf(path);
  return stats && identityOf(stats);
}

/** Whether an older file has taken the place of what had this identity. */
export function wasMovedTo(path: string, identity: string | undefined, since: number): boolean {
  const stats = statOf(path);
  return (
    stats !== undefined && identityOf(stats) !== identity && (wasRenamed(stats, since) || wasCarried(stats, since))
  );
}

const KEPT = `SELECT old AS state FROM changes WHERE record = ?1
  UNION ALL SELECT state FROM entries WHERE root = (SELECT root FROM records WHERE id = ?1)
    AND path NOT IN (SELECT path FROM changes WHERE record = ?1)`;
const MARKED = `SELECT 1 FROM changes WHERE path = ?2 AND mark = 'moved' AND undoneBy IS NULL
  AND record IN (SELECT id FROM records WHERE chat = (SELECT chat FROM records WHERE id = ?1))`;
const MARK = `UPDATE changes SET mark = 'moved' WHERE record = ? AND path = ? AND coalesce(mark, 'unnamed') = 'unnamed'`;

/** Marks files that came from where nothing is covered, unless their bytes would be elsewhere after an undo. */
export function markStrays(store: UndoStore, record: number, strays: readonly Pick<Delta, 'path' | 'new'>[]): void {
  if (strays.length === 0) return;
  const kept = new Set(store.rows<{ state: State }>(KEPT, record).map(({ state }) => hashOf(state)));
  for (const { path, new: state } of strays) if (!kept.has(hashOf(state))) store.run(MARK, record, path);
}

/** A marked file that is moved on takes its mark along. */
export function followStrays(store: UndoStore, record: number, deltas: readonly Delta[]): void {
  const arrivals = Map.groupBy(deltas, (delta) => hashOf(delta.new));
  for (const { path, old } of deltas) {
    const copies = kindOf(old) === 'file' ? arrivals.get(hashOf(old)) : undefined;
    if (!copies || store.rows(MARKED, record, path).length === 0) continue;
    arrivals.delete(hashOf(old));
    for (const copy of copies) store.run(MARK, record, copy.path);
  }
}
