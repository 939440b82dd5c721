import { Disposable, EventEmitter } from './basics.ts';

/** Many extensions register after their `activate` has returned. */
const LATE_MS = 5000;

/** What an extension has registered of one kind. */
export class Registry<Item> {
  readonly items = new Map<string, Item>();
  readonly #kind: string;
  readonly #added = new EventEmitter<string>();

  constructor(kind: string) {
    this.#kind = kind;
  }

  add(name: string, item: Item): Disposable {
    this.items.set(name, item);
    this.#added.fire(name);
    return new Disposable(() => this.items.get(name) === item && this.items.delete(name));
  }

  async find(name: string): Promise<Item> {
    if (!this.items.has(name)) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, LATE_MS);
      const listener = this.#added.event((added) => added === name && resolve());
      await promise;
      clearTimeout(timer);
      listener.dispose();
    }
    const item = this.items.get(name);
    if (!item) throw new Error(`The extension declares the ${this.#kind} ${name}, but has not registered it.`);
    return item;
  }
}
