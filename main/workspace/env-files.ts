import { type Dirent, readFileSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { fileVersion } from '../settings/file-version.ts';
import { secretValues } from './env-values.ts';
import { isBroadFolder, realPath } from './paths.ts';
import { isEnvFile } from './secret-files.ts';

const MAX_DEPTH = 3;
const MAX_FOLDERS = 500;
const MAX_BYTES = 1024 * 1024;
const NOT_THE_PROJECT = /^(\..*|node_modules|vendor|target|venv|dist|build|out)$/;

export interface Secret {
  name: string;
  value: string;
  /** The real path of the `.env` file that holds it. */
  file?: string;
}

/** The secrets in a workspace's `.env` files. None is forgotten, since a command may print a file and then move it. */
export class EnvFiles {
  readonly #root: string | null;
  readonly #versions = new Map<string, string>();
  readonly #secrets = new Map<string, Secret>();
  #rootVersion = '';
  #searching: Promise<unknown> | undefined;

  constructor(root: string | null) {
    this.#root = root;
  }

  /** Looks through the subfolders, which takes too long to do for each call. */
  search(): void {
    if (this.#root) this.#searching = this.#walk(this.#root, isBroadFolder(this.#root) ? 0 : MAX_DEPTH);
  }

  /** Notices changes to the known files, and new files at the top of the workspace. */
  async secrets(): Promise<Secret[]> {
    await this.#searching;
    if (this.#root && fileVersion(this.#root) !== this.#rootVersion) await this.#walk(this.#root, 0);
    for (const file of this.#versions.keys()) this.#read(file);
    return [...this.#secrets.values()];
  }

  async #walk(root: string, maxDepth: number): Promise<void> {
    const rootVersion = fileVersion(root);
    const folders = [{ path: root, depth: 0 }];
    for (const { path, depth } of folders) {
      for (const entry of await readdir(path, { withFileTypes: true }).catch((): Dirent[] => [])) {
        if (!entry.isDirectory()) {
          if (isEnvFile(entry.name)) this.#read(join(path, entry.name));
        } else if (depth < maxDepth && folders.length < MAX_FOLDERS && !NOT_THE_PROJECT.test(entry.name)) {
          folders.push({ path: join(path, entry.name), depth: depth + 1 });
        }
      }
    }
    this.#rootVersion = rootVersion;
  }

  #read(path: string): void {
    const version = fileVersion(path);
    if (this.#versions.get(path) === version) return;
    this.#versions.set(path, version);
    try {
      const stats = statSync(path);
      if (!stats.isFile() || stats.size > MAX_BYTES) return;
      const file = realPath(path);
      for (const secret of secretValues(legacyHookDecode(readFileSync(path))))
        this.#secrets.set(`${file}\0${secret.value}`, { ...secret, file });
    } catch {
      // What Belay cannot read, its tools cannot show.
    }
  }
}
