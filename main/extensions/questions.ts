import { randomUUID } from 'node:crypto';
import type { ExtensionQuestion, ExtensionReply, ExtensionsView } from '../../preload/contract/extensions.ts';

const NOTE_MS = 10_000;
/** For one extension. Past it, its oldest question counts as closed. */
const MAX_OPEN = 3;

type Shown = ExtensionsView['questions'][number];

export const informs = ({ input, choices }: ExtensionQuestion): boolean => !input && !choices;

/** Extensions are not held to their types, and the window must get text. */
export function fitToShow(question: ExtensionQuestion, hide: (text: string) => string): ExtensionQuestion {
  const shown = (value: unknown): string =>
    hide(typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? ''));
  const { title, detail, input, choices } = question;
  return {
    ...question,
    title: shown(title),
    detail: shown(detail),
    input: input && { ...input, placeholder: shown(input.placeholder) },
    choices: choices?.map(({ label, description, picked }) => ({
      label: shown(label),
      description: shown(description),
      picked,
    })),
  };
}

/** What extensions say and ask. They do so from commands and timers too, so it belongs to no chat. */
export class Questions {
  readonly #open = new Map<string, { shown: Shown; settle: (reply: ExtensionReply) => void }>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get list(): Shown[] {
    return [...this.#open.values()].map(({ shown }) => shown);
  }

  /** What only informs is not waited for. */
  async ask(from: string, question: ExtensionQuestion, signal: AbortSignal): Promise<ExtensionReply> {
    if (signal.aborted) return null;
    const id = randomUUID();
    const alike = this.list.filter((other) => other.from === from && informs(other) === informs(question));
    for (const old of alike.slice(0, 1 - MAX_OPEN)) this.reply(old.id, null);

    const { promise, resolve } = Promise.withResolvers<ExtensionReply>();
    const close = (): void => this.reply(id, null);
    this.#open.set(id, { shown: { ...question, id, from }, settle: resolve });
    this.#onChange();
    if (informs(question)) {
      if (!question.severity) setTimeout(close, NOTE_MS).unref();
      return null;
    }
    signal.addEventListener('abort', close);
    return promise.finally(() => signal.removeEventListener('abort', close));
  }

  reply(id: string, reply: ExtensionReply): void {
    this.#open.get(id)?.settle(reply);
    if (this.#open.delete(id)) this.#onChange();
  }
}
