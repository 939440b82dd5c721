import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '../processes/process-table.ts';
import { statOf } from './paths.ts';

const MAX_TEXT_BYTES = 1_000_000;

/** Empty for whatever is not a readable file, such as a pipe, which would never end. */
export function contentOf(path: string, maxBytes = Infinity): Buffer {
  const stats = statOf(path);
  return (stats?.isFile() && stats.size <= maxBytes && attempt(() => readFileSync(path))) || Buffer.alloc(0);
}

export function textOf(path: string): string {
  return contentOf(path, MAX_TEXT_BYTES).toString();
}

/** A work tree's own git folder, and the one that it shares with the repository's others, found without running git. */
export function gitFolders(top: string): { own: string; common: string } {
  const own = resolve(top, /^gitdir: (.+)/.exec(textOf(join(top, '.git')))?.[1] ?? '.git');
  return { own, common: resolve(own, textOf(join(own, 'commondir')).trim()) };
}
