import type { Stats } from 'node:fs';
import { basename, join } from 'node:path';
import { FolderWatch } from '../folder-watch.ts';
import { isDirect } from './state.ts';
import { type Found, Refusal, Walk, type WalkOptions } from './walk.ts';

export interface Look {
  found: Found[];
  /** Only these paths were looked at, and what is in the new folders among them. */
  only?: ReadonlySet<string>;
}

const REST_AFTER_MS = 300_000;

/** Lists a workspace: all of it, or if its folders can be watched, what has stirred since the last look. */
export class Lookout {
  readonly #root: string;
  readonly #options: WalkOptions;
  readonly #watch: FolderWatch;
  /** What can change unheard: a file with a second name, and a folder without a watcher. */
  readonly #silent = new Set<string>();
  /** The last whole walk, for as long as all its folders are watched. */
  #walk: Walk | undefined;
  #unwatchable = false;
  #resting: NodeJS.Timeout | undefined;

  constructor(root: string, options: Omit<WalkOptions, 'meet'>) {
    this.#root = root;
    this.#watch = new FolderWatch(options.limits.watchers);
    this.#options = { ...options, meet: (folder, stats) => this.#meet(folder, stats) };
  }

  get isWatching(): boolean {
    return this.#walk !== undefined;
  }

  /** Unless `whole`, it relies on the changes so far having been heard. */
  look(whole: boolean): Look {
    (this.#resting ??= setTimeout(() => this.rest(), REST_AFTER_MS).unref()).refresh();
    const stirred = this.#watch.take();
    try {
      const look = (!whole && stirred && this.#atSome(stirred)) || this.#atAll();
      for (const { path, stats } of look.found) if (stats?.isFile() && stats.nlink > 1) this.#silent.add(path);
      this.#unwatchable ||= this.#silent.values().some((path) => this.#walk?.hasEntered(path));
      return look;
    } catch (error) {
      this.#unwatchable = true;
      throw error;
    } finally {
      if (this.#unwatchable) this.#unwatch();
    }
  }

  /** Gives its watchers back. The next look starts afresh. */
  rest(): void {
    clearTimeout(this.#resting);
    [this.#resting, this.#unwatchable] = [undefined, false];
    this.#unwatch();
  }

  #meet(folder: string, stats: Stats): void {
    if (!this.#unwatchable && !this.#watch.add(folder, stats)) this.#silent.add(folder);
  }

  #unwatch(): void {
    this.#watch.close();
    this.#silent.clear();
    this.#walk = undefined;
  }

  #atAll(): Look {
    const walk = new Walk(this.#options);
    this.#silent.clear();
    const found = walk.all(this.#root);
    this.#watch.keep(
      new Set([this.#root, ...found.filter(({ stats }) => stats?.isDirectory()).map(({ path }) => path)]),
    );
    this.#walk = walk.hasEntered(this.#root) ? walk : undefined;
    return { found };
  }

  /** Undefined if more may have changed than the names that have stirred: the rules, or all that a folder holds. */
  #atSome(stirred: ReadonlyMap<string, ReadonlySet<string>>): Look | undefined {
    const walk = this.#walk;
    if (!walk?.premises.hold() || !isDirect(this.#root)) return undefined;
    const only = new Set(this.#silent);
    for (const [folder, names] of stirred) {
      // Of an ignored folder, only the time is kept.
      if (!walk.hasEntered(folder)) only.add(folder);
      else if (['.git', '.gitignore', basename(folder)].some((name) => names.has(name))) return undefined;
      else for (const name of names) only.add(join(folder, name));
    }
    if (only.values().some((path) => walk.hasEntered(path))) return undefined;
    this.#silent.clear();
    try {
      return { found: walk.some(only), only };
    } catch (error) {
      // It has counted some files twice, so only a whole walk can refuse.
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }
}
