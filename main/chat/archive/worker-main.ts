import { DatabaseSync } from 'node:sqlite';
import { workerData } from 'node:worker_threads';
import type { ExportFormat } from '../../../preload/contract/archive.ts';
import { serve } from '../../processes/worker.ts';
import { writeInPieces } from '../../settings/atomic-write.ts';
import type { Secret } from '../../workspace/env-files.ts';
import { secretHider } from '../exporting.ts';
import { asJson, asMarkdown, type Heading } from './formats.ts';
import { Searcher } from './searcher.ts';
import { attachedSecrets, entriesOf } from './transcript.ts';

const database = new DatabaseSync(workerData as string, { readOnly: true, timeout: 5000 });
const searcher = new Searcher(database);

function prepare(): void {
  const steps = searcher.readAhead();
  const next = (): void => {
    if (!steps.next().done) setImmediate(next);
  };
  next();
}

async function save(chatId: string, format: ExportFormat, file: string, known: Secret[]): Promise<void> {
  const chat = database.prepare('SELECT title, workspace FROM chats WHERE id = ?').get(chatId) as Heading | undefined;
  if (!chat) throw new Error('That chat no longer exists.');
  const roots = database.prepare('SELECT DISTINCT workspace FROM chats WHERE workspace NOT NULL').all();
  const hide =
    (await secretHider(
      roots.map(({ workspace }) => String(workspace)),
      [...known, ...attachedSecrets(database, chatId)],
    )) ?? String;
  const heading = { ...chat, title: hide(chat.title) };
  await writeInPieces(file, (format === 'json' ? asJson : asMarkdown)(heading, entriesOf(database, chatId, hide)));
}

const work = { prepare, search: searcher.search.bind(searcher), find: searcher.find.bind(searcher), save };
export type ArchiveWork = typeof work;

serve(work);
