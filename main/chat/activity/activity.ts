import { Worker } from 'node:worker_threads';
import type { ActivityFilter, ActivityList } from '../../../preload/contract/activity.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { Secret } from '../../workspace/env-files.ts';
import type { Question, Reply } from './worker-main.ts';

const IDLE_MS = 60_000;

/** Every call of every chat. The log is read in a worker, which starts on first use and ends when idle. */
export class Activity {
  readonly #start: () => Worker;
  readonly #secrets: () => Promise<Secret[]>;
  readonly #waiting = new Map<number, { worker: Worker; settle: (reply: Reply) => void }>();
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #count = 0;

  /** `script` is the built `worker-main.ts`, and `secrets` gives those that are in no workspace's files. */
  constructor(script: string, databaseFile: string, secrets: () => Promise<Secret[]>) {
    this.#start = () => new Worker(script, { workerData: databaseFile, execArgv: [] });
    this.#secrets = secrets;
  }

  list(filter: ActivityFilter, limit: number): Promise<ActivityList> {
    return this.#ask({ filter, limit });
  }

  /** Returns how many calls it wrote. */
  async export(filter: ActivityFilter, file: string): Promise<number> {
    return this.#ask({ filter, file, secrets: await this.#secrets() });
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    clearTimeout(this.#idle);
    await worker?.terminate();
  }

  async #ask<Value>(question: Question): Promise<Value> {
    const [id, worker] = [++this.#count, (this.#worker ??= this.#listen(this.#start()))];
    clearTimeout(this.#idle);
    worker.postMessage({ id, question }, []);
    const reply = await new Promise<Reply>((settle) => this.#waiting.set(id, { worker, settle }));
    this.#waiting.delete(id);
    if (this.#waiting.size === 0) this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    if ('error' in reply) throw new Error(reply.error);
    return reply.value as Value;
  }

  #listen(worker: Worker): Worker {
    let error = 'Belay is quitting';
    return worker
      .on('message', (reply: Reply) => this.#waiting.get(reply.id)?.settle(reply))
      .on('error', (cause) => (error = `The activity could not be read: ${messageOf(cause)}`))
      .on('exit', () => {
        if (this.#worker === worker) this.#worker = undefined;
        for (const [id, waiting] of this.#waiting) if (waiting.worker === worker) waiting.settle({ id, error });
      });
  }
}
