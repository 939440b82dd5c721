import { setImmediate, setTimeout } from 'node:timers/promises';
import { IndexFolder } from './index-folder.ts';
import { parseQuery } from './query.ts';
import { type Occurrences, rank } from './rank.ts';
import { scan } from './scan.ts';
import { type Snippet, snippetsOf } from './snippets.ts';
import { readSource, type SourceFile, sourceFiles } from './source-files.ts';
import type { WordIndex } from './word-index.ts';

/** What is indexed in one go. A question waits for no more than this. */
const BATCH_FILES = 250;
const BATCH_BYTES = 1024 ** 2;
/** Batches back to back would leave ripgrep's output unread, and the answer would wait for the whole index. */
const PAUSE_WHILE_SCANNING_MS = 750;

export interface Question {
  /** A real path. */
  root: string;
  /** The files that may be read, from the root. */
  paths: string[];
  text: string;
}

export interface Progress {
  indexed: number;
  total: number;
}

export interface Answer {
  snippets: Snippet[];
  /** Whether it came from the index, and not from reading every file. */
  fromIndex: boolean;
}

function batchOf(queue: readonly SourceFile[]): SourceFile[] {
  let bytes = 0;
  return queue.slice(0, BATCH_FILES).filter(({ size }) => (bytes += size) - size < BATCH_BYTES);
}

/** Answers questions and keeps the indexes. It blocks its thread, so it runs in a worker. */
export class Searcher {
  readonly #indexes: IndexFolder;
  /** For each root, the files that wait to be indexed. */
  readonly #queues = new Map<string, SourceFile[]>();
  readonly #scans = new Set<Promise<Occurrences>>();
  readonly #building = new Set<Promise<void>>();

  constructor(folder: string) {
    this.#indexes = new IndexFolder(folder);
  }

  /** Indexing goes on after the answer, until it is done or `signal` fires. */
  async ask(question: Question, signal: AbortSignal, onProgress: (progress: Progress) => void): Promise<Answer> {
    const { root, paths, text } = question;
    const query = parseQuery(text);
    if (query.terms.length === 0) throw new Error('The query has no words. Use grep_search for symbols.');
    // Sorted, so that files with the same score always come in the same order.
    const files = sourceFiles(root, paths.toSorted());
    const queue: SourceFile[] = [];
    this.#queues.set(root, queue);
    const indexed = this.#withIndex(root, (index) => {
      for (const file of index.compare(files)) queue.push(file);
      if (batchOf(queue).length < queue.length) return undefined;
      this.#indexBatch(root, index, queue);
      return index.find(query.terms);
    });
    const finding = indexed ?? this.#scan(root, files, query.terms, signal);
    const report = (): void => onProgress({ indexed: files.length - queue.length, total: files.length });
    const building = this.#build(root, queue, signal, report).finally(() => this.#building.delete(building));
    this.#building.add(building);

    const ranked = rank(query, files, await finding, (path) => readSource(root, path));
    return { snippets: snippetsOf(ranked), fromIndex: indexed !== undefined };
  }

  /** Resolves when nothing is being indexed. */
  async settled(): Promise<void> {
    while (this.#building.size > 0) await Promise.all(this.#building);
  }

  close(): void {
    this.#queues.clear();
    this.#indexes.close();
  }

  #scan(...args: Parameters<typeof scan>): Promise<Occurrences> {
    const scanning = scan(...args).finally(() => this.#scans.delete(scanning));
    this.#scans.add(scanning);
    return scanning;
  }

  async #build(root: string, queue: SourceFile[], signal: AbortSignal, report: () => void): Promise<void> {
    while (queue.length > 0) {
      report();
      if (this.#scans.size > 0)
        await Promise.race([Promise.allSettled(this.#scans), setTimeout(PAUSE_WHILE_SCANNING_MS, 0, { ref: false })]);
      await setImmediate();
      // A later question has a newer list.
      if (this.#queues.get(root) !== queue) return;
      if (signal.aborted) break;
      this.#withIndex(root, (index) => this.#indexBatch(root, index, queue));
    }
    if (this.#queues.delete(root)) this.#withIndex(root, () => this.#indexes.makeRoomFor(root));
  }

  #indexBatch(root: string, index: WordIndex, queue: SourceFile[]): void {
    const batch = batchOf(queue);
    index.add(batch, (path) => readSource(root, path));
    queue.splice(0, batch.length);
  }

  /** An index only saves time. If it fails, as on a full disk, it is dropped, and the next question starts anew. */
  #withIndex<Result>(root: string, work: (index: WordIndex) => Result): Result | undefined {
    try {
      return work(this.#indexes.open(root));
    } catch (error) {
      console.error('The index of the code base failed:', error);
      this.#queues.delete(root);
      try {
        this.#indexes.discard(root);
      } catch {
        // What cannot be removed fails again at the next question, which is answered all the same.
      }
      return undefined;
    }
  }
}
