import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { Download, ModelChoice, StoredModel } from '../../../preload/contract/built-in.ts';
import { unlessAborted } from '../../processes/waiting.ts';
import { checkSpace, download, PARTIAL } from './download.ts';
import { findOnHub, type HubFile, PART } from './hub.ts';

interface Dependencies {
  folder: string;
  fetch: typeof fetch;
  variable: (name: string) => Promise<string | undefined>;
}

/** The model that a file belongs to, whether it is whole, one of several parts or still arriving. */
function idOf(file: string): string {
  return file
    .replace(PARTIAL, '')
    .replace(PART, '')
    .replace(/\.gguf$/, '');
}

const sizeOf = (files: readonly HubFile[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

export async function checkGguf(path: string): Promise<void> {
  await using file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(8), 0, 8, 0);
  if (buffer.toString('latin1', 0, 4) !== 'GGUF' || ![2, 3].includes(buffer.readUInt32LE(4)))
    throw new Error(`${path} is not a GGUF file of version 2 or 3.`);
}

/** The folder of downloaded models. A model's id is its file's name, or the full path of a file kept elsewhere. */
export class Library {
  readonly #deps: Dependencies;
  #active: { progress: Download; stop: AbortController; ended: Promise<void> } | undefined;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  get download(): Download | undefined {
    return this.#active?.progress;
  }

  fileOf(id: string): string {
    if (isAbsolute(id)) return id;
    return join(this.#deps.folder, this.#files().find((file) => idOf(file) === id && !PARTIAL.test(file)) ?? id);
  }

  stored(): StoredModel[] {
    const size = (file: string): number =>
      statSync(join(this.#deps.folder, file), { throwIfNoEntry: false })?.size ?? 0;
    return [...Map.groupBy(this.#files(), idOf)].map(([id, files]) => {
      const whole = files.filter((file) => !PARTIAL.test(file));
      const parts = Number(PART.exec(whole[0] ?? '')?.[0].slice(-5) ?? 1);
      return { id, bytes: files.reduce((sum, file) => sum + size(file), 0), isWhole: whole.length >= parts };
    });
  }

  async lookUp(name: string): Promise<ModelChoice> {
    const files = await this.#find(name);
    const id = idOf(files[0].name);
    return { id, name, label: id, bytes: sizeOf(files) };
  }

  /** Resolves to the model's id, or to undefined if it was paused. */
  async fetch(name: string): Promise<string | undefined> {
    if (this.#active) throw new Error('Another model is being downloaded.');
    const { folder, fetch } = this.#deps;
    const progress: Download = { name, received: 0, total: 0 };
    const stop = new AbortController();
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    this.#active = { progress, stop, ended };
    try {
      const files = await unlessAborted(this.#find(name), stop.signal);
      progress.id = idOf(files[0].name);
      progress.total = sizeOf(files);
      await mkdir(folder, { recursive: true });
      await checkSpace(files, folder);
      for (const [index, file] of files.entries()) {
        const earlier = sizeOf(files.slice(0, index));
        const onProgress = (bytes: number): void => void (progress.received = earlier + bytes);
        await download(file, { folder, fetch, signal: stop.signal, onProgress });
      }
      return progress.id;
    } catch (error) {
      if (stop.signal.aborted) return undefined;
      throw error;
    } finally {
      this.#active = undefined;
      end();
    }
  }

  async pause(): Promise<void> {
    this.#active?.stop.abort();
    await this.#active?.ended;
  }

  /** Deletes what was downloaded of a model. A file kept elsewhere stays. */
  async remove(id: string): Promise<void> {
    // Before the hub has answered, the download may be this model's.
    if ((this.download?.id ?? id) === id) await this.pause();
    for (const file of this.#files()) if (idOf(file) === id) await rm(join(this.#deps.folder, file), { maxRetries: 5 });
  }

  #files(): string[] {
    const { folder } = this.#deps;
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return names.filter((name) => name.replace(PARTIAL, '').endsWith('.gguf')).toSorted();
  }

  async #find(name: string): ReturnType<typeof findOnHub> {
    const hub = (await this.#deps.variable('HF_ENDPOINT')) || 'https://huggingface.co';
    return findOnHub(name, hub.replace(/\/+$/, ''), this.#deps.fetch);
  }
}
