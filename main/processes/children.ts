import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Writable } from 'node:stream';
import { endProcesses, findProcesses, OWNER_VARIABLE } from './process-tree.ts';

/** One child process and everything that it starts. */
export interface Family {
  /** Goes into the child's environment. */
  env: Record<string, string>;
  started: (pid: number) => void;
  exited: () => void;
  /** Whether anything but the child itself is running. Windows cannot tell, and says no. */
  hasOthers: () => boolean;
  end: () => Promise<void>;
}

/**
 * Keeps child processes from outliving the app, even after `kill -9`. A waiting `sh` costs almost no memory; when
 * the app's end of its pipe closes, it becomes the reaper. Windows ends a console's processes by itself.
 */
export class Children {
  readonly #owner = `${randomUUID()}/`;
  readonly #reaperScript: string;
  readonly #leaders = new Set<number>();
  #watchdog: Writable | undefined;
  #count = 0;

  constructor(reaperScript: string) {
    this.#reaperScript = reaperScript;
  }

  family(): Family {
    const owner = `${this.#owner}${++this.#count}/`;
    let leaders: number[] = [];
    return {
      env: { [OWNER_VARIABLE]: owner },
      started: (pid) => {
        leaders = [pid];
        this.#leaders.add(pid);
        this.#tell(`+${pid}`);
      },
      // The system may now give its id to a stranger.
      exited: () => {
        for (const pid of leaders.splice(0)) if (this.#leaders.delete(pid)) this.#tell(`-${pid}`);
      },
      hasOthers: () => process.platform !== 'win32' && findProcesses(owner, new Set(leaders)).size > leaders.length,
      end: () => endProcesses(owner, [...leaders]),
    };
  }

  /** Ends what is left, which spares the start of the reaper. */
  async release(): Promise<void> {
    if (!this.#watchdog?.writable) return;
    await endProcesses(this.#owner, [...this.#leaders]);
    this.#watchdog.end('done\n');
  }

  #tell(change: string): void {
    if (process.platform === 'win32') return;
    if (!this.#watchdog) {
      const script = 'while read -r change; do [ "$change" = done ] && exit; set -- "$@" "$change"; done; exec "$@"';
      const child = spawn(
        '/bin/sh',
        ['-c', script, 'belay-watchdog', process.execPath, this.#reaperScript, this.#owner],
        {
          detached: true,
          stdio: ['pipe', 'ignore', 'ignore'],
          env: { ELECTRON_RUN_AS_NODE: '1' },
        },
      );
      child.unref();
      this.#watchdog = child.stdin.on('error', (error) => console.error('The watchdog is gone:', error));
    }
    if (this.#watchdog.writable) this.#watchdog.write(`${change}\n`);
  }
}
