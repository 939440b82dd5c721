import { type MessagePort, workerData } from 'node:worker_threads';
import { serve } from '../../processes/worker.ts';
import { type Answer, type Progress, type Question, Searcher } from './searcher.ts';

export type News = Progress | Answer;

const searcher = new Searcher(String(workerData));

/** Sends progress and the answer to `port`, and returns when indexing is over too. Closing the port stops both. */
async function ask(question: Question, port: MessagePort): Promise<void> {
  const stop = new AbortController();
  const tell = (news: News): void => port.postMessage(news, []);
  port.once('close', () => stop.abort());
  tell(await searcher.ask(question, stop.signal, tell));
  await searcher.settled();
}

const work = { ask, close: () => searcher.close() };
export type CodebaseWork = typeof work;

serve(work, Infinity);
