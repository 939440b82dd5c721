import { hash } from 'node:crypto';
import type { Mark, UndoAnswer, UndoOutcome, UndoTarget } from '../../../preload/contract/changes.ts';
import { contains, displayPath, foldersAbove } from '../paths.ts';
import type { Recorder } from './recorder.ts';
import { NOT_EMPTY, restore } from './restore.ts';
import { isFolder, isOmitted, readState } from './state.ts';
import type { ChangeRow, Delta, RecordRow, UndoStore } from './store.ts';

interface Step extends Delta {
  rows: ChangeRow[];
  mark?: Mark;
}

export const isCovered = (change: Delta): boolean => !isOmitted(change.old) && !isOmitted(change.new);

/** The undo that Redo would take back. */
export function lastUndo(store: UndoStore, chat: string): RecordRow | undefined {
  return store.records(chat, 'undo').findLast(({ id }) => store.changes(id).length > 0);
}

function recordsOf(store: UndoStore, chat: string, target: UndoTarget): RecordRow[] {
  if (target === 'redo') return [lastUndo(store, chat) ?? []].flat();
  const turns = store.records(chat, 'turn');
  if ('since' in target) return turns.filter(({ seq }) => seq >= target.since);
  const wanted = 'turn' in target ? target.turn : store.change(chat, target.file).record;
  return turns.filter(({ id }) => id === wanted);
}

/** For each path, from what is there now to what was there before the first of its changes. */
function stepsOf(store: UndoStore, changes: readonly ChangeRow[]): Step[] {
  return [...Map.groupBy(changes, ({ path }) => path)].map(([path, rows]) => {
    const [now, wanted = 'none'] = [readState(path, store), rows[0]?.old];
    const editedSince = rows.some((row, index) => row.new !== (rows[index + 1]?.old ?? now));
    const mark = editedSince ? 'later' : (rows.find((row) => row.mark)?.mark ?? undefined);
    return { path, old: now, new: wanted, rows, mark: now === wanted ? undefined : mark };
  });
}

const isModeOfFolder = (change: Delta): boolean => isFolder(change.old) && isFolder(change.new);
const isOnlyFolder = (change: Delta): boolean =>
  [change.old, change.new].every((state) => state === 'none' || isFolder(state));

/** A change cannot be taken back without the folders that came or went with it, nor a folder without what it holds. */
function goesWith(one: Delta, other: Delta): boolean {
  if (one.path === other.path) return true;
  if (contains(other.path, one.path)) return !isModeOfFolder(other) && !isModeOfFolder(one);
  return contains(one.path, other.path) && !isModeOfFolder(one);
}

/** Asks first if that would revert what may not be the chat's own doing. */
export function undo(
  store: UndoStore,
  recorder: Recorder,
  chat: string,
  target: UndoTarget,
  answer?: UndoAnswer,
): UndoOutcome {
  const records = recordsOf(store, chat, target);
  const [first] = records;
  if (!first) return { restored: [], failed: [], since: 0 };
  const file = target !== 'redo' && 'file' in target ? store.change(chat, target.file) : undefined;
  const changes = records
    .flatMap(({ id }) => store.changes(id).filter(isCovered))
    .filter((change) => !file || goesWith(file, change));
  const shown = (path: string): string => displayPath(path, first.root);
  const all = store.transaction(() => stepsOf(store, changes));

  const marked = all.filter((step) => step.mark && isCovered(step));
  const fingerprint = hash('sha256', JSON.stringify(marked.map(({ path, old }) => [path, old])));
  if (marked.length > 0 && answer?.fingerprint !== fingerprint) {
    const listed = marked.map(({ path, mark = 'later' }) => ({ path: shown(path), mark }));
    return { fingerprint, marked: listed, others: all.length - marked.length };
  }
  const chosen = all.filter((step) => isCovered(step) && (!step.mark || answer?.includeMarked));
  const steps = chosen.filter((step) => step.old !== step.new);

  // What is about to be overwritten is stored first, so that even half an undo can be taken back.
  const id = target === 'redo' ? 0 : store.transaction(() => journal(store, first, steps));
  const failures = restore(store, steps);
  const done = steps.filter(({ path }) => !failures.has(path));
  store.transaction(() => {
    for (const { path, rows } of chosen) {
      if (failures.has(path)) {
        store.run('DELETE FROM changes WHERE record = ? AND path = ?', id, path);
        continue;
      }
      for (const row of rows) store.run('UPDATE changes SET undoneBy = ? WHERE id = ?', id, row.id);
      if (target === 'redo') store.run(REVIVE, chat, path, first.id);
    }
    recorder.wrote(first.root, id, done);
  });

  for (const { path } of all.filter((step) => !isCovered(step)))
    failures.set(path, 'It is now too large, or unreadable, so no copy of it could be kept');
  // A new folder stays, as a matter of course, while a file in it is meant to.
  const spared = answer?.includeMarked ? [] : marked;
  const staying = new Set([...spared, ...(file ? [file] : [])].flatMap(({ path }) => foldersAbove(path)));
  const failed = [...failures].filter(([path, why]) => !(staying.has(path) && why === NOT_EMPTY));
  const files = done.filter((step) => !isOnlyFolder(step));
  return {
    restored: (files.length > 0 ? files : done).map(({ path }) => shown(path)),
    failed: failed.map(([path, why]) => ({ path: shown(path), why })),
    since: first.seq,
  };
}

const REVIVE = `UPDATE changes SET undoneBy = NULL
  WHERE record IN (SELECT id FROM records WHERE chat = ?) AND path = ? AND undoneBy = ?`;

function journal(store: UndoStore, of: RecordRow, steps: readonly Delta[]): number {
  const id = store.addRecord({ ...of, kind: 'undo' });
  for (const step of steps)
    store.run('INSERT INTO changes (record, path, old, new) VALUES (?, ?, ?, ?)', id, step.path, step.old, step.new);
  return id;
}
