import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { listedId, listProcesses, signalId } from './process-table.ts';

/** Every child carries this variable, which still tells whose it is after it has left its parent and session. */
export const OWNER_VARIABLE = 'BELAY_OWNER';

const GRACE_MS = 1000;
const POLL_MS = 25;
const MAX_KILL_ROUNDS = 10;

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(signalId(pid) ?? Number.NaN, name);
  } catch {
    // It has ended by itself, or it runs as someone else.
  }
}

export function findProcesses(owner: string, known: ReadonlySet<number>): Set<number> {
  const self = listedId(process.pid);
  const others = listProcesses().filter(({ pid }) => pid !== self);
  const found = new Set<number>();
  const belongs = (pid = 0): boolean => found.has(pid) || known.has(pid);
  for (const { pid, environment } of others) if (environment().includes(`${OWNER_VARIABLE}=${owner}`)) found.add(pid);
  for (let size = -1; size !== found.size;) {
    size = found.size;
    for (const { pid, parent, session } of others)
      if (belongs(pid) || belongs(parent) || belongs(session)) found.add(pid);
  }
  return found;
}

/** Ends the processes whose owner starts with `owner`, the `leaders`, and all that either started. */
export async function endProcesses(owner: string, leaders: readonly number[]): Promise<void> {
  if (process.platform === 'win32') {
    const pids = leaders.flatMap((pid) => ['/PID', String(pid)]);
    return new Promise(
      (resolve) => void execFile('taskkill', ['/T', '/F', ...pids], { windowsHide: true }, () => resolve()),
    );
  }
  let left = findProcesses(owner, new Set(leaders));
  const refresh = async (): Promise<void> => {
    await delay(POLL_MS);
    left = findProcesses(owner, new Set([...leaders, ...left]));
  };
  for (const pid of left) for (const name of ['SIGHUP', 'SIGTERM', 'SIGCONT'] as const) signal(pid, name);
  for (const deadline = Date.now() + GRACE_MS; left.size > 0 && Date.now() < deadline;) await refresh();
  for (let round = 0; left.size > 0 && round < MAX_KILL_ROUNDS; round++) {
    for (const pid of left) signal(pid, 'SIGKILL');
    await refresh();
  }
}
