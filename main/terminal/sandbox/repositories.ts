import { join } from 'node:path';
import { runGit, type Variables } from '../../workspace/git-process.ts';
import { ripgrepRecords } from '../../workspace/search.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';

const LIMIT_MS = 10_000;
const ARGS = '--no-config --no-messages --files --null --hidden --no-ignore-dot -g .git -g **/.git/HEAD'.split(' ');

/** Each `.git` in a workspace: those that are guarded, and any other that `git add` would come across. */
export async function findRepositories(root: string, guarded: Iterable<string>): Promise<Set<string>> {
  const found = new Set([...guarded].filter((path) => path.endsWith('/.git')));
  const options = { cwd: root, signal: AbortSignal.timeout(LIMIT_MS) };
  for await (const [route = ''] of ripgrepRecords(ARGS, /([^\0]*)\0/gy, options))
    found.add(join(root, route.replace(/\/HEAD$/, '')));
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
