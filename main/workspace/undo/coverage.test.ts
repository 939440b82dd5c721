import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { relative, sep } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { git } from '../../../e2e/support/trees.ts';
import { startEngine } from '../../../e2e/support/undo.ts';
import { Engine } from './engine.ts';
import { LIMITS } from './limits.ts';
import { walk } from './walk.ts';

const options = { limits: LIMITS, without: '', isHeld: () => false };

test.for([
  ['2', 'sha1', ''],
  ['4', 'sha1', ''],
  ['4', 'sha256', 'sub'],
])('it covers what git lists, with index version %s and %s, from "%s"', ([version, format, folder]) => {
  const names = ['a.log', 'kept.log', 'forced.log', 'build/x', 'build/forced', 'private', 'n'.repeat(200), 'z.log'];
  const { scratch, write, at } = startEngine({
    ...Object.fromEntries(['', 'sub/', 'sub/deep/'].flatMap((prefix) => names.map((name) => [prefix + name, '']))),
    '.gitignore': '*.log\n!kept.log\nbuild/\n',
    'sub/deep/.gitignore': '!build/\n!a.log\n/kept.log\n',
  });
  git(scratch, 'init', `--object-format=${format}`);
  write({ '.git/info/exclude': 'private\n' });
  git(scratch, 'add', '-f', 'forced.log', 'sub/build/forced', `sub/${'n'.repeat(200)}`, 'sub/z.log');
  git(scratch, 'add', '-fN', 'sub/forced.log');
  git(scratch, 'update-index', '--index-version', version);
  const listed = git(scratch, '-C', at(folder), 'ls-files', '-co', '--exclude-standard').trim().split('\n');
  const covered = walk(at(folder), options).filter(({ stats, omission }) => stats?.isFile() && !omission);
  const routes = covered.map(({ path }) => relative(at(folder), path).replaceAll(sep, '/'));
  expect(routes.toSorted()).toEqual(listed.toSorted());
});

test('a turn that edits .gitignore loses neither the files that it hides nor those that it shows', async () => {
  const { command, write, undo, tree, last } = startEngine({ '.gitignore': 'x\n', 'x/a': 'kept', 'y/b': 'old' });
  const before = tree();
  command(() => write({ '.gitignore': 'y\n', 'y/b': 'new' }));
  expect((await last()).files.map(({ path }) => path)).toEqual(['.gitignore', 'y/b']);
  undo();
  expect(tree()).toEqual(before);
});

test('an ignored folder that was moved into view is not deleted as new', () => {
  const { command, undo, read, at } = startEngine({ '.gitignore': 'x\n', 'x/a': 'kept' });
  command(() => fs.renameSync(at('x'), at('y')));
  undo();
  expect(read('y/a')).toBe('kept');
});

test('ignored and outside files are covered when a call names them', async () => {
  const { turn, call, write, undo, tree, read, at, last } = startEngine({
    '.gitignore': '.env\ndist\n',
    '.env': 'A=1',
    '../out': 'old',
  });
  const before = tree();
  turn(() => {
    call(() => write({ 'dist/deep/a': 'new', '../out': 'new' }), ['dist/deep/a', '../out']);
    call(() => fs.rmSync(at('.env')), undefined, ['.env']);
  });
  expect(await last()).toMatchObject({ omitted: [], files: [{}, { path: '.env', secret: true }, {}] });
  undo();
  expect([tree(), read('../out')]).toEqual([before, 'old']);
});

test('it says what it could not cover, and leaves that alone', async () => {
  const { command, write, undo, read, last } = startEngine({ '.gitignore': 'log', big: '123456' }, { fileBytes: 5 });
  command(() => write({ log: 'new', big: '1234567' }));
  expect((await last()).omitted).toEqual([
    { path: 'big', why: 'large' },
    { path: 'log', why: 'ignored' },
  ]);
  undo();
  expect([read('big'), read('log')]).toEqual(['1234567', 'new']);
});

test.for([{ entries: 1 }, { workspaceBytes: 4 }])('past the limit %o only named files are covered', async (limit) => {
  const { turn, call, write, undo, read, last } = startEngine({ a: 'old', b: 'old' }, limit);
  turn(() => call(() => write({ a: 'new', b: 'new' }), undefined, ['a']));
  expect((await last()).note).toMatch(/because the workspace has more than/);
  undo();
  expect([read('a'), read('b')]).toEqual(['old', 'new']);
});

test('a home folder is refused', () => {
  const { home } = startEngine();
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(() => walk(homedir(), options)).toThrow('home folder');
});

test('the store drops its oldest turns to keep within its size', async () => {
  const { command, write, engine, file, undo, tree } = startEngine({}, { storeBytes: 1_000_000 });
  const trees = Array.from({ length: 12 }, () => (command(() => write({ a: randomBytes(200_000) })), tree()));
  const { turns } = await engine.list('a');
  expect(turns.at(-1)).toMatchObject({ files: [], note: expect.stringContaining('no longer') });
  expect(fs.statSync(file).size).toBeLessThan(1_100_000);
  undo({ turn: turns[0].id });
  expect(tree()).toEqual(trees.at(-2));
});

test('old turns expire', async () => {
  const { command, write, last, turn } = startEngine();
  command(() => write({ a: '' }));
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  turn(() => {});
  expect((await last()).files).toEqual([]);
});

test('the store is private, and holds nothing of a deleted chat', () => {
  const { command, write, engine, file } = startEngine({ a: 'the first secret' });
  const stored = () => [file, `${file}-wal`].map((each) => fs.readFileSync(each, 'latin1')).join('');
  command(() => write({ a: 'the second secret' }));
  expect(stored()).toContain('the first secret');
  if (process.platform !== 'win32') expect(fs.statSync(file).mode & 0o077).toBe(0);
  engine.forget('a');
  expect(stored()).not.toContain('secret');
});

test('a store of a newer format is refused', () => {
  const { file, userData } = startEngine();
  const other = new DatabaseSync(`${file}.newer`);
  other.exec('PRAGMA user_version = 99');
  other.close();
  expect(() => new Engine({ userData, file: `${file}.newer` })).toThrow('newer Belay');
});
