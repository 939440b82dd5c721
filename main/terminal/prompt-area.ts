import { Transcript } from './transcript.ts';

/** Follows what a shell draws between two commands, so that the prompt can give way to the agent's command. */
export class PromptArea {
  #drawn = new Transcript(() => undefined);
  /** The fewest lines that a prompt has taken. More than that is someone's output, which must stay. */
  #height = Infinity;
  #lineIsOpen = false;
  #sharesFirstLine = false;

  /** A command has ended. */
  begin(): void {
    this.#drawn = new Transcript(() => undefined);
    this.#sharesFirstLine = this.#lineIsOpen;
  }

  write(text: string, atPrompt: boolean): void {
    if (atPrompt) this.#drawn.write(text);
    else this.#lineIsOpen = !text.endsWith('\n');
  }

  /** The sequence that erases the prompt and the line that was entered at it. */
  erase(): string {
    const lines = this.#drawn.openText.split('\n').length - 1;
    this.#height = Math.min(this.#height, lines);
    const own = lines === this.#height ? lines - Number(this.#sharesFirstLine) : 1;
    this.#lineIsOpen = false;
    return `\x1b[${Math.max(own, 1)}A\r\x1b[J`;
  }
}
