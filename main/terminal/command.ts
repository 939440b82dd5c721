import { Output, type OutputPart } from './output.ts';
import { Transcript } from './transcript.ts';

export interface CommandEnd {
  /** Unknown in a shell without integration. */
  exitCode?: number;
  /** The shell went with it, through `exit`, `set -e` or a signal. */
  shellEnded?: true;
  /** The shell ended, or gave a new prompt, before it got to the command. */
  neverStarted?: true;
}

/** One command in a terminal, from its start to its end. */
export class Command {
  text: string;
  readonly ended: Promise<void>;
  readonly #started = performance.now();
  readonly #output: Output;
  readonly #transcript: Transcript;
  readonly #resolve: () => void;
  #lastOutput = this.#started;
  #end: (CommandEnd & { at: number }) | undefined;

  constructor(text: string, outputFile?: string) {
    this.text = text;
    this.#output = new Output(outputFile);
    this.#transcript = new Transcript((final) => this.#output.append(final));
    ({ promise: this.ended, resolve: this.#resolve } = Promise.withResolvers<void>());
  }

  get end(): CommandEnd | undefined {
    return this.#end;
  }

  get durationMs(): number {
    return Math.round((this.#end?.at ?? performance.now()) - this.#started);
  }

  /** When it last printed or was typed into, on the `performance` clock. */
  get lastActive(): number {
    return this.#lastOutput;
  }

  get fullScreen(): boolean {
    return this.#transcript.fullScreen;
  }

  /** How often it has gone back to the top of the screen. */
  get repaints(): number {
    return this.#transcript.homings;
  }

  touch(): void {
    this.#lastOutput = performance.now();
  }

  write(data: string): void {
    this.touch();
    this.#transcript.write(data);
  }

  /** `atPrompt` says that the last line is the shell's next prompt, and no part of the output. */
  finish(end: CommandEnd, atPrompt = false): void {
    if (this.#end) return;
    if (atPrompt) this.#transcript.dropCursorLine();
    this.#transcript.end();
    this.#output.close();
    this.#end = { ...end, at: performance.now() };
    this.#resolve();
  }

  output(): string {
    return this.#output.peek(this.#transcript.openText);
  }

  /** What it prints from now on is not saved. */
  releaseFile(): void {
    this.#output.releaseFile();
  }

  /** Everything, once the command has ended. */
  whole(): OutputPart {
    return this.#output.whole();
  }

  /** The output since the last `read`, for a pattern to be looked for in. */
  unread(): string {
    return this.#output.searchable(this.#transcript.openText);
  }

  /** The output since the last call. An unfinished last line comes again with its continuation. */
  read(): OutputPart {
    this.#transcript.settle();
    return this.#output.take(this.#transcript.openText);
  }
}
