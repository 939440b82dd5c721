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
  stamp: string | undefined;
  /** Its watcher has told of something since the folder was last looked at. */
  stirred: boolean;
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
/** Well below the 16,384 waiting events past which Linux drops them. */
const FLOOD = 2000;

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
  #events = 0;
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

  /** Watchers tell which folders to look at, and the folders' times whether to read them. */
  async #walk(): Promise<void> {
    const flooded = this.#events > FLOOD;
    // A watcher is not told that a folder above its own has moved, so those in a changed folder are looked at too.
    const waiting = this.#starts.map(([folder, zone]) => ({ folder, zone, doubted: true }));
    const found: [string, Guarded][] = [];
    const gone = new Set(this.#listings.keys());
    [this.#quiet, this.#events] = [true, 0];
    for (const { folder, zone, doubted } of waiting) {
      if (waiting.length > MAX_FOLDERS) {
        this.rest();
        throw new Error('The workspace has over 100,000 folders, too many to guard');
      }
      const known = this.#listings.get(folder);
      const isStill = known?.watcher && !known.stirred && !doubted && !flooded;
      const listing = isStill ? known : await this.#list(folder, zone, known);
      if (!listing) continue;
      if (listing !== known) known?.watcher?.close();
      if (!listing.watcher) this.#quiet = false;
      this.#listings.set(folder, listing);
      gone.delete(folder);
      for (const entry of listing.guarded) found.push(entry);
      for (const [below, its] of listing.folders)
        waiting.push({ folder: below, zone: its, doubted: listing !== known });
    }
    for (const folder of gone) {
      this.#listings.get(folder)?.watcher?.close();
      this.#listings.delete(folder);
    }
    this.#inFolders = found;
  }

  async #list(folder: string, zone: Zone, known: Listing | undefined): Promise<Listing | undefined> {
    const stats = attempt(() => lstatSync(folder));
    if (!stats) return undefined;
    const stamp = `${stats.ino} ${stats.ctimeMs}`;
    if (known?.stamp === stamp) return Object.assign(known, { stirred: false });

    const { root, hides, shows, mayWrite } = this.#boundary;
    const stir = (): void => {
      [this.#quiet, listing.stirred] = [false, true];
      this.#events++;
    };
    const mayWatch = this.#listings.size < MAX_WATCHERS;
    const listing: Listing = {
      watcher: mayWatch ? attempt(() => watch(folder, { persistent: false }, stir).on('error', stir)) : undefined,
      stamp: Date.now() - stats.ctimeMs > CLOCK_TICK_MS ? stamp : undefined,
      stirred: false,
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
