import { join } from 'node:path';
import { ripgrepRecords } from '../../workspace/search.ts';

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
