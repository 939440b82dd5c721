import type { Use } from './requests.ts';

/** Tells chats that their extension waits for the user. A question that outlasts the work was not waited for. */
export class Attention {
  readonly #underWay = new Map<number | undefined, (answer: Promise<unknown>) => void>();

  async during<Value>(work: Promise<Value>, use: number, { waitFor }: Use): Promise<Value> {
    this.#underWay.set(use, (answer) => waitFor?.(Promise.race([answer, work])));
    try {
      return await work;
    } finally {
      this.#underWay.delete(use);
    }
  }

  /** A question of no known use, as during activation, may hold up any of them. */
  ask(answer: Promise<unknown>, use: number | undefined): void {
    const own = this.#underWay.get(use);
    for (const mark of own ? [own] : this.#underWay.values()) mark(answer);
  }
}
