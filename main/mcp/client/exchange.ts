import { AsyncLocalStorage } from 'node:async_hooks';
import type { ExternalRun } from '../../tools/external.ts';
import { duration } from './limits.ts';

const current = new AsyncLocalStorage<Exchange | undefined>();

/** One request, from its sending to its answer, with the clock that tells a hang. */
export class Exchange {
  readonly run: ExternalRun | undefined;
  isOver = false;
  readonly #controller = new AbortController();
  readonly #timers: NodeJS.Timeout[];
  readonly #stop = (): void => this.fail(this.run?.signal.reason);
  #questions = 0;

  /** The SDK does not tell which request a `fetch` or a stream belongs to, but it keeps the async context. */
  static get current(): Exchange | undefined {
    return current.getStore();
  }

  /** What `work` sets up, such as a process's pipes, belongs to no request, whoever caused it. */
  static outside<T>(work: () => T): T {
    return current.run(undefined, work);
  }

  constructor(silenceMs: number, whyLate: () => string, call?: { run: ExternalRun; quietMs: number }) {
    this.run = call?.run;
    const after = (ms: number, act: () => void): NodeJS.Timeout => setTimeout(() => this.#questions > 0 || act(), ms);
    this.#timers = [after(silenceMs, () => this.fail(new Error(whyLate())))];
    if (!call) return;
    const message = `The server has been silent for more than ${duration(call.quietMs)}`;
    this.#timers.push(after(call.quietMs, () => call.run.onStatus({ message })));
    // A signal of its own, since the SDK never removes its listener and would cancel calls that ended long ago.
    call.run.signal.addEventListener('abort', this.#stop);
    if (call.run.signal.aborted) this.#stop();
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  within<T>(work: () => T): T {
    return current.run(this, work);
  }

  heard(): void {
    if (!this.isOver) for (const timer of this.#timers) timer.refresh();
  }

  /** Holds the clock while the user is asked, until the returned function is called. */
  hold(): () => void {
    this.#questions++;
    return () => {
      this.#questions--;
      this.heard();
    };
  }

  fail(error: unknown): void {
    if (this.isOver) return;
    this.end();
    this.#controller.abort(error);
  }

  end(): void {
    this.isOver = true;
    for (const timer of this.#timers) clearTimeout(timer);
    this.run?.signal.removeEventListener('abort', this.#stop);
  }
}
