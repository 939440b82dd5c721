/** Noncharacters that stand around hidden text until the Markdown is finished. `MORE` continues the last passage. */
const [START, MORE, END] = ['\uFDD0', '\uFDD1', '\uFDD2'];
export const MARKS = /[\uFDD0-\uFDD2]/g;
const MAX_INDENTS = 12;

/** Takes the marks out, and gives the passages that they stood around. */
export function withoutMarks(marked: string): { text: string; hidden: string[] } {
  const ranges: [number, number][] = [];
  let removed = 0;
  const text = marked.replaceAll(MARKS, (mark, index: number) => {
    const at = index - removed++;
    const last = ranges.at(-1);
    if (!last || mark === START) ranges.push([at, at]);
    else last[1] = at;
    return '';
  });
  // By paragraph, so that each is still whole when the text is cut into parts.
  const hidden = ranges
    .flatMap((range) => text.slice(...range).split('\n\n'))
    .map((passage) => passage.trim())
    .filter((passage) => /[\p{L}\p{N}]/u.test(passage));
  return { text, hidden };
}

/** Writes Markdown in one pass. Breaks, spaces and opening signs wait for text, so that empty elements leave nothing. */
export class Writer {
  #output: string[] = [];
  #indents: { first: string; rest: string; isUsed: boolean }[] = [];
  #breaks = 0;
  #hasSpace = false;
  #opening = '';
  #wasHidden = false;
  /** What stands for a line break where there can be none. */
  #joint: string | undefined;

  get isOnOneLine(): boolean {
    return this.#joint !== undefined;
  }

  toString(): string {
    return this.#output.join('');
  }

  /** Asks for a new line, or with 2 for an empty one. */
  break(count: 1 | 2): void {
    if (this.#opening || this.#indents.at(-1)?.isUsed === false) return;
    if (this.#joint === ' ') this.#hasSpace = true;
    else this.#breaks = Math.max(this.#breaks, count);
  }

  mark(text: string, isHidden: boolean): string {
    if (!text.trim()) return text;
    const start = this.#wasHidden ? MORE : START;
    this.#wasHidden = isHidden;
    return isHidden ? start + text + END : text;
  }

  /** Running text, in which white space collapses. */
  text(source: string, isHidden: boolean): void {
    const text = source.replaceAll(/\s{2,}|[^\S ]/g, ' ');
    let words = text.trim();
    if (text.startsWith(' ')) this.#hasSpace = true;
    if (!words) return;
    const startsLine = (this.#breaks > 0 || this.#output.length === 0) && !this.#opening;
    if (startsLine && /^(?:#{1,6}(?: |$)|[>|`]|~~~|[-+*] |[-=]+$)/.test(words)) words = `\\${words}`;
    this.write(this.mark(words, isHidden));
    this.#hasSpace = text.endsWith(' ');
  }

  write(markdown: string): void {
    if (this.isOnOneLine && this.#joint !== ' ') {
      if (this.#output.length > 0) this.#output.push(this.#breaks > 0 ? '<br>' : this.#hasSpace ? ' ' : '');
    } else if (this.#breaks > 0 || this.#output.length === 0) this.#startLine();
    else if (this.#hasSpace) this.#output.push(' ');
    this.#output.push(this.#opening + markdown);
    this.#opening = '';
    this.#breaks = 0;
    this.#hasSpace = false;
  }

  /** Code and tables start at the margin even in a list, so that their lines stay exact and can be cut anywhere. */
  block(markdown: string): void {
    this.#output.push(this.#output.length > 0 ? '\n\n' : '', markdown);
    this.#breaks = 2;
  }

  /** Puts signs around what `fill` writes, if it writes anything. It is kept on one line. */
  wrap(open: string, close: string, fill: () => void): void {
    const [opening, joint, length] = [this.#opening, this.#joint, this.#output.length];
    this.#opening += open;
    this.#joint ??= ' ';
    fill();
    this.#joint = joint;
    if (this.#output.length === length) this.#opening = opening;
    else this.#output.push(close);
  }

  indent(first: string, rest: string, fill: () => void): void {
    const fits = this.#indents.length < MAX_INDENTS && !this.isOnOneLine;
    if (fits) this.#indents.push({ first, rest, isUsed: false });
    fill();
    if (fits) this.#indents.pop();
  }

  /** Returns what `fill` writes, as one line for a table's cell. */
  cell(fill: () => void): string {
    const [output, indents] = [this.#output, this.#indents];
    [this.#output, this.#indents, this.#joint] = [[], [], '<br>'];
    fill();
    const text = this.toString().replaceAll('|', String.raw`\|`);
    [this.#output, this.#indents, this.#joint] = [output, indents, undefined];
    return text;
  }

  #startLine(): void {
    let [blank, start] = ['', ''];
    for (const indent of this.#indents) {
      if (indent.isUsed) blank += indent.rest;
      start += indent.isUsed ? indent.rest : indent.first;
      indent.isUsed = true;
    }
    if (this.#output.length > 0) this.#output.push(this.#breaks > 1 ? `\n${blank.trimEnd()}\n` : '\n');
    this.#output.push(start);
  }
}
