import { lstatSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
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
  #listings = new Map<string, Listing>();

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

  async look(): Promise<Map<string, Guarded>> {
    const found = new Map<string, Guarded>();
    for (const guard of ['readOnly', 'hidden'] as const) {
      for (const path of this.#boundary[guard]) {
        const identity = identityOf(path);
        if (identity) found.set(path, { guard, identity });
      }
    }
    const listings = new Map<string, Listing>();
    const waiting = [...this.#starts];
    for (const [folder, zone] of waiting) {
      if (waiting.length > MAX_FOLDERS) throw new Error('The workspace has over 100,000 folders, too many to guard');
      const stamp = attempt(() => lstatSync(folder).ctimeMs);
      if (stamp === undefined) continue;
      const known = this.#listings.get(folder);
      const listing = known?.stamp === stamp ? known : await this.#list(folder, zone, stamp);
      listings.set(folder, listing);
      for (const [path, guarded] of listing.guarded) if (found.get(path)?.guard !== 'hidden') found.set(path, guarded);
      for (const below of listing.folders) waiting.push(below);
    }
    this.#listings = listings;
    return found;
  }

  async #list(folder: string, zone: Zone, stamp: number): Promise<Listing> {
    const { root, hides, shows, mayWrite } = this.#boundary;
    const listing: Listing = {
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
