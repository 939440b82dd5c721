import { hash } from 'node:crypto';
import type { CallStatus, CallSummary } from '../../../preload/contract/chat.ts';
import type { ToolCall } from '../../../preload/contract/models.ts';

export const WARN_AT = 3;
export const STOP_AT = 5;

/** Counts, within a turn, the replies in which one call has failed with no progress in between. */
export class Repeats {
  readonly #failures = new Map<string, number>();
  readonly #succeeded = new Set<string>();
  readonly #counted = new Set<string>();
  #worst: { name: string; times: number } | undefined;

  /** The call of the last reply that has failed most often. It is told once. */
  take(): { name: string; times: number } | undefined {
    const worst = this.#worst;
    this.#worst = undefined;
    this.#counted.clear();
    return worst;
  }

  add({ name, input }: ToolCall, status: CallStatus, { exitCode }: CallSummary): void {
    const key = hash('sha256', `${name} ${input}`);
    if (status === 'error' || (status === 'ok' && exitCode)) {
      const times = (this.#failures.get(key) ?? 0) + Number(!this.#counted.has(key));
      this.#failures.set(key, times);
      this.#counted.add(key);
      if (times > (this.#worst?.times ?? 0)) this.#worst = { name, times };
    } else if (status === 'ok' && (exitCode === 0 || !this.#succeeded.has(key))) {
      // Reading the same file again is no progress, but a command may be, if only by waiting.
      this.#succeeded.add(key);
      this.#failures.clear();
      this.#worst = undefined;
    }
  }
}
