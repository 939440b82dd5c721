import { execFile } from 'node:child_process';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Variables } from '../processes/environment.ts';
import { contains, isBroadFolder, repositoryRoot, statOf } from './paths.ts';

export interface GitResult {
  status: number;
  output: string;
  /** In English, whatever the user's language. */
  errors: string;
}

export interface GitOptions {
  cwd: string;
  variables: Variables;
  signal: AbortSignal;
  settings?: [key: string, value: string][];
  input?: string;
}

const MAX_OUTPUT = 256 * 1024 * 1024;

const QUIET_SETTINGS: [string, string][] = [
  ['core.fsmonitor', ''],
  ['core.alternateRefsCommand', ''],
  // `git diff` would write the index, and so run a hook, in spite of GIT_OPTIONAL_LOCKS.
  ['diff.autoRefreshIndex', 'false'],
  ['log.showSignature', 'false'],
];

const QUIET_VARIABLES = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none', LC_ALL: 'C' };

/** The shell's variables over the app's, whose own settings for git and ripgrep the shell does not see. */
export function shellEnvironment(variables: Variables): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT|RIPGREP)_/i.test(name));
  return { ...Object.fromEntries(inherited), ...variables };
}

/** Without the relative ones, which could lead anywhere. */
export function foldersOnPath(variables: Variables): string[] {
  return (variables.PATH ?? variables.Path ?? '').split(delimiter).filter(isAbsolute);
}

/** Never one that the project brought along, even if PATH leads there. */
export function findGit(cwd: string, variables: Variables): string | undefined {
  const project = repositoryRoot(cwd) ?? cwd;
  const isProjects = (folder: string): boolean => contains(project, folder) && !isBroadFolder(project);
  return foldersOnPath(variables)
    .filter((folder) => !isProjects(folder))
    .map((folder) => join(folder, process.platform === 'win32' ? 'git.exe' : 'git'))
    .find((path) => statOf(path)?.isFile());
}

/** Runs git so that it takes no lock, fetches nothing and starts no monitor, pager or hook. */
export function runGit(
  args: string[],
  { cwd, variables, signal, settings = [], input }: GitOptions,
): Promise<GitResult> {
  const git = findGit(cwd, variables);
  if (!git) return Promise.reject(new Error('Git is not on the PATH.'));
  const all = [...QUIET_SETTINGS, ...settings];
  // -c ends a key at its first equals sign, and would leave the real key as it was.
  const odd = all.find(([key]) => key.includes('='));
  if (odd) return Promise.reject(new Error(`The git setting ${odd[0]} cannot be turned off.`));
  const env = { ...shellEnvironment(variables), ...QUIET_VARIABLES, GIT_CONFIG: undefined };
  const options = { cwd, env, signal, maxBuffer: MAX_OUTPUT, windowsHide: true };
  const words = ['--no-pager', ...all.flatMap(([key, value]) => ['-c', `${key}=${value}`]), ...args];

  return new Promise((resolve, reject) => {
    const child = execFile(git, words, options, (error, output, errors) => {
      const status = error ? error.code : 0;
      if (typeof status === 'number') resolve({ status, output, errors });
      else reject(error);
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}

export function gitFailure({ errors, status }: GitResult): Error {
  return new Error(`Git failed: ${errors.trim().split('\n', 1)[0] || `status ${status}`}`);
}

/** It throws unless git succeeds. */
export async function gitOutput(args: string[], options: GitOptions): Promise<string> {
  const result = await runGit(args, options);
  if (result.status !== 0) throw gitFailure(result);
  return result.output;
}

/** Those in `cwd`, as paths from it. Git enters every repository that the index names, whatever `.gitmodules` says. */
export async function submodulePaths(options: GitOptions): Promise<string[]> {
  const index = await gitOutput(['ls-files', '--stage', '-z'], options);
  return [...new Set(index.matchAll(/(?<=^|\0)160000 [^\t]*\t([^\0]*)/g).map(([, path = '']) => path))];
}
