import { spawnSync } from 'node:child_process';
import { existsSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { usageOf } from '../shell/programs/index.ts';
import { filesReached } from './reach.ts';

const scratch = createScratch();
const { root, home, write } = scratch;
const variables = { ...scratch.variables, GIT_CONFIG_NOSYSTEM: '1' };
afterAll(scratch.remove);

function run(line: string, cwd = root) {
  const [name = '', ...args] = line.split(' ');
  return spawnSync(name === 'rg' ? rgPath : name, args, {
    cwd,
    env: variables,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  }).stdout;
}

async function reached(line: string, cwd = root, more = {}) {
  const [name = '', ...args] = line.split(' ');
  const { sweeps = [], doubt } = usageOf(name, args);
  expect(doubt).toBeUndefined();
  return (await Promise.all(sweeps.map((sweep) => filesReached({ ...sweep, cwd }, { ...variables, ...more })))).flat();
}

/** Each file's lines name it, so that a command's output tells which files it showed. */
const marked = (version: number, names: string) =>
  write(Object.fromEntries(names.split(' ').map((name) => [name, `mark<${basename(name)}>${version}\n`])));

beforeAll(() => {
  write({ '../.gitconfig': '[user]\nname=a\nemail=a@b\n', '.gitignore': 'ignored.key\n' });
  run('git init -b main');
  for (const [version, names] of ['.env src/a.ts src/b.md old.key', 'src/a.ts', '.env README', 'src/b.md'].entries()) {
    marked(version, names);
    run('git add .');
    run(`git commit -m v${version}`);
  }
  run('git tag -a -m note v1 HEAD~1');
  run('git mv old.key new.txt');
  run('git commit -m rename');
  marked(5, '.env');
  run('git stash');
  marked(6, 'src/b.md');
  run('git add .');
  marked(7, 'src/a.ts ignored.key loose.txt .envs/deep.key ../out/far.txt ../out2/far.txt');
  symlinkSync(join(home, 'out'), join(root, 'link'), 'junction');
});

describe.skipIf(process.platform === 'win32')('a sweep reaches exactly the files that the command shows', () => {
  test.each(
    `grep -r mark .; grep -r mark src; grep -r mark --include=*.ts .; grep -r --exclude=.env* --exclude-dir=src mark .;
    grep -r mark link; grep -r mark missing; rg mark; rg -uu mark; rg -L mark; rg -g *.key mark; rg -t ts mark src/;
    rg -d 1 mark; diff -rN src link; git diff; git diff --cached; git diff HEAD~3 -- src; git diff v1..HEAD~1;
    git diff missing; git show v1; git show HEAD~1 HEAD~3; git show HEAD:.env; git show --stat HEAD:src/a.ts;
    git show HEAD:.env HEAD~1; git show HEAD:src; git show --stat v1; git show :.env; git cat-file -p v1:README;
    git log -p --skip 1 -2; git log --graph -p -- src; git log -1 -p --skip=3 --format=%h; git stash show -p;
    git grep mark; git grep mark HEAD~3 -- src; git grep --untracked -e mark; git diff ../out src; git diff @{u};
    git diff --no-index src ../out`.split(/;\s+/),
  )('%s', async (line) => {
    const shown = [...run(line).matchAll(/mark<(.*?)>/g)].map(([, name]) =>
      name === 'old.key' && !/~3/.test(line) ? 'new.txt' : name,
    );
    const files = (await reached(line)).filter((file) => !file.includes('.git')).map((file) => basename(file));
    expect(new Set(files)).toEqual(new Set(shown));
  });
});

test('paths are real, and start at the top of the repository', async () => {
  expect(await reached('grep -R a .')).toContain(join(home, 'out', 'far.txt'));
  expect(await reached('grep -r a link/../out2')).toEqual(
    process.platform === 'win32' ? [] : [join(home, 'out2', 'far.txt')],
  );
  expect(await reached('git show HEAD:.env HEAD:./a.ts', join(root, 'src'))).toEqual([
    join(root, '.env'),
    join(root, 'src', 'a.ts'),
  ]);
  expect(await reached('git diff', join(root, 'src'))).toEqual([join(root, 'src', 'a.ts')]);
});

test('a filter of grep that ripgrep would read otherwise does not narrow the sweep', async () => {
  for (const filters of [
    '--exclude=a --include=*.ts',
    '--include=*.ts --include=.e?v',
    '--exclude=.env --include=.env',
  ])
    expect(await reached(`grep -r ${filters} a .`)).toContain(join(root, '.env'));
});

test('both names of a renamed file are reached', async () => {
  expect(await reached('git show')).toEqual([join(root, 'old.key'), join(root, 'new.txt')]);
});

test("ripgrep's configuration counts for ripgrep alone", async () => {
  write({ '../rg.conf': '--hidden\n--glob=!*.ts\n' });
  const configured = { RIPGREP_CONFIG_PATH: join(home, 'rg.conf') };
  expect(await reached('rg a', root, configured)).toContain(join(root, '.env'));
  expect(await reached('grep -r a src', root, configured)).toContain(join(root, 'src', 'a.ts'));
});

test('without a repository git reaches only what it compares', async () => {
  expect(await reached('git log -p', home)).toEqual([]);
  expect(await reached('git diff out out2', home)).toEqual([
    join(home, 'out', 'far.txt'),
    join(home, 'out2', 'far.txt'),
  ]);
});

test('an object that hides its path cannot be judged', async () => {
  const [blob, tree] = run('git rev-parse HEAD:.env HEAD:src').split('\n');
  run(`git tag -a -m note blob ${blob}`);
  const commands = [
    `show ${blob}`,
    'show -s blob',
    `cat-file blob ${blob}`,
    `diff ${blob}..${blob}`,
    `grep a ${tree}`,
    `show ${tree}:a.ts`,
  ];
  for (const command of commands) await expect(reached(`git ${command}`)).rejects.toThrow('which file');
});

test('addresses of remotes pass until one holds a token', async () => {
  run('git remote add a ssh://git@example.com/a.git');
  expect(await reached('git remote -v')).toEqual([]);
  run('git remote add b https://token@example.com/a.git');
  await expect(reached('git remote -v')).rejects.toThrow('token');
});

test('a sweep that runs out of time says so', async () => {
  const sweep = { kind: 'git' as const, args: ['log', '--raw'], cwd: root };
  await expect(filesReached(sweep, variables, 0)).rejects.toThrow('in time');
});

test.skipIf(process.platform === 'win32')(
  'a sweep runs nothing from the project and leaves its index alone',
  async () => {
    const program = `touch ${join(home, 'ran')}`;
    write({ '.git/info/attributes': '* filter=x diff=x', git: `#!/bin/sh\n${program}` });
    run('chmod +x git');
    for (const key of ['core.fsmonitor', 'filter.x.clean', 'diff.x.textconv', 'diff.external'])
      spawnSync('git', ['config', key, program], { cwd: root, env: variables });
    // Git compares the content of files that are newer than the index.
    const index = join(root, '.git', 'index');
    utimesSync(index, 1, 1);
    const PATH = ['.', root, scratch.variables.PATH].join(delimiter);
    for (const line of ['git diff', 'git log -p -Smark', 'git grep a'])
      expect(await reached(line, root, { PATH })).not.toEqual([]);
    expect([existsSync(join(home, 'ran')), statSync(index).mtimeMs]).toEqual([false, 1000]);
  },
);
