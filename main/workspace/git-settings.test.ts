import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { spawn } from 'node-pty';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { findGit } from './git-process.ts';
import { programsOfRepository } from './git-settings.ts';

const scratch = createScratch();
const { root, home, write } = scratch;
const variables = { ...scratch.variables, GIT_CONFIG_NOSYSTEM: '1', TERM: 'xterm' };
const [program, ran] = [join(home, 'program'), join(home, 'ran')];
afterAll(scratch.remove);

let repository = root;
const git = (line: string, cwd = repository, input = '') =>
  spawnSync('git', line.split(' '), { cwd, env: variables, input, encoding: 'utf8' }).stdout.trim();
const settings = async (folder = repository) => (await programsOfRepository(folder, variables))?.settings;

function script(path: string, rest = '') {
  write({ [path]: `#!/bin/sh\ntouch '${ran}'\n${rest}` });
  chmodSync(path, 0o755);
}

beforeAll(() => {
  script(program);
  // The user's own programs are no concern.
  const own = `[gpg]\nprogram=${program.replaceAll('\\', '/')}\n[protocol "file"]\nallow=always\n`;
  write({
    '../.gitconfig': `[user]\nname=a\nemail=a@b\n${own}`,
    'src/a': '1\n',
    b: '',
    '.gitattributes': '* diff=x filter=x',
  });
  for (const line of ['init -b main', 'add .', 'commit -m a']) git(line);
  const signed = git('cat-file commit HEAD').replace('\n\n', '\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n\n');
  git(`update-ref HEAD ${git('hash-object -t commit -w --stdin', root, signed)}`);
  write({ 'src/a': '2\n' });
});

let count = 0;
beforeEach(() => {
  repository = join(home, `copy${count++}`);
  cpSync(root, repository, { recursive: true });
  rmSync(ran, { force: true });
});

describe.skipIf(process.platform === 'win32')('what makes git run a program is reported', () => {
  test.each([
    ['core.fsmonitor', program, 'status'],
    ['diff.external', program, 'diff'],
    ['diff.x.command', program, 'diff'],
    ['diff.x.textconv', program, 'show'],
    ['filter.x.clean', program, 'diff'],
    ['filter.x.process', program, 'diff'],
    ['filter.x.smudge', program, 'cat-file --filters HEAD:b'],
    ['gpg.program', program, 'log --show-signature'],
    ['gpg.openpgp.program', program, 'log --show-signature'],
    ['log.showsignature', 'true', 'log'],
    ['format.pretty', '%G?', 'log'],
    ['pretty.mine', '%GS', 'log --pretty=mine'],
  ])('%s', async (key, value, command) => {
    expect(await settings()).toBeUndefined();
    git(`config ${key} ${value}`);
    expect(await programsOfRepository(repository, variables)).toEqual({ repository, settings: [`${key}=${value}`] });
    expect(existsSync(ran)).toBe(false);
    git(command);
    expect(existsSync(ran)).toBe(true);
  });

  test.each(['core.pager', 'pager.log'])('%s', async (key) => {
    git(`config ${key} ${program}`);
    expect(await settings()).toEqual([`${key}=${program}`]);
    await new Promise((done) => spawn('git', ['log'], { cwd: repository, env: variables }).onExit(done));
    expect(existsSync(ran)).toBe(true);
  });

  test.each(['.git/hooks', '.husky/_'])('a hook in %s', async (folder) => {
    if (folder !== '.git/hooks') git(`config core.hooksPath ${folder}`);
    script(join(repository, folder, 'pre-commit'));
    expect(await settings(join(repository, 'src'))).toBeUndefined();
    const hook = join(repository, folder, 'post-index-change');
    script(hook);
    expect(await settings(join(repository, 'src'))).toEqual([`hooks.post-index-change=${hook}`]);
    utimesSync(join(repository, 'b'), 1, 1);
    git('status');
    expect(existsSync(ran)).toBe(true);
  });

  test.each([
    ['remote.a.promisor', 'true'],
    ['remote.a.partialclonefilter', 'blob:none'],
    ['extensions.partialclone', 'a'],
  ])('%s', async (key, value) => {
    for (const setting of [`remote.a.url ${root}`, `remote.a.uploadpack ${program}`, `${key} ${value}`])
      git(`config ${setting}`);
    expect(await settings()).toEqual([`${key}=${value}`]);
    git(`cat-file -p ${'1'.repeat(40)}`);
    expect(existsSync(ran)).toBe(true);
  });

  test('merges that are shown by merging again', async () => {
    write({ [join(repository, '.git/info/attributes')]: '* merge=x' });
    for (const line of ['commit -am b', 'checkout -b side HEAD~1']) git(line);
    writeFileSync(join(repository, 'src/a'), '3\n');
    for (const line of ['commit -am c', 'merge -s ours main -m d', `config merge.x.driver ${program}`]) git(line);
    git('config log.diffMerges remerge');
    expect(await settings()).toEqual(['log.diffmerges=remerge']);
    git('show -m');
    expect(existsSync(ran)).toBe(true);
  });

  test('a repository inside that only the index names', async () => {
    expect(await settings()).toBeUndefined();
    for (const line of [`clone ${root} inner`, 'add inner', `-C inner config core.fsmonitor ${program}`]) git(line);
    expect(await settings()).toEqual([`core.fsmonitor=${program}`]);
    git('status');
    expect(existsSync(ran)).toBe(true);
  });

  test('a bare repository that appears in the tree', async () => {
    const bare = join(repository, 'src', 'bare');
    mkdirSync(bare);
    expect(await settings(bare)).toBeUndefined();
    git(`clone --bare ${root} .`, bare);
    git(`config log.showSignature true`, bare);
    expect(await programsOfRepository(bare, variables)).toEqual({
      repository: bare,
      settings: ['log.showsignature=true'],
    });
    git('log', bare);
    expect(existsSync(ran)).toBe(true);
  });
});

