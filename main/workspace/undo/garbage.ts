import type { UndoStore } from './store.ts';

const DAY_MS = 86_400_000;
const EXPIRED = 'The copies for this turn were dropped, as too old or to make room. It can no longer be undone.';

export function isOverfull(store: UndoStore): boolean {
  const used =
    'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size';
  return store.number(used) > store.limits.storeBytes;
}

/** Drops what is too old, then the oldest of the rest until the store fits. What a running turn needs stays. */
export function collectGarbage(store: UndoStore): void {
  dropUntil(store, Date.now() - store.limits.days * DAY_MS);
  const times = store.rows<{ time: number }>('SELECT time FROM records UNION SELECT time FROM uses ORDER BY time');
  for (const { time } of times) {
    if (!isOverfull(store)) break;
    dropUntil(store, time);
  }
  // The log would still hold what was deleted.
  store.exec('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)');
}

function dropUntil(store: UndoStore, time: number): void {
  const old = 'SELECT id FROM records WHERE time <= ?1 AND NOT open';
  store.transaction(() => {
    store.run(`DELETE FROM records WHERE kind = 'undo' AND id IN (${old})`, time);
    store.run(
      `UPDATE records SET note = ?2 WHERE id IN (${old}) AND id IN (SELECT record FROM changes WHERE undoneBy IS NULL)`,
      time,
      EXPIRED,
    );
    store.run(`DELETE FROM changes WHERE record IN (${old})`, time);
    store.run('DELETE FROM uses WHERE time <= ? AND chat NOT IN (SELECT chat FROM records WHERE open)', time);
    // In the state of a file, the hash starts at the 11th character.
    store.exec(`DELETE FROM entries WHERE root NOT IN (SELECT root FROM uses);
      DELETE FROM contents WHERE hash NOT IN (
        SELECT substr(state, 11) FROM entries
        UNION ALL SELECT substr(old, 11) FROM changes UNION ALL SELECT substr(new, 11) FROM changes
      )`);
  });
}
