import { parentPort, workerData } from 'node:worker_threads';
import type { ActivityFilter, ActivityList } from '../../../preload/contract/activity.ts';
import type { Outcome } from '../../../preload/contract/bridge.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { Secret } from '../../workspace/env-files.ts';
import { mapTexts } from './entry.ts';
import { exportCalls } from './export.ts';
import { ActivityReader } from './reader.ts';

export type Question = { filter: ActivityFilter } & ({ limit: number } | { file: string; secrets: Secret[] });
export type Reply = { id: number } & Outcome<unknown>;

/** Of each text, in characters. */
const SHOWN = 4000;

const reader = new ActivityReader(workerData as string);

const cut = (text: string): string => (text.length > SHOWN ? `${text.slice(0, SHOWN).toWellFormed()}…` : text);

async function answer(question: Question): Promise<ActivityList | number> {
  if ('file' in question) return exportCalls(reader, question.filter, question.file, question.secrets);
  const found = reader.find(question.filter, question.limit + 1);
  const entries = found.slice(0, question.limit).flatMap((call) => reader.entryOf(call) ?? []);
  return { entries: mapTexts(entries, cut), hasMore: found.length > question.limit };
}

/** Between questions, so that a search finds the index ready. */
function readAhead(): void {
  if (reader.readOlder()) setImmediate(readAhead);
}

const send = (reply: Reply): void => parentPort?.postMessage(reply, []);

parentPort
  ?.on('message', ({ id, question }: { id: number; question: Question }) => {
    answer(question).then(
      (value) => send({ id, value }),
      (error: unknown) => send({ id, error: messageOf(error) }),
    );
  })
  .once('message', () => setImmediate(readAhead));
