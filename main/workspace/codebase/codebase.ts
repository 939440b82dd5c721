import { MessageChannel } from 'node:worker_threads';
import { unlessAborted } from '../../processes/waiting.ts';
import { WorkerClient } from '../../processes/worker.ts';
import { existingFolder, isBroadFolder } from '../paths.ts';
import { listFiles } from '../search.ts';
import { MAX_FILES, tooLarge } from './limits.ts';
import type { Answer, Progress } from './searcher.ts';
import type { CodebaseWork, News } from './worker-main.ts';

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
  readonly #client: WorkerClient<CodebaseWork>;

  /** `script` is the built `worker-main.ts`, and `folder` is where indexes are kept. */
  constructor(script: string, folder: string) {
    this.#client = new WorkerClient(script, { workerData: folder, idleMs: IDLE_MS });
  }

  /** `indexed` resolves when the indexing that goes on after the answer is over. */
  async ask(folder: string, text: string, options: AskOptions): Promise<Answer & { indexed: Promise<void> }> {
    const { conceal, signal, onProgress } = options;
    const root = existingFolder(folder);
    if (isBroadFolder(root)) throw tooLarge('it is a home folder, or holds one');
    // Listing anew is what follows changes. A watcher's news may arrive after the question that needs it.
    const { items: paths, more } = await listFiles(root, { limit: MAX_FILES, includeIgnored: false, conceal, signal });
    if (more) throw tooLarge(`it has over ${MAX_FILES.toLocaleString('en')} files that are not ignored`);
    signal.throwIfAborted();

    const { port1: own, port2: theirs } = new MessageChannel();
    const answer = Promise.withResolvers<Answer>();
    own.on('message', function listen(news: News): void {
      if ('snippets' in news) {
        own.off('message', listen);
        answer.resolve(news);
      } else if (!signal.aborted) onProgress?.(news);
    });
    const work = this.#client.ask('ask', { root, paths, text }, theirs);
    // The answer comes by another way than the end of the work, and may be the later of the two.
    const indexed = unlessAborted(Promise.all([work, answer.promise]), signal)
      .then(() => undefined, answer.reject)
      .finally(() => own.close());
    return { ...(await answer.promise), indexed };
  }

  /** Ends the worker. A later question starts another. */
  async close(): Promise<void> {
    if (this.#client.worker) await this.#client.ask('close').catch(() => undefined);
    await this.#client.close();
  }
}
