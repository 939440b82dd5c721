import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../../preload/contract/errors.ts';
import { WorkerClient } from '../../processes/worker.ts';
import type { Engine, Location } from './engine.ts';

/** Work that is cut off is rolled back, and made up for at the next start. */
const QUIT_WAIT_MS = 3000;
/** In SQLite’s words, since only an error’s message comes from the worker. */
const DAMAGE = /^(file is not a database|database disk image is malformed|malformed database schema)/;

/** The main thread's end of the undo engine, whose worker starts on first use. */
export class UndoClient {
  readonly #file: string;
  readonly #client: WorkerClient<Engine>;
  #closed = false;

  constructor(script: string, userData: string) {
    this.#file = join(userData, 'undo', 'store.db');
    const workerData: Location = { userData, file: this.#file };
    this.#client = new WorkerClient(script, { workerData, execArgv: [] });
  }

  get isUnused(): boolean {
    return !this.#client.worker && !existsSync(this.#file);
  }

  readonly ask: WorkerClient<Engine>['ask'] = (method, ...given) =>
    this.#closed
      ? Promise.reject(new Error('Belay is quitting'))
      : this.#client.ask(method, ...given).catch((error: unknown) => {
          if (!DAMAGE.test(messageOf(error))) throw error;
          const cure = `Quit Belay and delete ${dirname(this.#file)}. Earlier changes can then no longer be undone.`;
          throw new Error(`The store of copies is damaged. ${cure}`, { cause: error });
        });

  async close(): Promise<void> {
    const { worker } = this.#client;
    const closing = worker && this.ask('close').catch(() => undefined);
    this.#closed = true;
    if (worker) await Promise.race([closing, setTimeout(QUIT_WAIT_MS, undefined, { ref: false })]);
    await worker?.terminate();
  }
}
