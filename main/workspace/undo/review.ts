import { isUtf8 } from 'node:buffer';
import { dirname } from 'node:path';
import type { ChangedFile, ChangedTurn, Changes, FileDiff } from '../../../preload/contract/changes.ts';
import { countChanges, diffTexts } from '../diff.ts';
import { displayPath } from '../paths.ts';
import { isSecretFile } from '../secret-files.ts';
import { hashOf, isFolder, isOmitted, kindOf, modeOf, omissionOf, type State, targetOf } from './state.ts';
import type { ChangeRow, RecordRow, UndoStore } from './store.ts';
import { isCovered, lastUndo } from './undo.ts';

const MAX_LISTED = 300;
const MAX_DIFF_BYTES = 1_000_000;

export async function listChanges(store: UndoStore, chat: string): Promise<Changes> {
  const turns: ChangedTurn[] = [];
  for (const record of store.records(chat, 'turn')) turns.unshift(await describeTurn(store, record));
  return {
    turns: turns.filter(({ files, omitted, note }) => files.length > 0 || omitted.length > 0 || note),
    canRedo: lastUndo(store, chat) !== undefined,
  };
}

async function describeTurn(store: UndoStore, { id, seq, title, root, note }: RecordRow): Promise<ChangedTurn> {
  const changes = store.changes(id);
  const covered = changes.filter(isCovered);
  const parents = new Set(covered.map(({ path }) => dirname(path)));
  // A folder that came or went with its files goes without saying.
  const telling = covered.filter((row) => !parents.has(row.path) || (row.old !== 'none' && row.new !== 'none'));
  const files: ChangedFile[] = [];
  for (const row of telling.slice(0, MAX_LISTED)) {
    const state = row.new === 'none' ? row.old : row.new;
    files.push({
      id: row.id,
      path: displayPath(row.path, root),
      kind: kindOf(state) as ChangedFile['kind'],
      how: row.old === 'none' ? 'created' : row.new === 'none' ? 'deleted' : 'changed',
      secret: !isFolder(state) && isSecretFile(row.path),
      mark: row.mark ?? undefined,
      ...(await countLines(store, row)),
    });
  }
  const omitted = changes
    .filter((row) => row.own && !isCovered(row))
    .slice(0, MAX_LISTED)
    .map((row) => ({ path: displayPath(row.path, root), why: omissionOf(isOmitted(row.old) ? row.old : row.new) }));
  return { id, seq, title, files, unlisted: telling.length - files.length, omitted, note: note ?? undefined };
}

async function countLines(store: UndoStore, row: ChangeRow): Promise<{ added: number; removed: number }> {
  if (row.added !== null && row.removed !== null) return { added: row.added, removed: row.removed };
  const counts = countChanges((await diffOf(store, row)).hunks);
  store.run('UPDATE changes SET added = ?, removed = ? WHERE id = ?', counts.added, counts.removed, row.id);
  return counts;
}

function describeState(state: State): string {
  return kindOf(state) === 'link'
    ? `a link to ${targetOf(state)}`
    : `a ${kindOf(state)} with mode ${modeOf(state).toString(8)}`;
}

export async function diffOf(store: UndoStore, change: ChangeRow): Promise<FileDiff> {
  const states = [change.old, change.new];
  const [was, is] = states.map((state) => (state === 'none' ? undefined : describeState(state)));
  const plain = was === is || (states.every((state) => state === 'none' || kindOf(state) === 'file') && !(was && is));
  const notes = plain ? [] : [[was && `Was ${was}.`, is && `Is now ${is}.`].filter(Boolean).join(' ')];
  if (hashOf(change.old) === hashOf(change.new)) return { hunks: [], notes };
  const contents = states.map((state) => (kindOf(state) === 'file' ? store.content(state) : Buffer.alloc(0)));
  if (contents.some((content) => content.length > MAX_DIFF_BYTES || content.includes(0) || !isUtf8(content))) {
    const sizes = contents.map(({ length }) => length.toLocaleString('en')).join(' → ');
    return { hunks: [], notes: [...notes, `Binary, or too long to compare: ${sizes} bytes.`] };
  }
  return { hunks: await diffTexts(String(contents[0]), String(contents[1])), notes };
}
