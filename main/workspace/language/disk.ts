import { globSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { foldersOnPath } from '../git-process.ts';
import { statOf, upwards } from '../paths.ts';
import { ignoreFlags, ripgrepRecords } from '../search.ts';
import { decodedText, stampOf } from '../source-text.ts';
import type { Launch } from './launch.ts';

export const MAX_FILE_BYTES = 2 * 1024 * 1024;
const STATS_AT_ONCE = 1000;
const DEPENDENCIES = '--glob=!{.git,node_modules,.venv,venv,site-packages,__pycache__}';

async function listFiles(folder: string, args: string[], signal: AbortSignal): Promise<string[]> {
  const flags = ['--no-config', '--null', '--no-messages', '--hidden', DEPENDENCIES, ...args, '--', '.'];
  const paths: string[] = [];
  for await (const [route = ''] of ripgrepRecords(flags, /([^\0]*)\0/gy, { cwd: folder, signal }))
    paths.push(join(folder, route));
  return paths;
}

/** The project's own files under a folder: all of them, or those that hold a word. */
export function projectFiles(folder: string, word: string | undefined, signal: AbortSignal): Promise<string[]> {
  const which = word ? ['--files-with-matches', '--fixed-strings', '--word-regexp', `--regexp=${word}`] : ['--files'];
  return listFiles(folder, [...which, ...ignoreFlags(folder)], signal);
}

async function statEach<Value>(paths: readonly string[], read: (stats: Stats) => Value): Promise<Map<string, Value>> {
  const values = new Map<string, Value>();
  for (const [index, path] of paths.entries()) {
    // Synchronous calls are several times faster, but must not hold up the window.
    if (index % STATS_AT_ONCE === STATS_AT_ONCE - 1) await breathe();
    const stats = statOf(path);
    if (stats) values.set(path, read(stats));
  }
  return values;
}

export async function newestFirst(paths: readonly string[]): Promise<string[]> {
  const times = await statEach(paths, ({ mtimeMs }) => mtimeMs);
  return [...times].toSorted(([, a], [, b]) => b - a).map(([path]) => path);
}

export function matchesIn(folders: readonly string[], globs: readonly string[]): string[] {
  return [...new Set(folders)].flatMap((cwd) => globSync(globs, { cwd }).map((route) => join(cwd, route)));
}

export interface Snapshot {
  /** A stamp for each file, which changes with it. */
  files: Map<string, string>;
  /** Changes when dependencies are installed or removed. */
  installs: string;
}

/**
 * All that a server may have read. A watcher would be cheaper, but can lag behind the command that has just ended.
 * Ignored files count, since generated code is imported like any other.
 */
export async function takeSnapshot(
  { root, env, spec: { languages, projectFiles = [], installs = [], sharedInstalls = [] } }: Launch,
  opened: readonly string[],
  signal: AbortSignal,
): Promise<Snapshot> {
  const names = [...Object.keys(languages).map((extension) => `*${extension}`), ...projectFiles];
  const types = names.map((name) => `--type-add=wanted:${name}`);
  const listed = await listFiles(root, ['--files', '--no-ignore', ...types, '--type=wanted'], signal);
  const manifests = listed.filter((path) => /[\\/](package\.json|pyproject\.toml)$/.test(path));
  const installed = [
    ...matchesIn([...upwards(root), ...manifests.map(dirname)], installs),
    ...matchesIn(foldersOnPath(env).map(dirname), sharedInstalls),
  ].toSorted();
  return {
    files: await statEach([...new Set([...listed, ...opened])], stampOf),
    installs: JSON.stringify([...(await statEach(installed, stampOf))]),
  };
}

/** Undefined if the file is absent, huge or unreadable. */
export function readSource(path: string): string | undefined {
  const stats = statOf(path);
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? decodedText(path) : undefined;
}

export function linesOf(path: string): string[] {
  return readSource(path)?.split(/\r\n|\r|\n/) ?? [];
}
