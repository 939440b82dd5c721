import { addAbortListener } from 'node:events';
import { Worker } from 'node:worker_threads';
import { existingFolder, isBroadFolder } from '../paths.ts';
import { listFiles } from '../search.ts';
import { MAX_FILES, tooLarge } from './limits.ts';
import type { Answer, Progress } from './searcher.ts';
import type { Reply, Request } from './worker-main.ts';

const IDLE_MS = 60_000;

export interface AskOptions {
  /** Files to leave out, by real path. */
  conceal: (path: string) => boolean;
  /** Ends the question, and the indexing that it started. */
  signal: AbortSignal;
  /** Called only until the answer comes. */
  onProgress?: (progress: Progress) => void;
}

/** Searches any folder by a question in plain words. Its worker starts on first use and ends when idle. */
export class Codebase {
  readonly #script: string;
  readonly #folder: string;
  readonly #listeners = new Map<number, (reply: Reply) => void>();
  #worker: Worker | undefined;
  #ended: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #count = 0;

  /** `script` is the built `worker-main.ts`, and `folder` is where indexes are kept. */
  constructor(script: string, folder: string) {
    this.#script = script;
    this.#folder = folder;
  }

  /** `indexed` resolves when the indexing that goes on after the answer is over. */
  async ask(folder: string, text: string, options: AskOptions): Promise<Answer & { indexed: Promise<void> }> {
    const { conceal, signal, onProgress } = options;
    const root = existingFolder(folder);
    if (isBroadFolder(root)) throw tooLarge('it is a home folder, or holds one');
    // Listing anew is what follows changes. A watcher's news may arrive after the question that needs it.
    const { items: paths, more } = await listFiles(root, { limit: MAX_FILES, includeIgnored: false, conceal, signal });
    if (more) throw tooLarge(`it has over ${MAX_FILES.toLocaleString('en')} files that are not ignored`);
    if (!this.#worker) await this.#ended;
    signal.throwIfAborted();

    const id = ++this.#count;
    const [answer, indexed] = [Promise.withResolvers<Answer>(), Promise.withResolvers<void>()];
    let isAnswered = false;
    const stopping = addAbortListener(signal, () => {
      answer.reject(signal.reason);
      this.#send({ type: 'stop', id });
    });
    this.#listeners.set(id, (reply) => {
      if (reply.type === 'answer') answer.resolve(reply.answer);
      else if (reply.type === 'failure') answer.reject(new Error(reply.message));
      else if (reply.type === 'progress' && !isAnswered) onProgress?.(reply.progress);
      else if (reply.type === 'done') {
        stopping[Symbol.dispose]();
        indexed.resolve();
        this.#forget(id);
      }
      isAnswered ||= reply.type !== 'progress';
    });
    clearTimeout(this.#idle);
    this.#worker ??= this.#start();
    this.#send({ type: 'ask', id, question: { root, paths, text } });
    return { ...(await answer.promise.finally(() => (isAnswered = true))), indexed: indexed.promise };
  }

  /** Ends the worker. A later question starts another. */
  async close(): Promise<void> {
    clearTimeout(this.#idle);
    this.#send({ type: 'end' });
    this.#worker = undefined;
    await this.#ended;
  }

  #send(request: Request): void {
    this.#worker?.postMessage(request);
  }

  #forget(id: number): void {
    this.#listeners.delete(id);
    if (this.#listeners.size === 0 && this.#worker) this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
  }

  #start(): Worker {
    const worker = new Worker(this.#script, { workerData: this.#folder });
    let message = 'The search ended before it had an answer.';
    worker.on('message', (reply: Reply) => this.#listeners.get(reply.id)?.(reply));
    worker.on('error', (error: Error) => (message = `The search failed: ${error.message}`));
    this.#ended = new Promise((resolve) => worker.once('exit', resolve));
    worker.once('exit', () => {
      this.#worker = undefined;
      for (const [id, listener] of this.#listeners) {
        listener({ id, type: 'failure', message });
        listener({ id, type: 'done' });
      }
    });
    return worker;
  }
}
