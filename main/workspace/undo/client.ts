import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Outcome } from '../../../preload/contract/bridge.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { Engine, Location } from './engine.ts';

export interface Request {
  method: keyof Engine;
  given: unknown[];
}
export type Reply = Outcome<unknown>;

/** Work that is cut off is rolled back, and made up for at the next start. */
const QUIT_WAIT_MS = 3000;

/** The main thread's end of the undo engine, whose worker starts on first use. */
export class UndoClient {
  readonly #script: string;
  readonly #location: Location;
  /** Replies come in the order of the requests. */
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #worker: Worker | undefined;
  #closed = false;

  constructor(script: string, userData: string) {
    this.#script = script;
    this.#location = { userData, file: join(userData, 'undo', 'store.db') };
  }

  get isUnused(): boolean {
    return !this.#worker && !existsSync(this.#location.file);
  }

  async ask<Method extends keyof Engine>(
    method: Method,
    ...given: Parameters<Engine[Method]>
  ): Promise<Awaited<ReturnType<Engine[Method]>>> {
    if (this.#closed) throw new Error('Belay is quitting');
    (this.#worker ??= this.#start()).postMessage({ method, given } satisfies Request, []);
    const reply = await new Promise<Reply>((resolve) => this.#waiting.push(resolve));
    if ('error' in reply) throw new Error(reply.error);
    return reply.value as Awaited<ReturnType<Engine[Method]>>;
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    const closing = worker && this.ask('close').catch(() => undefined);
    this.#closed = true;
    if (worker) await Promise.race([closing, setTimeout(QUIT_WAIT_MS, undefined, { ref: false })]);
    await worker?.terminate();
  }

  #start(): Worker {
    let error = 'Belay is quitting';
    return new Worker(this.#script, { workerData: this.#location, execArgv: [] })
      .on('message', (reply: Reply) => this.#waiting.shift()?.(reply))
      .on('error', (cause) => (error = messageOf(cause)))
      .on('exit', () => {
        this.#worker = undefined;
        for (const resolve of this.#waiting.splice(0)) resolve({ error });
      });
  }
}
