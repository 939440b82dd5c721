import type { Attribution } from './attribution.ts';
import type { ChangeRow, Delta, UndoStore } from './store.ts';

export function rowOf(store: UndoStore, record: number, path: string): ChangeRow | undefined {
  return store.rows<ChangeRow>('SELECT * FROM changes WHERE record = ? AND path = ?', record, path)[0];
}

/** Joins a change with what a record already has for its path. */
export function enterChange(store: UndoStore, record: number, delta: Delta, { mark, own }: Attribution): void {
  const row = rowOf(store, record, delta.path);
  if (row?.new === delta.new) return;
  // What others did before the chat first touched a file is not the chat's to undo.
  const start = row && (row.old === row.new || (own && !row.own)) ? undefined : row;
  store.run(
    `INSERT INTO changes (record, path, old, new, mark, own) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
     ON CONFLICT DO UPDATE SET old = ?3, new = ?4, mark = ?5, own = ?6, added = NULL, removed = NULL`,
    record,
    delta.path,
    start?.old ?? row?.new ?? delta.old,
    delta.new,
    start?.mark ?? mark,
    start?.own || Number(own),
  );
}
