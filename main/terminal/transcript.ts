/* oxlint-disable no-control-regex -- terminal output is made of control characters */

/** How far up a program can go to redraw. Lines above that are final. */
const OPEN_LINES = 60;
const MAX_OPEN_LINE_LENGTH = 64 * 1024;
const MAX_SEQUENCE_LENGTH = 64 * 1024;
const MAX_MOVE = 1000;

const COLOUR = /\x1b\[[\d;:]*m/g;
const CONTROL =
  /\x1b(?:\[([0-?]*)[ -/]*([@-~])|[\]P^_X][^\x07\x1b]*(?:\x07|\x1b\\|(?=\x1b))|[ -/]*[0-~])|\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;
const UNFINISHED = /^\x1b(?:\[[0-?]*[ -/]*|[ -/]*|[\]P^_X][^\x07\x1b]*\x1b?)$/;

/**
 * Turns terminal output into the text that a person would be left with: no colours, and only the last state of
 * whatever was redrawn. Unlike a screen it has no width, so long lines stay whole and tabs stay tabs.
 */
export class Transcript {
  /** A pager or editor has taken over the screen. What it draws is left out. */
  fullScreen = false;
  /** How often the cursor has been sent to the top left corner. */
  homings = 0;
  readonly #commit: (text: string) => void;
  #lines = [''];
  #row = 0;
  #column = 0;
  #saved = { row: 0, column: 0 };
  #unfinished = '';
  /** The row of the screen that was last addressed, until the next line feed. */
  #screenRow: number | undefined;

  /** `commit` receives text that can no longer change. */
  constructor(commit: (text: string) => void) {
    this.#commit = commit;
  }

  get openText(): string {
    return this.#lines.join('\n');
  }

  get #cursorLine(): string {
    return this.#lines[this.#row] ?? '';
  }

  write(data: string): void {
    const input = this.#holdBackUnfinished(this.#unfinished + data).replace(COLOUR, '');
    let from = 0;
    for (const match of input.matchAll(CONTROL)) {
      this.#print(input.slice(from, match.index));
      from = match.index + match[0].length;
      if (match[2]) this.#sequence(match[2], match[1] ?? '');
      else if (!this.fullScreen) this.#control(match[0]);
    }
    this.#print(input.slice(from));
  }

  /** Makes the lines above the cursor final. */
  settle(): void {
    this.#commitLines(this.#row);
  }

  /** Makes everything final. */
  end(): void {
    this.#commit(this.openText);
    [this.#lines, this.#row, this.#column] = [[''], 0, 0];
  }

  dropCursorLine(): void {
    this.#lines[this.#row] = '';
  }

  #holdBackUnfinished(input: string): string {
    const last = input.lastIndexOf('\x1b');
    // A string sequence ends with an escape of its own.
    const starts = last > 0 && last === input.length - 1 ? [input.lastIndexOf('\x1b', last - 1), last] : [last];
    const at = starts.find(
      (start) => start >= 0 && input.length - start < MAX_SEQUENCE_LENGTH && UNFINISHED.test(input.slice(start)),
    );
    this.#unfinished = at === undefined ? '' : input.slice(at);
    return input.slice(0, at);
  }

  #print(run: string): void {
    if (!run || this.fullScreen) return;
    if (run.includes('\n')) this.#screenRow = undefined;
    let text = run.replaceAll('\r\n', '\n');
    if (this.#row === this.#lines.length - 1) text = this.#commitBulk(text);
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) this.#moveTo(this.#row + 1, 0);
      this.#put(piece);
    }
    // In batches, so that a stream of short lines does not shift the array for each.
    if (this.#lines.length > 2 * OPEN_LINES) this.#commitLines(Math.min(this.#row, this.#lines.length - OPEN_LINES));
  }

  /** Passes all but the last lines of a long run straight through, and returns those. */
  #commitBulk(text: string): string {
    const first = text.indexOf('\n');
    let cut = text.length;
    for (let count = 0; count < OPEN_LINES && cut > first; count++) cut = text.lastIndexOf('\n', cut - 1);
    if (first < 0 || cut <= first) return text;
    this.#put(text.slice(0, first));
    this.end();
    this.#commit(text.slice(first, cut + 1));
    return text.slice(cut + 1);
  }

  #put(piece: string): void {
    if (!piece) return;
    const line = this.#cursorLine;
    this.#lines[this.#row] =
      this.#column === line.length
        ? line + piece
        : line.slice(0, this.#column).padEnd(this.#column) + piece + line.slice(this.#column + piece.length);
    this.#column += piece.length;
    if (this.#column > MAX_OPEN_LINE_LENGTH) this.end();
  }

  #commitLines(count: number): void {
    if (count === 0) return;
    this.#commit(`${this.#lines.splice(0, count).join('\n')}\n`);
    this.#row -= count;
    this.#saved.row -= count;
  }

  #moveTo(row: number, column: number): void {
    this.#row = Math.max(0, row);
    this.#column = Math.max(0, column);
    while (this.#lines.length <= this.#row) this.#lines.push('');
  }

  #control(control: string): void {
    if (control === '\r') this.#column = 0;
    else if (control === '\b') this.#moveTo(this.#row, this.#column - 1);
    else if (control === '\x1bM') this.#moveTo(this.#row - 1, this.#column);
    else if (control === '\x1b7') this.#saved = { row: this.#row, column: this.#column };
    else if (control === '\x1b8') this.#moveTo(this.#saved.row, this.#saved.column);
  }

  #sequence(final: string, parameters: string): void {
    if ((final === 'h' || final === 'l') && /^\?(\d+;)*(1049|1047|47)(;|$)/.test(parameters))
      this.fullScreen = final === 'h';
    if (this.fullScreen || /^[<=>?]/.test(parameters)) return;
    const [first = 0, second = 0] = parameters.split(';').map((value) => Math.min(Number(value) || 0, MAX_MOVE));
    const [row, column, count] = [this.#row, this.#column, first || 1];
    const below = Math.min(row + count, this.#lines.length - 1);
    switch (final) {
      case 'A':
        return this.#moveTo(row - count, column);
      case 'B':
        return this.#moveTo(below, column);
      case 'C':
        return this.#moveTo(row, column + count);
      case 'D':
        return this.#moveTo(row, column - count);
      case 'E':
        return this.#moveTo(below, 0);
      case 'F':
        return this.#moveTo(row - count, 0);
      case 'G':
        return this.#moveTo(row, count - 1);
      case 'H':
        return this.#address(count, second || 1);
      case 'J':
        if (first !== 0) return;
        this.#lines.length = row + 1;
        return this.#eraseInLine(0);
      case 'K':
        return this.#eraseInLine(first);
      case 's':
        return this.#control('\x1b7');
      case 'u':
        return this.#control('\x1b8');
    }
  }

  /**
   * Without a screen an absolute position names no line, and a fresh one loses nothing. But a line editor goes back
   * to the end of its prompt, on the same row each time.
   */
  #address(row: number, column: number): void {
    const home = row === 1 && column === 1;
    const sameLine = !home && (this.#screenRow === undefined ? column > 1 : this.#screenRow === row);
    if (home) this.homings++;
    this.#screenRow = row;
    this.#moveTo(sameLine ? this.#row : this.#lines.length - (this.#lines.at(-1) ? 0 : 1), column - 1);
  }

  #eraseInLine(mode: number): void {
    const line = this.#cursorLine;
    const [before, after] = [line.slice(0, this.#column), line.slice(this.#column + 1)];
    this.#lines[this.#row] = [before, after && ' '.repeat(this.#column + 1) + after][mode] ?? '';
  }
}
