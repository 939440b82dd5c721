import { parentPort, workerData } from 'node:worker_threads';
import type { ActivityFilter, ActivityList } from '../../../preload/contract/activity.ts';
import { serve } from '../../processes/worker.ts';
import { clipped } from '../../workspace/source-text.ts';
import { mapTexts } from './entry.ts';
import { exportCalls } from './export.ts';
import { ActivityReader } from './reader.ts';

/** Of each text, in characters. */
const SHOWN = 4000;

const reader = new ActivityReader(workerData as string);

function list(filter: ActivityFilter, limit: number): ActivityList {
  const found = reader.find(filter, limit + 1);
  const entries = found.slice(0, limit).flatMap((call) => reader.entryOf(call) ?? []);
  return { entries: mapTexts(entries, (text) => clipped(text, SHOWN)), hasMore: found.length > limit };
}

/** Between questions, so that a search finds the index ready. */
function readAhead(): void {
  if (reader.readOlder()) setImmediate(readAhead);
}

const work = { list, save: exportCalls.bind(undefined, reader) };
export type ActivityWork = typeof work;

// The page need not wait for an export.
serve(work, Infinity);
parentPort?.once('message', () => setImmediate(readAhead));
