import { lstatSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { Omission } from '../../../preload/contract/changes.ts';
import { codeOf, identityOf } from '../paths.ts';

/** What is at a path, as text, so that it can be compared and stored as it is. */
export type State =
  | 'none'
  | `file ${string} ${string}`
  | `folder ${string}`
  | `link ${string}`
  | `omitted ${Omission} ${string}`;

export interface Keeper {
  maxBytes: number;
  /** Stores content and returns its hash. */
  keep: (content: Buffer) => string;
}

/** The coarsest file systems count in steps of two seconds, so a file this fresh can change and keep its times. */
export const TICK_MS = 2500;

export const kindOf = (state: State): 'none' | 'file' | 'folder' | 'link' | 'omitted' =>
  state.split(' ', 1)[0] as ReturnType<typeof kindOf>;
export const isOmitted = (state: State): boolean => state.startsWith('omitted');
export const isFolder = (state: State): boolean => state.startsWith('folder');
export const omissionOf = (state: State): Omission => state.split(' ')[1] as Omission;
export const modeOf = (state: State): number => Number.parseInt(state.split(' ')[1] ?? '', 8);
export const hashOf = (state: State): string => state.split(' ')[2] ?? '';
export const targetOf = (state: State): string => state.slice('link '.length);

/** It still tells when the thing changes, so that the user can be told. */
export function omitted(why: Omission, stats?: Stats): State {
  if (!stats) return `omitted ${why} `;
  // Editors touch a repository all the time, so only its coming and going is news.
  return `omitted ${why} ${identityOf(stats)} ${why === 'git' ? '' : stats.ctimeMs}`;
}

export function stateOf(path: string, stats: Stats, { maxBytes, keep }: Keeper): State {
  const mode = (stats.mode & 0o7777).toString(8).padStart(4, '0');
  if (stats.isDirectory()) return `folder ${mode}`;
  if (stats.size > maxBytes && stats.isFile()) return omitted('large', stats);
  let content: Buffer;
  try {
    if (stats.isSymbolicLink()) return `link ${readlinkSync(path)}`;
    // Opening a pipe would wait for ever.
    if (!stats.isFile()) return omitted('unreadable', stats);
    content = readFileSync(path);
  } catch {
    return omitted('unreadable', stats);
  }
  return `file ${mode} ${keep(content)}`;
}

/** Whether a path exists under this very spelling, with no link on the way. */
export function isDirect(path: string): boolean {
  try {
    return realpathSync.native(path) === path;
  } catch {
    return false;
  }
}

/** What lies behind a link, or under another case of the name, is not at this path. */
export function readState(path: string, keeper: Keeper): State {
  if (!isDirect(dirname(path))) return 'none';
  let stats: Stats;
  try {
    stats = lstatSync(path);
  } catch (error) {
    return /^(ENOENT|ENOTDIR)$/.test(codeOf(error)) ? 'none' : omitted('unreadable');
  }
  return stats.isSymbolicLink() || isDirect(path) ? stateOf(path, stats, keeper) : 'none';
}
