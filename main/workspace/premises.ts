import { fileVersion } from '../settings/file-version.ts';
import { statOf } from './paths.ts';

function stateOf(path: string, content: boolean): string {
  const stats = content ? undefined : statOf(path);
  return stats?.isDirectory() ? `${stats.ino}` : fileVersion(path);
}

/** The files that an answer rests on. Each is to be added before it is read. */
export class Premises {
  readonly #seen: { path: string; content: boolean; state: string }[] = [];

  /** Without `content`, a folder counts as the same whatever comes and goes in it. Gives whether the path exists. */
  add(path: string, content = true): boolean {
    this.#seen.push({ path, content, state: stateOf(path, content) });
    return statOf(path) !== undefined;
  }

  hold(): boolean {
    return this.#seen.every(({ path, content, state }) => stateOf(path, content) === state);
  }
}
