/* oxlint-disable no-control-regex -- terminal output is made of control characters */
import type { SerializeAddon } from '@xterm/addon-serialize';
import type { IMarker, Terminal as Emulator } from '@xterm/headless';
import { SCROLLBACK } from '../../preload/contract/terminal.ts';

/** The terminal as the window shows it. The next data waits until the last has been drawn. */
export interface Viewer {
  screen: (data: string, line: number | undefined) => void;
  data: (data: string) => void;
}

export interface Size {
  cols: number;
  rows: number;
}

/** An escape sequence to which a terminal replies. */
export const QUERY = /\x1b\[[?>=]?[\d;]*(?:[nc]|\$p)|\x1bP\$q/;

/** Belay's own notes to the emulator, which keep their place in the stream. */
const NOTE = 6330;
const LASTING = new RegExp(`${QUERY.source}|\\x1b\\[\\?[\\d;]+[hl]|\\x1b\\]${NOTE};\\d+\\x07`, 'g');

const FLOOD_LENGTH = 64 * 1024;
const FLOOD_PAUSE_MS = 100;
const MAX_BACKLOG = 4 * 1024 * 1024;

/** Drops what would scroll out of the buffer before anyone could see it, except sequences with a lasting effect. */
export function skipUnseen(backlog: string, { cols, rows }: Size): string {
  const lines = SCROLLBACK + rows;
  const least = backlog.length - Math.min(2 * lines * cols, MAX_BACKLOG / 2);
  let cut = backlog.length;
  for (let count = 0; count <= lines && cut > 0 && cut > least; count++) cut = backlog.lastIndexOf('\n', cut - 1);
  cut = Math.max(cut, least);
  if (cut <= 0) return backlog;
  const lasting = backlog.slice(0, cut).match(LASTING) ?? [];
  return `${lasting.slice(-1000).join('')}\r${backlog.slice(cut)}`;
}

/** Follows the modes that the serializer leaves out: the cursor's visibility and the encodings of the mouse. */
function followModes({ parser }: Emulator): () => string {
  const sequences = new Map<string, string>();
  const subjects: Partial<Record<string, string>> = { 25: 'cursor', 1006: 'mouse', 1016: 'mouse' };
  for (const final of ['h', 'l'])
    parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
      for (const mode of modes.map(String)) if (subjects[mode]) sequences.set(subjects[mode], `\x1b[?${mode}${final}`);
      return false;
    });
  parser.registerEscHandler({ final: 'c' }, () => {
    sequences.clear();
    return false;
  });
  return () => [...sequences.values()].join('');
}

export async function loadScreen(): Promise<(size: Size, reply: (data: string) => void) => Screen> {
  const [headless, serialize, unicode] = await Promise.all([
    import('@xterm/headless'),
    import('@xterm/addon-serialize'),
    import('@xterm/addon-unicode11'),
  ]);
  return (size, reply) => {
    const emulator = new headless.default.Terminal({
      ...size,
      scrollback: SCROLLBACK,
      allowProposedApi: true,
      logLevel: 'off',
    });
    const serializer = new serialize.default.SerializeAddon();
    emulator.loadAddon(serializer);
    emulator.loadAddon(new unicode.default.Unicode11Addon());
    emulator.unicode.activeVersion = '11';
    emulator.onData(reply);
    return new Screen(emulator, serializer);
  };
}

/** What a terminal shows, kept whether or not the window is looking. It also answers programs' questions. */
export class Screen {
  readonly #emulator: Emulator;
  readonly #serializer: SerializeAddon;
  readonly #modes: () => string;
  readonly #notes = new Map<number, () => void>();
  readonly #bookmarks = new Map<string, IMarker>();
  #noteCount = 0;
  #backlog = '';
  #draining: Promise<void> | undefined;
  #viewer: Viewer | undefined;
  #joining: { viewer: Viewer; bookmark: string | undefined } | undefined;
  #onDrawn: (() => void) | undefined;

