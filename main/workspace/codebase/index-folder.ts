import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../text-file.ts';
import { MAX_INDEXES, MAX_STORED_BYTES } from './limits.ts';
import { WordIndex } from './word-index.ts';

/** The indexes in the data folder, one for each root. */
export class IndexFolder {
  readonly #folder: string;
  readonly #open = new Map<string, WordIndex>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Starts afresh if what is stored cannot be used. */
  open(root: string): WordIndex {
    const file = this.#fileOf(root);
    let index = this.#open.get(file);
    if (index) return index;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    try {
      index = new WordIndex(file);
    } catch {
      this.#remove(file);
      index = new WordIndex(file);
    }
    this.#open.set(file, index);
    return index;
  }

  discard(root: string): void {
    this.#remove(this.#fileOf(root));
  }

  /** Marks an index as just used, and removes the least recently used others that exceed the limits. */
  makeRoomFor(root: string): void {
    const own = this.#fileOf(root);
    utimesSync(own, new Date(), new Date());
    const others = readdirSync(this.#folder)
      .map((name) => join(this.#folder, name))
      .filter((file) => file.endsWith('.db') && file !== own)
      .map((file) => ({ file, stats: statSync(file) }))
      .toSorted((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let bytes = statSync(own).size;
    for (const [place, { file, stats }] of others.entries())
      if ((bytes += stats.size) > MAX_STORED_BYTES || place + 1 >= MAX_INDEXES) this.#remove(file);
  }

  close(): void {
    for (const index of this.#open.values()) index.close();
    this.#open.clear();
  }

  #fileOf(root: string): string {
    return join(this.#folder, `${hashOf(Buffer.from(root))}.db`);
  }

  #remove(file: string): void {
    this.#open.get(file)?.close();
    this.#open.delete(file);
    for (const ending of ['', '-wal', '-shm']) rmSync(file + ending, { force: true });
  }
}
