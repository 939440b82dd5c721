import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../preload/contract/errors.ts';
import { type Answer, type Progress, type Question, Searcher } from './searcher.ts';

export type Request = { type: 'ask'; id: number; question: Question } | { type: 'stop'; id: number } | { type: 'end' };

/** `done` comes last, when the indexing that the question started is over too. */
export type Reply = { id: number } & (
  | { type: 'progress'; progress: Progress }
  | { type: 'answer'; answer: Answer }
  | { type: 'failure'; message: string }
  | { type: 'done' }
);

const searcher = new Searcher(String(workerData));
const running = new Map<number, AbortController>();
// oxlint-disable-next-line unicorn/require-post-message-target-origin -- A port has no origin.
const reply = (message: Reply): void => parentPort?.postMessage(message);

async function ask(id: number, question: Question): Promise<void> {
  const stop = new AbortController();
  running.set(id, stop);
  try {
    const answer = await searcher.ask(question, stop.signal, (progress) => reply({ id, type: 'progress', progress }));
    reply({ id, type: 'answer', answer });
  } catch (error) {
    reply({ id, type: 'failure', message: messageOf(error) });
  }
  await searcher.settled();
  running.delete(id);
  reply({ id, type: 'done' });
}

parentPort?.on('message', (request: Request) => {
  if (request.type === 'ask') void ask(request.id, request.question);
  else if (request.type === 'stop') running.get(request.id)?.abort();
  else {
    for (const stop of running.values()) stop.abort();
    searcher.close();
    parentPort?.close();
  }
});
