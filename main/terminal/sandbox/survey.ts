import { lstatSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { attempt } from '../../processes/process-table.ts';
import { changesHeard, FolderWatch } from '../../workspace/folder-watch.ts';
import { contains, foldersAbove, realPath, repositoryRoot } from '../../workspace/paths.ts';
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
  guarded: [string, Guarded][];
  folders: [string, Zone][];
}

/** Other people's code, whose certificates and manifests are no secrets and need no protection. */
const DEPENDENCIES = /^(node_modules|site-packages|__pycache__|\.pnpm-store)$/;
const OUTPUT =
  /^(dist|build|out|target|obj|coverage|vendor|tmp|\.(next|nuxt|output|svelte-kit|turbo|cache|tox|venv|gradle)|venv)$/;
const MAX_FOLDERS = 100_000;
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
  readonly #watch = new FolderWatch();
  readonly #inTurn = pLimit(1);
  #inFolders: [string, Guarded][] = [];
  /** The last walk could watch every folder. */
  #watched = false;

  constructor(boundary: Boundary, isProtected: (route: string) => boolean) {
    const { root } = boundary;
    const [home, repository] = [realPath(homedir()), repositoryRoot(root) ?? root];
    const around = new Set([
      home,
      ...foldersAbove(root).filter((at) => contains(home, at) || contains(repository, at)),
    ]);
    this.#boundary = boundary;
    this.#isProtected = isProtected;
    this.#starts = [[root, 'source'], ...[...around].map((folder): [string, Zone] => [folder, 'around'])];
  }

  look(): Promise<Map<string, Guarded>> {
    return this.#inTurn(() => this.#look());
  }

  /** Gives its watchers back. The next look starts afresh. */
  rest(): void {
    void this.#inTurn(() => {
      this.#watch.close();
      this.#listings.clear();
      this.#watched = false;
    });
  }

  async #look(): Promise<Map<string, Guarded>> {
    await changesHeard();
    const stirred = this.#watch.take();
    if (!this.#watched || stirred?.size !== 0) await this.#walk(stirred);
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
  async #walk(stirred: ReadonlyMap<string, unknown> | undefined): Promise<void> {
    // A watcher is not told that a folder above its own has moved, so those in a changed folder are looked at too.
    const waiting = this.#starts.map(([folder, zone]) => ({ folder, zone, doubted: true }));
    const found: [string, Guarded][] = [];
    const gone = new Set(this.#listings.keys());
    this.#watched = true;
    for (const { folder, zone, doubted } of waiting) {
      if (waiting.length > MAX_FOLDERS) {
        this.rest();
        throw new Error('The workspace has over 100,000 folders, too many to guard');
      }
      const known = this.#listings.get(folder);
      const isStill = known && !doubted && this.#watch.has(folder) && stirred?.has(folder) === false;
      const listing = isStill ? known : await this.#list(folder, zone, known);
      if (!listing) continue;
      this.#watched &&= this.#watch.has(folder);
      this.#listings.set(folder, listing);
      gone.delete(folder);
      for (const entry of listing.guarded) found.push(entry);
      for (const [below, its] of listing.folders)
        waiting.push({ folder: below, zone: its, doubted: listing !== known });
    }
    for (const folder of gone) this.#listings.delete(folder);
    this.#watch.keep(this.#listings);
    this.#inFolders = found;
  }

  async #list(folder: string, zone: Zone, known: Listing | undefined): Promise<Listing | undefined> {
    const stats = attempt(() => lstatSync(folder));
    if (!stats) return undefined;
    const hadWatcher = this.#watch.has(folder);
    const gainsWatcher = this.#watch.add(folder, stats) && !hadWatcher;
    const stamp = `${stats.ino} ${stats.ctimeMs}`;
    if (known?.stamp === stamp && !gainsWatcher) return known;

    const { root, hides, shows, mayWrite } = this.#boundary;
    const listing: Listing = {
      stamp: Date.now() - stats.ctimeMs > CLOCK_TICK_MS ? stamp : undefined,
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
