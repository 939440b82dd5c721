import { type FSWatcher, type Stats, statfsSync, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { attempt, readProc } from '../processes/process-table.ts';
import { identityOf } from './paths.ts';

/** By their numbers in statfs(2). Of a network drive or a shared folder, the kernel does not hear every change. */
const LOCAL_FILE_SYSTEMS = new Set(
  Object.values({
    btrfs: 0x9123683e,
    ext4: 0xef53,
    f2fs: 0xf2f52010,
    overlay: 0x794c7630,
    tmpfs: 0x01021994,
    xfs: 0x58465342,
    zfs: 0x2fc12fc1,
  }),
);

export const MAX_WATCHERS = 10_000;

/** All watchers of a thread share one queue, and Node does not tell when that overflows. So its events are counted. */
let queued = 0;

const inotify = (limit: string): number => Number(readProc(`sys/fs/inotify/${limit}`));

/**
 * Resolves once every change made so far has reached its watcher. Linux queues an event within the call that causes it,
 * and the second turn of the event loop is sure to follow a poll, which empties the queue.
 */
export async function changesHeard(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/**
 * Tells which names in some folders have changed. It watches only on Linux: macOS and Windows tell of a change some time
 * later, so silence proves nothing there. It hears no write to mapped memory, nor one through a hard link elsewhere.
 */
export class FolderWatch {
  /** Without an identity, the folder may have been replaced by one that looks the same. */
  readonly #watchers = new Map<string, { watcher: FSWatcher; identity?: string }>();
  readonly #isLocal = new Map<number, boolean>();
  readonly #max: number;
  readonly #flood = inotify('max_queued_events') / 8;
  #stirred = new Map<string, Set<string>>();
  #taken = queued;

  constructor(max = MAX_WATCHERS) {
    // The user's editor and development servers need watchers too.
    this.#max = process.platform === 'linux' ? Math.min(max, inotify('max_user_watches') / 4) : 0;
  }

  /** To be called before the folder is read. Gives whether it is watched. */
  add(folder: string, stats: Stats): boolean {
    const known = this.#watchers.get(folder);
    const identity = identityOf(stats);
    if (known?.identity === identity) return true;
    const watcher = known || this.#watchers.size < this.#max ? attempt(() => this.#open(folder, stats)) : undefined;
    known?.watcher.close();
    if (watcher) this.#watchers.set(folder, { watcher, identity });
    else this.#watchers.delete(folder);
    return watcher !== undefined;
  }

  has(folder: string): boolean {
    return this.#watchers.has(folder);
  }

  /**
   * The names that have changed since the last time, by folder, or undefined if some may have been lost. A folder's own
   * name may stand for the folder. Nothing is said of a folder when one above it moves.
   */
  take(): ReadonlyMap<string, ReadonlySet<string>> | undefined {
    const stirred = this.#isFlooded ? undefined : this.#stirred;
    if (!stirred) for (const each of this.#watchers.values()) each.identity = undefined;
    [this.#stirred, this.#taken] = [new Map(), queued];
    return stirred;
  }

  /** Gives back the watchers of all other folders. */
  keep(folders: Pick<ReadonlySet<string>, 'has'>): void {
    for (const [folder, { watcher }] of this.#watchers) {
      if (folders.has(folder)) continue;
      watcher.close();
      this.#watchers.delete(folder);
      // Its end takes a place in the queue.
      queued++;
    }
  }

  close(): void {
    this.keep(new Set());
  }

  get #isFlooded(): boolean {
    return queued - this.#taken > this.#flood;
  }

  #open(folder: string, { dev }: Stats): FSWatcher | undefined {
    if (!this.#isLocal.has(dev)) this.#isLocal.set(dev, LOCAL_FILE_SYSTEMS.has(statfsSync(folder).type));
    if (!this.#isLocal.get(dev)) return undefined;
    const own = basename(folder);
    const watcher = watch(folder, { persistent: false }, (_, name) => this.#hear(folder, name ?? own));
    return watcher.on('error', () => this.#hear(folder, own));
  }

  #hear(folder: string, name: string): void {
    queued++;
    if (this.#isFlooded) return;
    this.#stirred.set(folder, (this.#stirred.get(folder) ?? new Set<string>()).add(name));
    for (const path of [join(folder, name), ...(name === basename(folder) ? [folder] : [])]) {
      const known = this.#watchers.get(path);
      if (known) known.identity = undefined;
    }
  }
}
