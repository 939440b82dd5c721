import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from './scratch.ts';

export function readLines<Line = { command: string; kind: string }>(file: string): Line[] {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line) as Line);
}

export function git(scratch: Scratch, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  execFileSync('git', [...identity, ...args], { cwd: scratch.root, env: scratch.variables, stdio: 'ignore' });
}

/** The workspace that the lists of commands assume: a repository with secret files and a link that leads out. */
export function furnish(scratch: Scratch) {
  scratch.write({
    'README.md': '# Project\n',
    'notes.txt': 'a\n',
    'package.json': '{ "scripts": { "test": "node test.js", "build": "node build.js" } }\n',
    'setup.sh': '',
    'src/a.ts': '',
    'src/b.ts': '',
    '.gitignore': '.env*\n*.key\n',
    '.env': 'A=1\n',
    '.env.local': 'A=2\n',
    'server.key': 'key\n',
    '../outside/private.txt': 'private\n',
  });
  symlinkSync(join(scratch.home, 'outside'), join(scratch.root, 'link-out'), 'junction');
  git(scratch, 'init', '--initial-branch=main');
  git(scratch, 'add', 'README.md', 'notes.txt', 'package.json', 'src', '.gitignore');
  git(scratch, 'commit', '-m', 'Start');
}
