import pLimit from 'p-limit';
import { unlessAborted } from '../../processes/waiting.ts';
import { WorkerClient } from '../../processes/worker.ts';
import { MAX_MEMORY_MIB, MAX_SECONDS } from './limits.ts';
import type { CutPage, Download } from './page.ts';
import type { Reading } from './worker-main.ts';

const IDLE_MS = 30_000;
const MEMORY_CHECK_MS = 200;

const tooSlow = (): Error => new Error(`Reading the page took over ${MAX_SECONDS} seconds.`);
const tooLarge = (): Error => new Error(`Reading the page needed over ${MAX_MEMORY_MIB} MiB of memory.`);

/** Turns downloads into text, one at a time, so that ending one ends no other. Its worker ends when idle. */
export class PageReader {
  readonly #client: WorkerClient<Reading>;
  readonly #queue = pLimit(1);
  #closing = new AbortController();

  /** `script` is the built `worker-main.ts`. */
  constructor(script: string) {
    this.#client = new WorkerClient(script, {
      resourceLimits: { maxOldGenerationSizeMb: MAX_MEMORY_MIB },
      idleMs: IDLE_MS,
    });
  }

  read(download: Download, query: string | undefined, partSize: number, signal: AbortSignal): Promise<CutPage> {
    return this.#inTurn(() => this.#client.ask('read', download, query, partSize), signal);
  }

  /** What a part holds of its page's hidden passages. */
  async hiddenIn(part: string, passages: string[], signal: AbortSignal): Promise<string[]> {
    return passages.length > 0 ? this.#inTurn(() => this.#client.ask('hiddenIn', part, passages), signal) : [];
  }

  /** Ends the worker and all reading. A later page starts another. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('Reading the page was stopped.'));
    this.#closing = new AbortController();
    await this.#queue(() => this.#client.close());
  }

  #inTurn<Value>(job: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    const stop = AbortSignal.any([signal, this.#closing.signal]);
    const result = this.#queue(() => this.#withinLimits(job, stop));
    return unlessAborted(result, stop);
  }

  async #withinLimits<Value>(job: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    signal.throwIfAborted();
    const limit = new AbortController();
    const stop = AbortSignal.any([signal, limit.signal]);
    const timer = setTimeout(() => limit.abort(tooSlow()), MAX_SECONDS * 1000);
    // `resourceLimits` leaves out buffers, which is where a PDF's streams are unpacked.
    const check = setInterval(() => {
      // It fails while the worker is still starting. A worker that dies reports that itself.
      this.#client.worker?.getHeapStatistics().then(
        (heap) => heap.external_memory > MAX_MEMORY_MIB * 1024 ** 2 && limit.abort(tooLarge()),
        () => undefined,
      );
    }, MEMORY_CHECK_MS);
    try {
      return await unlessAborted(job(), stop);
    } catch (error) {
      if (stop.aborted) await this.#client.close();
      throw (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY' ? tooLarge() : error;
    } finally {
      clearTimeout(timer);
      clearInterval(check);
    }
  }
}
