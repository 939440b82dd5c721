import type { ActivityFilter, ActivityList } from '../../../preload/contract/activity.ts';
import { WorkerClient } from '../../processes/worker.ts';
import type { Secret } from '../../workspace/env-files.ts';
import type { ActivityWork } from './worker-main.ts';

const IDLE_MS = 60_000;

/** Every call of every chat. The log is read in a worker, which starts on first use and ends when idle. */
export class Activity {
  readonly #client: WorkerClient<ActivityWork>;
  readonly #secrets: () => Promise<Secret[]>;

  /** `script` is the built `worker-main.ts`, and `secrets` gives those that are in no workspace's files. */
  constructor(script: string, databaseFile: string, secrets: () => Promise<Secret[]>) {
    this.#client = new WorkerClient(script, { workerData: databaseFile, execArgv: [], idleMs: IDLE_MS });
    this.#secrets = secrets;
  }

  list(filter: ActivityFilter, limit: number): Promise<ActivityList> {
    return this.#client.ask('list', filter, limit);
  }

  /** Returns how many calls it wrote. */
  async export(filter: ActivityFilter, file: string): Promise<number> {
    return this.#client.ask('save', filter, file, await this.#secrets());
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
