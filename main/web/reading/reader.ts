import { addAbortListener } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { MAX_MEMORY_MIB, MAX_SECONDS } from './limits.ts';
import type { Download, Page } from './page.ts';
import type { Reply } from './worker-main.ts';

const IDLE_MS = 30_000;
const MEMORY_CHECK_MS = 200;

const tooSlow = (): Error => new Error(`Reading the page took over ${MAX_SECONDS} seconds.`);
const tooLarge = (): Error => new Error(`Reading the page needed over ${MAX_MEMORY_MIB} MiB of memory.`);

/** Turns downloads into text, one at a time, so that ending one ends no other. Its worker ends when idle. */
export class PageReader {
  readonly #script: string;
  readonly #queue = pLimit(1);
  #closing = new AbortController();
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;

  /** `script` is the built `worker-main.ts`. */
  constructor(script: string) {
    this.#script = script;
  }

  async read(download: Download, signal: AbortSignal): Promise<Page> {
    const stop = AbortSignal.any([signal, this.#closing.signal]);
    const result = Promise.withResolvers<Page>();
    using _ = addAbortListener(stop, () => result.reject(stop.reason));
    this.#queue(() => this.#run(download, stop)).then(result.resolve, result.reject);
    return await result.promise;
  }

  /** Ends the worker and all reading. A later page starts another. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('Reading the page was stopped.'));
    this.#closing = new AbortController();
    await this.#queue(() => this.#end());
  }

  async #run({ url, contentType, bytes }: Download, signal: AbortSignal): Promise<Page> {
    signal.throwIfAborted();
    clearTimeout(this.#idle);
    const worker = (this.#worker ??= this.#start());
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    const onError = (error: NodeJS.ErrnoException): void =>
      reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? tooLarge() : new Error(`Reading failed: ${error.message}`));
    worker.on('message', resolve).on('error', onError);
    using _ = addAbortListener(signal, () => reject(signal.reason));
    const timer = setTimeout(() => reject(tooSlow()), MAX_SECONDS * 1000);
    // `resourceLimits` leaves out buffers, which is where a PDF's streams are unpacked.
    const check = setInterval(() => {
      // It fails while the worker is still starting. A worker that dies reports that itself.
      worker.getHeapStatistics().then(
        (heap) => {
          if (heap.external_memory > MAX_MEMORY_MIB * 1024 ** 2) reject(tooLarge());
        },
        () => undefined,
      );
    }, MEMORY_CHECK_MS);
    const copy = new Uint8Array(bytes);
    worker.postMessage({ url, contentType, bytes: copy } satisfies Download, [copy.buffer]);
    let reply: Reply;
    try {
      reply = await promise;
    } catch (error) {
      await this.#end();
      throw error;
    } finally {
      clearTimeout(timer);
      clearInterval(check);
      worker.off('message', resolve).off('error', onError);
    }
    this.#idle = setTimeout(() => void this.#queue(() => this.#end()), IDLE_MS).unref();
    if ('failure' in reply) throw new Error(reply.failure);
    return reply.page;
  }

  #start(): Worker {
    const worker = new Worker(this.#script, { resourceLimits: { maxOldGenerationSizeMb: MAX_MEMORY_MIB } });
    return worker.on('error', () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
  }

  async #end(): Promise<void> {
    clearTimeout(this.#idle);
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
