import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from './scratch.ts';

/** Every path below a folder with its kind, mode and bytes. */
export function treeOf(root: string, below = ''): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const name of readdirSync(join(root, below))) {
    const path = join(root, below, name);
    const stats = lstatSync(path);
    const content = stats.isSymbolicLink() ? readlinkSync(path) : stats.isFile() ? readFileSync(path, 'hex') : '';
    tree[below + name] = `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) Object.assign(tree, treeOf(root, `${below}${name}/`));
  }
  return tree;
}

export function git({ root, variables }: Scratch, ...args: string[]) {
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...author, ...args], { cwd: root, env: variables, encoding: 'utf8', stdio: 'pipe' });
}
