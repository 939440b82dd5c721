import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import type { Files } from '../../../e2e/support/scratch.ts';
import { changesIn } from '../../workspace/git-changes.ts';

/** `top` is where the repository starts, seen from the workspace. */
async function setUp(committed: Files | null, top = '.') {
  const app = await startBackend({ files: committed ?? {} });
  const { root, variables, write } = app.scratch;
  const git = (...args: string[]) =>
    spawnSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: join(root, top),
      env: variables,
    });
  const commit = () => [git('add', '-A'), git('commit', '-m', 'Work')];
  git('init', '-b', 'main');
  if (committed) commit();
  const chat = app.newChat();
  return { app, chat, root, git, commit, write, changes: (input = {}) => app.call(chat, 'get_changed_files', input) };
}

test('staged, unstaged and untracked changes come as diffs, and can be asked for by state', async () => {
  const { git, write, changes, root } = await setUp({ a: '1\n', old: 'kept\n', gone: 'x\n', '.gitignore': 'log' });
  expect(await changes()).toBe('No changes.');
  write({ a: '2\n' });
  git('add', 'a');
  git('mv', 'old', 'né w');
  write({ a: '3\n', '-': 'dash\n', 'sub/[b]': 'b\n', blob: Buffer.from([0, 1]), log: 'ignored' });
  rmSync(join(root, 'gone'));
  const staged = ['## a (staged, modified)\n@@ -1 +1 @@\n-1\n+2', '## old → né w (staged, renamed)'];
  expect((await changes()).split('\n\n')).toEqual([
    ...staged,
    '## a (unstaged, modified)\n@@ -1 +1 @@\n-2\n+3',
    '## gone (unstaged, deleted)\n@@ -1 +0,0 @@\n-x',
    '## - (untracked)\n@@ -0,0 +1 @@\n+dash',
    '## blob (untracked)\n[A binary file.]',
    '## sub/[b] (untracked)\n@@ -0,0 +1 @@\n+b',
  ]);
  expect(await changes({ sourceControlState: ['staged'] })).toBe(staged.join('\n\n'));
});

test('a secret file is named but not shown, also when renamed or in a folder that replaced a file', async () => {
  const { git, write, changes, root } = await setUp({ '.env': 'A=hush\nB=hush\nC=hush\n', conf: 'plain\n' });
  git('mv', '.env', 'notes');
  rmSync(join(root, 'conf'));
  write({ notes: 'A=hush\nB=hush\nC=hush\nD\n', 'conf/id_rsa': 'hush\n' });
  git('add', '-A');
  write({ '.npmrc': 'hush\n' });
  const told = await changes();
  for (const part of ['.env → notes', 'conf/id_rsa', '.npmrc', '-plain']) expect(told).toContain(part);
  expect(told).not.toContain('hush');
});

test('a conflict shows both sides', async () => {
  const { git, write, commit, changes } = await setUp({ a: 'base\n' });
  git('branch', 'other');
  for (const branch of ['other', 'main']) {
    git('checkout', branch);
    write({ a: `${branch}\n` });
    commit();
  }
  git('merge', 'other');
  expect(await changes({ sourceControlState: ['merge-conflicts'] })).toMatch(
    /^## a \(conflict, both modified\)\n@@@[^]*\+main\n.*=======\n\+ other/,
  );
});

test('before the first commit, a workspace below the top shows only its own files, and the rest asks', async () => {
  const { app, chat, git, write, changes } = await setUp(null, '..');
  write({ a: 'in\n', '../outside': 'out\n' });
  git('add', '-A');
  expect(await changes()).toBe(
    `## a (staged, added)\n@@ -0,0 +1 @@\n+in\n\n[The repository is ${app.scratch.home}. Only the workspace was looked at.]`,
  );
  expect(await app.asks(chat, 'get_changed_files', { repositoryPath: '..' })).toBe(true);
});

test('without a repository, or without git, it says which', async () => {
  const app = await startBackend();
  expect(await app.call(app.newChat(), 'get_changed_files', {})).toContain('not in a git work tree');
  await expect(changesIn(app.scratch.root, { PATH: '' }, new AbortController().signal)).rejects.toThrow('PATH');
});

test('the result is bounded, and names what it left out', async () => {
  const { write, changes } = await setUp(null);
  write(Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`f${1000 + at}`, 'a long line\n'.repeat(1500)])));
  const told = await changes();
  expect(told.length).toBeLessThan(51_000);
  expect(told).toMatch(/more lines of this diff left out[^]*diffs of 596 more changes.*\n## f1004 [^]*\[And \d+ more/);
});

test('the repository’s settings start no program, and nothing in .git is written', async () => {
  const { app, git, write, changes, root } = await setUp({ a: '1\n', b: '1\n', '.gitattributes': '* filter=x diff=x' });
  const mark = join(app.scratch.base, 'ran').replaceAll('\\', '/');
  const hook = join(root, '.git/hooks/post-index-change').replaceAll('\\', '/');
  write({ [hook]: `#!/bin/sh\ntouch '${mark}'\n`, a: '2\n', c: 'new\n' });
  chmodSync(hook, 0o755);
  for (const key of ['core.fsmonitor', 'diff.external', 'diff.x.textconv', 'diff.x.command', 'filter.x.clean'])
    git('config', key, hook);
  git('config', 'filter.x.required', 'true');
  // Git would like to note this new time in the index.
  utimesSync(join(root, 'b'), 1, 1);
  const stored = () =>
    readdirSync(join(root, '.git'), { recursive: true, encoding: 'utf8' })
      .map((name) => join(root, '.git', name))
      .map((path) => [path, statSync(path).isFile() && readFileSync(path, 'hex')]);
  const before = stored();
  expect(await changes()).toBe(
    '## a (unstaged, modified)\n@@ -1 +1 @@\n-1\n+2\n\n## c (untracked)\n@@ -0,0 +1 @@\n+new',
  );
  expect([existsSync(mark), stored()]).toEqual([false, before]);
  git('diff');
  expect(existsSync(mark)).toBe(true);
});

test('an untracked link to a folder is named, and nothing in that folder is read', async () => {
  const { write, changes, root } = await setUp({ a: '' });
  write({ '../private/null': 'private words\n' });
  symlinkSync('../private', join(root, 'link'));
  expect(await changes()).toMatch(/^## link \(untracked\)\n\[A link to \.\..private\.\]$/);
});

test('“No changes” owns up to the submodules that were not looked into', async () => {
  const { git, commit, write, changes } = await setUp({ '.gitmodules': '' });
  write({ 'lib/a': '1\n' });
  git('init', 'lib');
  git('-C', 'lib', 'add', 'a');
  git('-C', 'lib', 'commit', '-m', 'Work');
  commit();
  write({ 'lib/a': '2\n' });
  expect(await changes()).toBe('No changes.\n\n[Submodules were not looked into. Give one as repositoryPath: lib]');
  expect(await changes({ repositoryPath: 'lib' })).toContain('-1\n+2');
});