  constructor(emulator: Emulator, serializer: SerializeAddon) {
    this.#emulator = emulator;
    this.#serializer = serializer;
    this.#modes = followModes(emulator);
    emulator.parser.registerOscHandler(NOTE, (id) => {
      this.#notes.get(Number(id))?.();
      this.#notes.delete(Number(id));
      return true;
    });
  }

  write(data: string): void {
    this.#backlog += data;
    if (this.#backlog.length > MAX_BACKLOG) this.#backlog = skipUnseen(this.#backlog, this.#emulator);
    this.#draining ??= this.#drain();
  }

  /** Resolves when everything written so far is on the screen. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      this.#note(resolve);
      // A note can be lost inside a program's own unfinished escape sequence.
      setTimeout(resolve, 1000).unref();
    });
  }

  /** Remembers the current line, for `attach` to scroll to. */
  bookmark(name: string): void {
    this.#note(() => {
      const marker = this.#emulator.registerMarker(0);
      marker?.onDispose(() => this.#bookmarks.delete(name));
      if (marker) this.#bookmarks.set(name, marker);
    });
  }

  /** Gives the line that was just entered, with its prompt, once the screen has got that far. */
  readLineAbove(use: (line: string) => void): void {
    this.#note(() => {
      const buffer = this.#emulator.buffer.active;
      const end = buffer.baseY + buffer.cursorY;
      let first = end - 1;
      while (first > 0 && buffer.getLine(first)?.isWrapped) first--;
      use(this.#text(first, end).trim());
    });
  }

  attach(viewer: Viewer, bookmark?: string): void {
    this.detach();
    this.#joining = { viewer, bookmark };
    this.write('');
  }

  detach(): void {
    this.#viewer = this.#joining = undefined;
    this.drawn();
  }

  drawn(): void {
    this.#onDrawn?.();
  }

  resize({ cols, rows }: Size): void {
    this.#emulator.resize(cols, rows);
  }

  /** The visible text, as of the last `settled`. */
  visibleText(): string {
    const { baseY } = this.#emulator.buffer.active;
    return this.#text(baseY, baseY + this.#emulator.rows).trim();
  }

  cursorLine(): string {
    const { baseY, cursorY, cursorX } = this.#emulator.buffer.active;
    return this.#emulator.buffer.active.getLine(baseY + cursorY)?.translateToString(false, 0, cursorX) ?? '';
  }

  dispose(): void {
    this.detach();
    this.#backlog = '';
    void (this.#draining ?? Promise.resolve()).then(() => this.#emulator.dispose());
  }

  #text(first: number, end: number): string {
    let text = '';
    for (let index = first; index < end; index++) {
      const line = this.#emulator.buffer.active.getLine(index);
      text += (line?.isWrapped ? '' : '\n') + (line?.translateToString(true) ?? '');
    }
    return text;
  }

  #note(action: () => void): void {
    this.#notes.set(++this.#noteCount, action);
    this.write(`\x1b]${NOTE};${this.#noteCount}\x07`);
  }

  async #drain(): Promise<void> {
    await Promise.resolve();
    while (this.#backlog || this.#joining) {
      const flood = this.#backlog.length > FLOOD_LENGTH;
      const data = flood ? skipUnseen(this.#backlog, this.#emulator) : this.#backlog;
      this.#backlog = '';
      const parsed = new Promise<void>((resolve) => this.#emulator.write(data, resolve));
      const drawn = this.#viewer && new Promise<void>((resolve) => (this.#onDrawn = resolve));
      this.#viewer?.data(data);
      await Promise.all([parsed, drawn]);
      if (this.#joining) {
        const { viewer, bookmark = '' } = this.#joining;
        viewer.screen(this.#serializer.serialize() + this.#modes(), this.#bookmarks.get(bookmark)?.line);
        [this.#viewer, this.#joining] = [viewer, undefined];
      }
      // Letting a flood pile up leaves the processor to the program, and more to skip.
      if (flood) await new Promise((resolve) => setTimeout(resolve, FLOOD_PAUSE_MS));
    }
    this.#draining = undefined;
  }
}
