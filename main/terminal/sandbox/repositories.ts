import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { Variables } from '../../processes/environment.ts';
import { attempt } from '../../processes/process-table.ts';
import { runGit } from '../../workspace/git-process.ts';
import { contains } from '../../workspace/paths.ts';
import { ripgrepRecords } from '../../workspace/search.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';

const LIMIT_MS = 10_000;
const ARGS = '--no-config --no-messages --files --null --hidden --no-ignore-dot -g .git -g HEAD'.split(' ');

const record = z.object({ version: z.literal(1), paths: z.array(z.string()) });

const has = (folder: string, name: string): boolean => attempt(() => lstatSync(join(folder, name))) !== undefined;

/** Git takes such a folder for a repository, whatever its name. */
const isGitFolder = (folder: string): boolean =>
  has(folder, 'HEAD') && (has(folder, 'objects') || has(folder, 'commondir'));

/** The repositories and hooks that were there before any contained code ran, or that the user has vouched for since. */
export class KnownRepositories {
  /** Undefined before the workspace's first sandbox. */
  paths: ReadonlySet<string> | undefined;
  readonly #file: string;

  constructor(folder: string) {
    this.#file = join(folder, 'repositories.json');
    const text = attempt(() => readFileSync(this.#file, 'utf8'));
    // A record that cannot be understood vouches for nothing.
    if (text !== undefined) this.paths = new Set(attempt(() => record.parse(JSON.parse(text)).paths));
  }

  keep(paths: ReadonlySet<string>): void {
    mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
    writeFileSync(this.#file, JSON.stringify({ version: 1, paths: [...paths] } satisfies z.infer<typeof record>));
    this.paths = paths;
  }
}

/** Whatever git could take for the repository of a folder, up to the workspace's root. */
export function repositoriesAbove(folder: string, root: string): string[] {
  if (!contains(root, folder)) return [];
  return [
    ...(has(folder, '.git') ? [join(folder, '.git')] : []),
    ...(isGitFolder(folder) ? [folder] : []),
    ...repositoriesAbove(dirname(folder), root),
  ];
}

/** Each repository in a workspace: those that are guarded, and any other, also a bare one, that git does not ignore. */
export async function findRepositories(root: string, guarded: Iterable<string>): Promise<Set<string>> {
  const found = new Set([...guarded].filter((path) => path.endsWith('/.git')));
  const options = { cwd: root, signal: AbortSignal.timeout(LIMIT_MS) };
  for await (const [route = ''] of ripgrepRecords(ARGS, /([^\0]*)\0/gy, options)) {
    // What lies in a `.git` counts as that.
    const path = join(root, /^(.*?\/)??\.git(?=\/|$)/s.exec(route)?.[0] ?? dirname(route));
    if (basename(path) === '.git' || isGitFolder(path)) found.add(path);
  }
  return found;
}

/**
 * One of these secret files that git tracks, or of all if none are given. In the sandbox it is a device, which
 * `git status` takes for a change and `git diff` fails on.
 */
export async function trackedSecret(root: string, variables: Variables, among?: string[]): Promise<string | undefined> {
  if (among?.length === 0) return undefined;
  const args = ['--literal-pathspecs', 'ls-files', '-z', '--', ...(among ?? [])];
  const listed = await runGit(args, { cwd: root, variables, signal: AbortSignal.timeout(LIMIT_MS) }).catch(
    () => undefined,
  );
  return listed?.output.split('\0').find((route) => route && (among || isSecretFile(join(root, route))));
}
