import { stripVTControlCharacters } from 'node:util';
import { Transcript } from './transcript.ts';

/** Follows what a shell draws between two commands, so that the prompt can give way to the agent's command. */
export class PromptArea {
  #drawn = new Transcript(() => undefined);
  /** The fewest lines that a prompt has taken. More than that is someone's output, which must stay. */
  #height = Infinity;
  #prompts = 1;
  #cancelled = false;
  #lineIsOpen = false;
  #sharesFirstLine = false;

  /** The shell is about to draw a prompt. It may say so more than once. */
  next(afterCommand: boolean): void {
    if (afterCommand) {
      this.#drawn = new Transcript(() => undefined);
      this.#sharesFirstLine = this.#lineIsOpen;
      this.#prompts = 1;
    } else if (this.#cancelled) {
      this.#prompts++;
    }
    this.#cancelled = false;
  }

  /** Belay has cancelled a prompt at which the user typed nothing, so that one can go too. */
  cancel(): void {
    this.#cancelled = true;
  }

  write(text: string, atPrompt: boolean): void {
    if (atPrompt) return this.#drawn.write(text);
    const last = stripVTControlCharacters(text.slice(-200)).at(-1);
    if (last) this.#lineIsOpen = last !== '\n';
  }

  /** The sequence that erases the prompt and the line that was entered at it. */
  erase(): string {
    const lines = this.#drawn.openText.split('\n').length - 1;
    if (lines > 0 && this.#prompts === 1) this.#height = Math.min(this.#height, lines);
    const own = lines === this.#height * this.#prompts ? lines - Number(this.#sharesFirstLine) : 1;
    this.#lineIsOpen = false;
    return `\x1b[${Math.max(own, 1)}A\r\x1b[J`;
  }
}
