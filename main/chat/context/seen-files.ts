import type { CallDetail, LineSpan } from '../../../preload/contract/chat.ts';
import { partOf } from '../../workspace/text-file.ts';

/** So many of the files read last have their instructions given again after a summary. */
const RECENT = 20;

interface Seen {
  hash: string;
  unseen: LineSpan[];
}

export interface SeenMemory {
  seen: [string, Seen][];
  touched: string[];
}

function overlap(these: readonly LineSpan[], those: readonly LineSpan[]): LineSpan[] {
  return these
    .flatMap(([a, b]) => those.map(([c, d]): LineSpan => [Math.max(a, c), Math.min(b, d)]))
    .filter(([first, last]) => first <= last);
}

/** The files as the model knows them. */
export class SeenFiles {
  readonly #seen: Map<string, Seen>;
  readonly #touched: Set<string>;

  constructor(memory?: SeenMemory) {
    this.#seen = new Map(memory?.seen);
    this.#touched = new Set(memory?.touched);
  }

  /** The hash of a file as the model last saw it, or `partOf` that hash until it has seen every line. */
  hashOf(path: string): string | undefined {
    const known = this.#seen.get(path);
    return known && (known.unseen.length > 0 ? partOf(known.hash) : known.hash);
  }

  /** The files that calls have read or changed since this was last asked. */
  takeTouched(): string[] {
    const paths = [...this.#touched];
    this.#touched.clear();
    return paths;
  }

  add(files: NonNullable<CallDetail['seen']>): void {
    for (const { path, hash, unseen } of files) {
      const known = this.#seen.get(path);
      this.#seen.delete(path);
      this.#seen.set(path, { hash, unseen: known?.hash === hash ? overlap(known.unseen, unseen) : unseen });
      if (!known) this.#touched.add(path);
    }
  }

  /** What is left once the content of `dropped` has gone. */
  without(dropped: ReadonlySet<string>): SeenMemory {
    const all = [...this.#seen];
    const recent = all.slice(-RECENT).map(([path]) => path);
    const seen = all.filter(([path]) => !dropped.has(path));
    return { seen, touched: [...new Set([...this.#touched, ...recent, ...seen.map(([path]) => path)])] };
  }
}
