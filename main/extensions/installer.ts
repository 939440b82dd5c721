import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../preload/contract/errors.ts';
import type { Installation } from '../../preload/contract/extensions.ts';
import { realPath } from '../workspace/paths.ts';
import type { Extensions } from './extensions.ts';
import { readManifest } from './manifest.ts';

const discard = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 5 });

/** Installs in two steps, so that what the user was shown is what gets installed. */
export class Installer {
  readonly #extensions: Extensions;
  /** Beside the installed ones, so that a rename suffices. */
  readonly #staging: string;
  #staged: Installation | undefined;

  constructor(extensions: Extensions) {
    this.#extensions = extensions;
    this.#staging = join(extensions.folder, '.staging');
  }

  async preview(source: string): Promise<Installation> {
    if (!existsSync(source)) throw new Error(`${source} does not exist.`);
    const token = randomUUID();
    const copy = join(this.#staging, token);
    await this.cancel();
    try {
      await (await import('./unpack.ts')).unpack(realPath(source), copy);
      const { info, main } = readManifest(copy);
      if (main && ['', '.js', '.cjs', '.mjs'].every((end) => !existsSync(join(copy, main + end))))
        throw new Error(`Its code, ${main}, is missing. Build it first.`);
      return (this.#staged = { ...info, token, replaces: this.#extensions.copiesOf(info.id)[0]?.version });
    } catch (error) {
      await discard(copy);
      throw new Error(`${source} cannot be installed. ${messageOf(error)}`, { cause: error });
    }
  }

  cancel(): Promise<void> {
    this.#staged = undefined;
    return discard(this.#staging);
  }

  async install(token: string): Promise<void> {
    const staged = this.#staged;
    if (staged?.token !== token) throw new Error('Another extension was chosen meanwhile. Choose this one again.');
    this.#staged = undefined;
    const { folder } = this.#extensions;
    const keys = new Set([staged.id, ...this.#extensions.copiesOf(staged.id).map(({ key }) => key)]);
    // Any package can claim an extension's name, so what was allowed for one copy does not pass to the next.
    await this.#extensions.revoke(staged.id);
    for (const key of keys) await this.#extensions.unload(key);
    const old = join(this.#staging, 'old');
    mkdirSync(old, { recursive: true });
    for (const key of keys) if (existsSync(join(folder, key))) renameSync(join(folder, key), join(old, key));
    renameSync(join(this.#staging, token), join(folder, staged.id));
    await this.#extensions.unload(staged.id);
    await discard(this.#staging);
  }
}
