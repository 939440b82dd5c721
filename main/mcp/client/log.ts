const KEPT_CHARACTERS = 200_000;
const NOTIFY_MS = 100;

/** The end of what a server has said. However fast it talks, listeners hear of it ten times a second at most. */
export class Log {
  #text = '';
  #timer: NodeJS.Timeout | undefined;
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get text(): string {
    return this.#text.slice(-KEPT_CHARACTERS);
  }

  write(text: string): void {
    this.#text += text.slice(-KEPT_CHARACTERS);
    if (this.#text.length > 2 * KEPT_CHARACTERS) this.#text = this.text;
    if (this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#onChange();
    }, NOTIFY_MS).unref();
  }

  line(text: string): void {
    this.write(`${text}\n`);
  }
}
