import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../preload/contract/errors.ts';

const HEAD_LENGTH = 4000;
const TAIL_LENGTH = 12_000;
const SEARCHED_LENGTH = 256 * 1024;
const WRITE_BATCH = 256 * 1024;
const MAX_FILE_LENGTH = 100_000_000;

/** The start and the end of a text of any length. */
class Ends {
  #head = '';
  #tail = '';
  #length = 0;

  append(text: string): void {
    this.#length += text.length;
    const room = HEAD_LENGTH - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail += text.slice(room);
    if (this.#tail.length > 2 * SEARCHED_LENGTH) this.#tail = this.#tail.slice(-SEARCHED_LENGTH);
  }

  /** All that is still in memory. */
  get kept(): string {
    return this.#head + this.#tail;
  }

  /** The text with `more` at its end, cut at line ends where there are some. */
  show(more: string): { text: string; cut: boolean } {
    const length = this.#length + more.length;
    if (length <= HEAD_LENGTH + TAIL_LENGTH) return { text: this.#head + this.#tail + more, cut: false };
    const [start, end] = [(this.#head + more).slice(0, HEAD_LENGTH), (this.#tail + more).slice(-TAIL_LENGTH)];
    const head = start.replace(/\n[^\n]{0,500}$/, '');
    const tail = end.replace(/^[^\n]{0,500}\n/, '');
    const omitted = (length - head.length - tail.length).toLocaleString('en');
    return { text: `${head}\n[… ${omitted} characters left out …]\n${tail}`.toWellFormed(), cut: true };
  }
}

export interface OutputPart {
  text: string;
  /** Set when the text is cut and a file holds the rest. */
  file?: string;
  /** Why that file is incomplete, or missing. */
  fileProblem?: string;
}

/** A command's plain output. Memory holds its two ends; what does not fit there goes to a file. */
export class Output {
  readonly #all = new Ends();
  #file: string | undefined;
  #unread = new Ends();
  #unwritten = '';
  #written = 0;
  #hasFile = false;
  #fileProblem: string | undefined;

  constructor(file: string | undefined) {
    this.#file = file;
  }

  append(text: string): void {
    this.#all.append(text);
    this.#unread.append(text);
    this.#unwritten += text;
    if (this.#unwritten.length > WRITE_BATCH) this.#write();
  }

  /** Everything so far. `open` is what the command may still redraw. */
  peek(open: string): string {
    return this.#all.show(open).text;
  }

  searchable(open: string): string {
    return this.#unread.kept + open;
  }

  /** What came since the last call. */
  take(open: string): OutputPart {
    const shown = this.#unread.show(open);
    this.#unread = new Ends();
    return this.#withFile(shown);
  }

  whole(): OutputPart {
    return this.#withFile(this.#all.show(''));
  }

  /** Completes the file, if there is one. */
  close(): void {
    if (this.#hasFile) this.#write();
  }

  /** Leaves the file as it is from now on. */
  releaseFile(): void {
    this.#file = undefined;
  }

  #withFile({ text, cut }: ReturnType<Ends['show']>): OutputPart {
    if (!cut) return { text };
    this.#write();
    return { text, file: this.#hasFile ? this.#file : undefined, fileProblem: this.#fileProblem };
  }

  #write(): void {
    const text = this.#unwritten;
    this.#unwritten = '';
    if (!this.#file || this.#fileProblem) return;
    try {
      if (this.#written > MAX_FILE_LENGTH) throw new Error('only the first 100 MB are kept');
      if (!this.#hasFile) mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
      appendFileSync(this.#file, text);
      this.#written += text.length;
      this.#hasFile = true;
    } catch (error) {
      this.#fileProblem = messageOf(error);
    }
  }
}
