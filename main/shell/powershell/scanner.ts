import { type Span, type Statement, Unclear } from './syntax.ts';

const MAX_DEPTH = 60;
const MAX_TOKENS = 20_000;
// PowerShell ends some tokens at a # and not others, so only one that plainly starts a comment is taken for one.
const BLANK = /(?:[ \t]|(?<=[ \t])`\n|(?<=^|[ \t\n;])#(?!requires)[^\n]*)*/iy;

/** A position in a line. Patterns must be sticky. */
export class Scanner {
  at = 0;
  readonly text: string;
  readonly #readStatement: (scanner: Scanner) => Statement;
  #depth = 0;
  #tokens = 0;

  /** Values hold statements and statements hold values, so the one reader is handed in. */
  constructor(text: string, readStatement: (scanner: Scanner) => Statement) {
    this.text = text;
    this.#readStatement = readStatement;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  take(pattern: RegExp | string): string | undefined {
    const start = this.at;
    if (typeof pattern === 'string') {
      if (!this.text.startsWith(pattern, start)) return undefined;
      this.at += pattern.length;
    } else if (this.sees(pattern)) this.at = pattern.lastIndex;
    else return undefined;
    if (this.at > start && ++this.#tokens > MAX_TOKENS) throw new Unclear('It has too many words');
    return this.text.slice(start, this.at);
  }

  /** Takes a pattern that may follow blanks, and stays put if it is not there. */
  takeNext(pattern: RegExp | string, acrossLines = false): string | undefined {
    const start = this.at;
    if (acrossLines) this.skipLines();
    else this.skipBlanks();
    const taken = this.take(pattern);
    if (taken === undefined) this.at = start;
    return taken;
  }

  expect(pattern: RegExp | string): string {
    return this.take(pattern) ?? this.fail();
  }

  skipBlanks(): void {
    this.take(BLANK);
  }

  skipLines(): void {
    do this.skipBlanks();
    while (this.take('\n'));
  }

  spanFrom(start: number): Span {
    return [start, this.at];
  }

  fail(): never {
    const rest = this.text.slice(this.at, this.at + 20);
    throw new Unclear(rest ? `It cannot be read with certainty from "${rest}" on` : 'It is unfinished');
  }

  nested<T>(read: () => T): T {
    if (++this.#depth > MAX_DEPTH) throw new Unclear('It is nested too deeply');
    const result = read();
    this.#depth--;
    return result;
  }

  statement(): Statement {
    this.skipLines();
    return this.nested(() => this.#readStatement(this));
  }

  /** Reads statements up to and with `closer`. `found` keeps those that precede a failure. */
  statements(closer: RegExp | string, found: Statement[] = [], read = () => this.statement()): Statement[] {
    for (;;) {
      do this.skipLines();
      while (this.take(';'));
      if (this.take(closer) !== undefined) return found;
      found.push(read());
      this.skipBlanks();
      if (!this.sees(/[;\n)}]|$/y)) this.fail();
    }
  }
}