test('a work tree elsewhere is reported', async () => {
  write({ '../elsewhere/b': 'private\n' });
  git('config core.worktree ../../elsewhere');
  expect(await programsOfRepository(repository, variables)).toEqual({
    repository,
    settings: ['core.worktree=../../elsewhere'],
  });
  expect(git('diff')).toContain('private');
});

test('an included file counts, also one that is made later', async () => {
  git('config include.path ../included.cfg');
  expect(await settings(join(repository, 'src'))).toBeUndefined();
  writeFileSync(join(repository, 'included.cfg'), '[diff]\nexternal=a');
  expect(await settings(join(repository, 'src'))).toEqual(['diff.external=a']);
});

test("a linked work tree's own settings count", async () => {
  const linked = `${repository}-linked`;
  for (const line of [`worktree add ${linked}`, 'config extensions.worktreeConfig true']) git(line);
  expect(await settings(linked)).toBeUndefined();
  git('config --worktree diff.external a', linked);
  expect([await settings(), await settings(linked)]).toEqual([undefined, ['diff.external=a']]);
});

test('a clone with submodules, a plain folder and a missing one have nothing to report', async () => {
  for (const line of [`submodule add ${root} sub`, 'config core.fsmonitor false', 'config pager.log false']) git(line);
  expect(existsSync(join(repository, 'sub', 'b'))).toBe(true);
  for (const folder of [repository, join(repository, 'sub', 'src'), join(repository, '.git'), home, join(home, 'no')])
    expect(await settings(folder)).toBeUndefined();
});

test('a configuration that cannot be read is reported', async () => {
  writeFileSync(join(repository, '.git', 'config'), '[broken');
  expect(await settings()).toEqual([expect.stringMatching(/^unreadable=.*bad config/)]);
});

test.skipIf(process.platform === 'win32')('a repeated question starts no process', async () => {
  const recorder = join(home, 'bin', 'git');
  script(recorder, `exec '${findGit(root, variables)}' "$@"`);
  const recording = { ...variables, PATH: dirname(recorder) + delimiter + scratch.variables.PATH };
  await programsOfRepository(join(repository, 'src'), recording);
  rmSync(ran);
  write({ [join(repository, 'src', 'new')]: '', [join(repository, '.git', 'ORIG_HEAD')]: '' });
  await programsOfRepository(join(repository, 'src'), recording);
  expect(existsSync(ran)).toBe(false);
});
