import { WorkerClient } from '../../processes/worker.ts';
import type { ArchiveWork } from './worker-main.ts';

const IDLE_MS = 120_000;

/** Searches and exports chats in a worker, which starts on first use and ends when idle. */
export class Archive extends WorkerClient<ArchiveWork> {
  /** `script` is the built `worker-main.ts`. */
  constructor(script: string, databaseFile: string) {
    super(script, { workerData: databaseFile, execArgv: [], idleMs: IDLE_MS });
  }
}
