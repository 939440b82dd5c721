import { unwatchFile, watchFile } from 'node:fs';

const POLL_MS = 500;
/** A server's log changes with each line that it prints. */
const GATHER_MS = 50;

/** Polls, because the files and their folders may not exist yet. Returns the way to stop. */
export function pollFiles(files: readonly string[], onChange: () => void): () => void {
  for (const file of files) watchFile(file, { interval: POLL_MS, persistent: false }, onChange);
  return () => files.forEach((file) => unwatchFile(file, onChange));
}

/** Updates a view once for each burst of changes, to its files or to anything else. */
export class Follower {
  readonly #update: () => void;
  readonly #stops = new Map<string, () => void>();
  #timer: NodeJS.Timeout | undefined;

  constructor(update: () => void) {
    this.#update = update;
  }

  readonly changed = (): void => {
    this.#timer ??= setTimeout(() => {
      // What an update itself changes, it also shows.
      try {
        this.#update();
      } finally {
        this.#timer = undefined;
      }
    }, GATHER_MS);
  };

  add(files: readonly string[]): void {
    for (const file of files) if (!this.#stops.has(file)) this.#stops.set(file, pollFiles([file], this.changed));
  }

  stop(): void {
    clearTimeout(this.#timer);
    for (const stop of this.#stops.values()) stop();
  }
}
