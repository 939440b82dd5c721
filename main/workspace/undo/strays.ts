import type { Stats } from 'node:fs';
import type { UndoStore } from './store.ts';

/** Whether a file that has just appeared was moved there, and not made. Without a time of birth, that cannot be told. */
export function wasMoved(stats: Stats | undefined, since: number): boolean {
  return (
    stats !== undefined && stats.isFile() && stats.nlink === 1 && stats.birthtimeMs > 0 && stats.birthtimeMs < since
  );
}

/** Marks files that were moved in from where nothing is covered, unless undo would bring their bytes back elsewhere. */
export function markStrays(store: UndoStore, record: number, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const strays = new Set(paths);
  const rows = store.changes(record);
  const restorable = new Set(rows.map(({ old }) => old));
  for (const { id, path, new: state, mark } of rows)
    if (strays.has(path) && !restorable.has(state) && (mark === null || mark === 'unnamed'))
      store.run(`UPDATE changes SET mark = 'moved' WHERE id = ?`, id);
}
