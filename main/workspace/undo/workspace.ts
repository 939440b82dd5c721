import { CLOCK_LAG_MS } from './attribution.ts';
import { Lookout } from './lookout.ts';
import { type Checkpoint, loadCheckpoint, scan, type Scanned } from './scan.ts';
import { isOmitted } from './state.ts';
import type { UndoStore } from './store.ts';
import { Refusal } from './walk.ts';

const IDLE_PER_SCAN = 10;
const MAX_FRESH_MS = 5000;

/** A workspace's checkpoint, and how far it can be relied on. */
export class Workspace {
  /** The records that have written since the last scan. */
  readonly writers = new Set<number>();
  /** Why the last scan found that it can have no checkpoint. */
  refusal: string | undefined;
  /** The last scan looked only at what had stirred. */
  skimmed = false;
  readonly #store: UndoStore;
  readonly #root: string;
  readonly #lookout: Lookout;
  #loaded: Checkpoint | undefined;
  #hold = false;
  /** When the last scan began, if that is known. */
  #scanned = 0;
  #freshUntil = 0;

  constructor(store: UndoStore, root: string, userData: string) {
    this.#store = store;
    this.#root = root;
    const isHeld = (path: string): boolean => this.#hold && this.covers(path);
    this.#lookout = new Lookout(root, { limits: store.limits, without: userData, isHeld });
  }

  /** Another scan before a command would cost too great a share of the time. */
  get isFresh(): boolean {
    return !this.#lookout.isWatching && Date.now() < this.#freshUntil;
  }

  covers(path: string): boolean {
    const entry = this.#checkpoint.get(path);
    return entry !== undefined && !isOmitted(entry.state);
  }

  /** What has changed. With `hold`, what was covered stays so, whatever has been written to a `.gitignore` since. */
  scan({ whole, hold }: { whole: boolean; hold: boolean }): Scanned[] {
    const times = { started: Date.now(), since: this.#scanned - CLOCK_LAG_MS };
    this.#hold = hold;
    try {
      const look = this.#lookout.look(whole);
      const deltas = scan(this.#store, this.#root, this.#checkpoint, look, times);
      [this.refusal, this.skimmed, this.#scanned] = [undefined, look.only !== undefined, times.started];
      this.#freshUntil = Date.now() + Math.min((Date.now() - times.started) * IDLE_PER_SCAN, MAX_FRESH_MS);
      this.writers.clear();
      return deltas;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusal = error.message;
      return [];
    }
  }

  /** To be called when the stored checkpoint may differ from the one in memory. */
  unload(): void {
    this.#lookout.rest();
    [this.#loaded, this.refusal, this.#freshUntil] = [undefined, undefined, 0];
  }

  get #checkpoint(): Checkpoint {
    return (this.#loaded ??= loadCheckpoint(this.#store, this.#root));
  }
}
