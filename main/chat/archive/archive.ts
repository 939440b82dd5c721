import { WorkerClient } from '../../processes/worker.ts';
import type { ArchiveWork } from './worker-main.ts';

const IDLE_MS = 120_000;

/** Searches and exports chats in a worker, which starts on first use and ends when idle. */
export class Archive {
  readonly #client: WorkerClient<ArchiveWork>;
  #closing: Promise<unknown> | undefined;
  #idle: NodeJS.Timeout | undefined;
  #asking = 0;

  /** `script` is the built `worker-main.ts`. */
  constructor(script: string, databaseFile: string) {
    this.#client = new WorkerClient(script, { workerData: databaseFile, execArgv: [] });
  }

  async ask<Method extends keyof ArchiveWork>(
    method: Method,
    ...given: Parameters<ArchiveWork[Method]>
  ): Promise<Awaited<ReturnType<ArchiveWork[Method]>>> {
    clearTimeout(this.#idle);
    this.#asking++;
    try {
      await this.#closing;
      return await this.#client.ask(method, ...given);
    } finally {
      if (--this.#asking === 0) this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle);
    await (this.#closing = this.#client.worker?.terminate());
  }
}
