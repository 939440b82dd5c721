import { type FSWatcher, lstatSync, statSync, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { attempt } from '../../processes/process-table.ts';
import { contains, realPath, repositoryRoot } from '../../workspace/paths.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';
import type { Boundary } from './boundary.ts';

export interface Guarded {
  guard: 'hidden' | 'readOnly';
  /** A guard holds for a file and not for its name, so it is lost when an editor or git replaces the file. */
  identity: string;
}

/** `output`: builds must be able to replace what is there. `around`: a folder above the workspace. */
type Zone = 'source' | 'output' | 'around';

interface Listing {
  /** Undefined if the folder changed so shortly before that another change could get the same time. */
  stamp: number | undefined;
  guarded: [string, Guarded][];
  folders: [string, Zone][];
  watcher: FSWatcher | undefined;
}

/** Other people's code, whose certificates and manifests are no secrets and need no protection. */
const DEPENDENCIES = /^(node_modules|site-packages|__pycache__|\.pnpm-store)$/;
const OUTPUT =
  /^(dist|build|out|target|obj|coverage|vendor|tmp|\.(next|nuxt|output|svelte-kit|turbo|cache|tox|venv|gradle)|venv)$/;
const MAX_FOLDERS = 100_000;
/** The system has only so many, and the user's editor needs them too. */
const MAX_WATCHERS = 10_000;
const CLOCK_TICK_MS = 20;

function identityOf(path: string): string | undefined {
  const [own, target] = [lstatSync, statSync].map((look) => attempt(() => look(path, { throwIfNoEntry: false })));
  return own && target && `${own.ino} ${target.ino} ${target.birthtimeMs}`;
}

/** Finds the files that a sandbox must guard. A later look reads only the folders that have changed. */
export class Survey {
  readonly #boundary: Boundary;
  readonly #isProtected: (route: string) => boolean;
  readonly #starts: [string, Zone][];
  readonly #listings = new Map<string, Listing>();
  #inFolders: [string, Guarded][] = [];
  /** Every folder is watched, and none has stirred since the last walk began. */
  #quiet = false;
  #looking: Promise<unknown> = Promise.resolve();

  constructor(boundary: Boundary, isProtected: (route: string) => boolean) {
    const { root } = boundary;
    const [home, repository] = [realPath(homedir()), repositoryRoot(root) ?? root];
    const around = new Set([home]);
    for (let at = root; at !== dirname(at); at = dirname(at))
      if (at !== root && (contains(home, at) || contains(repository, at))) around.add(at);
    this.#boundary = boundary;
    this.#isProtected = isProtected;
    this.#starts = [[root, 'source'], ...[...around].map((folder): [string, Zone] => [folder, 'around'])];
  }

  look(): Promise<Map<string, Guarded>> {
    const result = this.#looking.then(() => this.#look());
    this.#looking = result.catch(() => undefined);
    return result;
  }

  /** Gives its watchers back. The next look starts afresh. */
  rest(): void {
    this.#looking = this.#looking.then(() => {
      for (const { watcher } of this.#listings.values()) watcher?.close();
      this.#listings.clear();
      this.#quiet = false;
    });
  }

  async #look(): Promise<Map<string, Guarded>> {
    // The second turn of the event loop is sure to follow a poll, which delivers every event so far.
    await nextTurn();
    await nextTurn();
    if (!this.#quiet) await this.#walk();
    const found = new Map<string, Guarded>();
    for (const guard of ['readOnly', 'hidden'] as const) {
      for (const path of this.#boundary[guard]) {
        const identity = identityOf(path);
        if (identity) found.set(path, { guard, identity });
      }
    }
    for (const [path, guarded] of this.#inFolders) if (found.get(path)?.guard !== 'hidden') found.set(path, guarded);
    return found;
  }

  /** Watchers can lose events in a flood, so they only tell that nothing has happened. The folders' times tell what has. */
  async #walk(): Promise<void> {
    const waiting = [...this.#starts];
    const found: [string, Guarded][] = [];
    const gone = new Set(this.#listings.keys());
    this.#quiet = true;
    for (const [folder, zone] of waiting) {
      if (waiting.length > MAX_FOLDERS) {
        this.#quiet = false;
        throw new Error('The workspace has over 100,000 folders, too many to guard');
      }
      const stamp = attempt(() => lstatSync(folder).ctimeMs);
      if (stamp === undefined) continue;
      const known = this.#listings.get(folder);
      const listing = known?.stamp === stamp ? known : await this.#list(folder, zone, stamp);
      if (listing !== known) known?.watcher?.close();
      if (!listing.watcher) this.#quiet = false;
      this.#listings.set(folder, listing);
      gone.delete(folder);
      for (const entry of listing.guarded) found.push(entry);
      for (const below of listing.folders) waiting.push(below);
    }
    for (const folder of gone) {
      this.#listings.get(folder)?.watcher?.close();
      this.#listings.delete(folder);
    }
    this.#inFolders = found;
  }

  async #list(folder: string, zone: Zone, stamp: number): Promise<Listing> {
    const { root, hides, shows, mayWrite } = this.#boundary;
    const stir = (): void => void (this.#quiet = false);
    const mayWatch = this.#listings.size < MAX_WATCHERS;
    const listing: Listing = {
      watcher: mayWatch ? attempt(() => watch(folder, { persistent: false }, stir).on('error', stir)) : undefined,
      stamp: Date.now() - stamp > CLOCK_TICK_MS ? stamp : undefined,
      guarded: [],
      folders: [],
    };
    const add = (path: string, guard: Guarded['guard']): void => {
      const identity = identityOf(path);
      if (identity) listing.guarded.push([path, { guard, identity }]);
    };
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => undefined);
    // Contained code could take away the right to list a folder, and give it back once nothing there is guarded.
    if (!entries && zone !== 'around') add(folder, 'hidden');
    for (const entry of entries ?? []) {
      const path = join(folder, entry.name);
      const isFolder = entry.isDirectory();
      // A Python environment is often called `.env`.
      const secret = !isFolder && isSecretFile(path) && attempt(() => statSync(path).isFile());
      if (secret && !shows(path)) add(path, 'hidden');
      if (zone === 'around' || (secret && !shows(path))) continue;
      const writable = mayWrite(path);
      if (!writable && hides(path)) {
        add(path, 'hidden');
        continue;
      }
      const guarded =
        entry.name === '.git' ||
        secret ||
        (zone === 'source' && (!writable || this.#isProtected(path.slice(root.length + 1))));
      if (guarded) add(path, 'readOnly');
      if (isFolder && entry.name !== '.git' && !DEPENDENCIES.test(entry.name))
        listing.folders.push([path, guarded || OUTPUT.test(entry.name) ? 'output' : zone]);
    }
    return listing;
  }
}
