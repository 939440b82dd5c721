import { existsSync } from 'node:fs';
import { lstat, readlink } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import type { Variables } from '../processes/environment.ts';
import { findGit, gitFailure, type GitOptions, gitOutput, runGit, submodulePaths } from './git-process.ts';
import { repositoryAround, withoutFilters } from './git-settings.ts';
import { contains, pathWithin } from './paths.ts';
import { describeSize } from './text-file.ts';

const STATES = ['conflict', 'staged', 'unstaged', 'untracked'] as const;

export interface Change {
  state: (typeof STATES)[number];
  /** Such as "modified" or "deleted by us". */
  kind?: string;
  path: string;
  /** Of a rename or copy. */
  from?: string;
}

export interface Changes {
  top: string;
  changes: Change[];
  /** Those that are checked out. What has changed inside them is not among the changes. */
  submodules: string[];
  /** The hunks of one change, or what git says in their place. */
  diffOf: (change: Change) => Promise<string>;
}

const MAX_DIFFED_BYTES = 8 * 1024 * 1024;

const KINDS: Partial<Record<string, string>> = {
  M: 'modified',
  T: 'type changed',
  A: 'added',
  D: 'deleted',
  R: 'renamed',
  C: 'copied',
};

const CONFLICTS: Partial<Record<string, string>> = {
  UU: 'both modified',
  AA: 'both added',
  DD: 'both deleted',
  AU: 'added by us',
  UA: 'added by them',
  DU: 'deleted by us',
  UD: 'deleted by them',
};

/** Looking inside a submodule would start another git there, with that submodule's own settings. */
const COMMON = ['--find-renames', '--ignore-submodules=dirty'];
const DIFF = ['diff', ...COMMON, '--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', '--unified=3'];
const NAMES_ONLY = /^(diff --|index |--- |\+\+\+ |(rename|copy) |similarity |(new|deleted) file mode 100644)/;

function parseStatus(output: string, top: string): Change[] {
  const changes: Change[] = [];
  const records = output.split('\0').slice(0, -1).values();
  for (const record of records) {
    const [code, path] = [record.slice(0, 2), resolve(top, record.slice(3))];
    const from = /[RC]/.test(code) ? resolve(top, records.next().value ?? '') : undefined;
    if (code === '??') changes.push({ state: 'untracked', path });
    else if (CONFLICTS[code]) changes.push({ state: 'conflict', kind: CONFLICTS[code], path });
    else
      for (const [index, state] of (['staged', 'unstaged'] as const).entries()) {
        const letter = code.charAt(index);
        if (letter !== ' ') changes.push({ state, kind: KINDS[letter], path, ...(/[RC]/.test(letter) && { from }) });
      }
  }
  return STATES.flatMap((state) => changes.filter((change) => change.state === state));
}

function withoutNames(diff: string): string {
  const start = diff.search(/^@@/m);
  const head = (start < 0 ? diff : diff.slice(0, start)).split('\n').filter((line) => line && !NAMES_ONLY.test(line));
  const notes = head.map((line) => (line.startsWith('Binary files ') ? '[A binary file.]' : line));
  return [...notes, ...(start < 0 ? [] : [diff.slice(start).replace(/\n$/, '')])].join('\n');
}

async function diffOf({ state, path, from }: Change, all: readonly Change[], git: GitOptions): Promise<string> {
  const stats = await lstat(path).catch(() => undefined);
  if (stats && stats.size > MAX_DIFFED_BYTES) return `[A file of ${describeSize(stats.size)}, too large to compare.]`;
  if (state === 'untracked' && stats?.isDirectory()) return '[A repository of its own.]';
  // Git would follow a link to a folder, and compare a file in there.
  if (state === 'untracked' && stats?.isSymbolicLink()) return `[A link to ${await readlink(path)}.]`;
  const nameOf = (file: string): string => pathWithin(git.cwd, file) ?? file;
  // Where a folder has taken a file's place, the name would also stand for all in it, secret files included.
  const pathspecs = [from ?? [], path].flat().flatMap((file) => {
    const isFolderToo = all.some((other) => other.path.startsWith(file + sep));
    return [`:(literal)${nameOf(file)}`, ...(isFolderToo ? [`:(exclude,literal)${nameOf(file)}/`] : [])];
  });
  const operands =
    state === 'untracked'
      ? // Git knows this name on Windows too. Without `./`, a file called `-` would be the standard input.
        ['--no-index', '--', '/dev/null', `./${nameOf(path)}`]
      : [...(state === 'staged' ? ['--cached'] : []), '--', ...pathspecs];
  const result = await runGit([...DIFF, ...operands], git);
  // One file that cannot be read is no reason to hide the others.
  return result.status === 0 || result.output ? withoutNames(result.output) : `[${gitFailure(result).message}]`;
}

async function submodulesIn(git: GitOptions, top: string): Promise<string[]> {
  if (!existsSync(join(top, '.gitmodules'))) return [];
  const paths = (await submodulePaths(git)).map((path) => resolve(git.cwd, path));
  return paths.filter((path) => existsSync(join(path, '.git')));
}

/**
 * The uncommitted changes in a folder, given by its real path, or undefined if it is in no work tree. It starts no
 * program that a git setting names, and writes nothing.
 */
export async function changesIn(
  folder: string,
  variables: Variables,
  signal: AbortSignal,
): Promise<Changes | undefined> {
  if (!findGit(folder, variables)) throw new Error('Git is not on the PATH, so changes cannot be listed.');
  const repository = await repositoryAround(folder, variables);
  if (!repository || !contains(repository.top, folder)) return undefined;
  const { top } = repository;
  const git: GitOptions = { cwd: top, variables, signal, settings: withoutFilters(repository) };
  const status = ['status', '--porcelain=v1', '-z', '--untracked-files=all', ...COMMON, '--', '.'];
  const changes = parseStatus(await gitOutput(status, { ...git, cwd: folder }), top);
  const submodules = await submodulesIn({ ...git, cwd: folder }, top);
  return { top, changes, submodules, diffOf: (change) => diffOf(change, changes, git) };
}
