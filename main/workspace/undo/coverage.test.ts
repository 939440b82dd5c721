import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { relative, sep } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { git } from '../../../e2e/support/trees.ts';
import { startEngine } from '../../../e2e/support/undo.ts';
import { CLOCK_LAG_MS } from './attribution.ts';
import { Engine } from './engine.ts';
import { LIMITS } from './limits.ts';
import { Walk } from './walk.ts';

const walk = (root: string) => new Walk({ limits: LIMITS, without: '', isHeld: () => false }).all(root);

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
  const covered = walk(at(folder)).filter(({ stats, omission }) => stats?.isFile() && !omission);
  const routes = covered.map(({ path }) => relative(at(folder), path).replaceAll(sep, '/'));
  expect(routes.toSorted()).toEqual(listed.toSorted());
});

test('a turn that edits .gitignore loses neither the files that it hides nor those that it shows', async () => {
  const { command, write, undo, tree, last } = startEngine({ '.gitignore': 'x\n', 'x/a': 'kept', 'y/b': 'old' });
  const before = tree();
  await command(() => write({ '.gitignore': 'y\n', 'y/b': 'new' }));
  expect((await last()).files.map(({ path }) => path)).toEqual(['.gitignore', 'y/b']);
  await undo();
  expect(tree()).toEqual(before);
});

test('an ignored folder that was moved into view is not deleted as new', async () => {
  const { command, undo, read, at } = startEngine({ '.gitignore': 'x\n', 'x/a': 'kept' });
  await command(() => fs.renameSync(at('x'), at('y')));
  await undo();
  expect(read('y/a')).toBe('kept');
});

test('ignored and outside files are covered when a call names them', async () => {
  const { turn, call, write, undo, tree, read, at, last } = startEngine({
    '.gitignore': '.env\ndist\n',
    '.env': 'A=1',
    '../out': 'old',
  });
  const before = tree();
  await turn(async () => {
    await call(() => write({ 'dist/deep/a': 'new', '../out': 'new' }), ['dist/deep/a', '../out']);
    await call(() => fs.rmSync(at('.env')), undefined, ['.env']);
  });
  expect(await last()).toMatchObject({ omitted: [], files: [{}, { path: '.env', secret: true }, {}] });
  await undo();
  expect([tree(), read('../out')]).toEqual([before, 'old']);
});

test('it says what it could not cover, and leaves that alone', async () => {
  const { command, write, undo, read, last } = startEngine({ '.gitignore': 'log', big: '123456' }, { fileBytes: 5 });
  await command(() => write({ log: 'new', big: '1234567' }));
  expect((await last()).omitted).toEqual([
    { path: 'big', why: 'large' },
    { path: 'log', why: 'ignored' },
  ]);
  await undo();
  expect([read('big'), read('log')]).toEqual(['1234567', 'new']);
});

test.for([{ entries: 1 }, { workspaceBytes: 4 }])('past the limit %o only named files are covered', async (limit) => {
  const { turn, call, write, undo, read, last } = startEngine({ a: 'old', b: 'old' }, limit);
  await turn(() => call(() => write({ a: 'new', b: 'new' }), undefined, ['a']));
  expect((await last()).note).toMatch(/because the workspace has more than/);
  await undo();
  expect([read('a'), read('b')]).toEqual(['old', 'new']);
});

test('a home folder is refused', () => {
  const { home } = startEngine();
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(() => walk(homedir())).toThrow('home folder');
});

test('the store drops its oldest turns to keep within its size', async () => {
  const { command, write, engine, file, undo, tree } = startEngine({}, { storeBytes: 1_000_000 });
  const trees = [];
  while (trees.length < 12) {
    await command(() => write({ a: randomBytes(200_000) }));
    trees.push(tree());
  }
  const { turns } = await engine.list('a');
  expect(turns.at(-1)).toMatchObject({ files: [], note: expect.stringContaining('no longer') });
  expect(fs.statSync(file).size).toBeLessThan(1_100_000);
  await undo({ turn: turns[0].id });
  expect(tree()).toEqual(trees.at(-2));
});

test('old turns expire', async () => {
  const { command, write, last, turn } = startEngine();
  await command(() => write({ a: '' }));
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  await turn(() => {});
  expect((await last()).files).toEqual([]);
});

test('the store is private, and holds nothing of a deleted chat', async () => {
  const { command, write, engine, file } = startEngine({ a: 'the first secret' });
  const stored = () => [file, `${file}-wal`].map((each) => fs.readFileSync(each, 'latin1')).join('');
  await command(() => write({ a: 'the second secret' }));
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

test('a file that a file tool starts to ignore stays covered for the commands of that turn', async () => {
  const { turn, call, write, undo, tree, engine, root } = startEngine({ 'y/b': 'old' });
  const before = tree();
  await turn(async () => {
    await call(() => write({ '.gitignore': 'y\n' }), ['.gitignore']);
    engine.checkpoint({ chat: 'b', root });
    await call(() => write({ 'y/b': 'new' }));
  });
  await undo();
  expect(tree()).toEqual(before);
});

test('an ignored file that one command names stays covered for the next', async () => {
  const { turn, call, write, undo, read, at } = startEngine({ '.gitignore': '.env\n', '.env': 'old' });
  await turn(async () => {
    await call(() => {}, undefined, ['.env']);
    await call(() => {
      write({ '.env.new': 'new' });
      fs.renameSync(at('.env.new'), at('.env'));
    });
  });
  await undo();
  expect(read('.env')).toBe('old');
});

test('a renamed .git is not deleted as new, and a deleted one is said to be lost', async () => {
  const { command, undo, read, at, last } = startEngine({ '.git/HEAD': 'top', 'lib/.git/HEAD': '', 'lib/a': 'old' });
  await command(() => {
    fs.renameSync(at('.git'), at('backup'));
    fs.rmSync(at('lib'), { recursive: true });
  });
  expect((await last()).omitted).toEqual(['.git', 'backup', 'lib/.git'].map((path) => ({ path, why: 'git' })));
  await undo(undefined, true);
  expect([read('backup/HEAD'), read('lib/a')]).toEqual(['top', 'old']);
});

test('a file that was moved in from where nothing is covered is removed only after a yes', async ({ skip }) => {
  const names = ['../photo', '../draft', 'dist/a', 'dist/named', 'inside', 'replaced'];
  const { turn, call, undo, read, at, write, marks } = startEngine({
    '.gitignore': 'dist\n',
    ...Object.fromEntries(names.map((name) => [name, name])),
  });
  const born = fs.statSync(at('replaced')).birthtimeMs;
  skip(born === 0, 'This file system keeps no time of birth');
  await vi.waitUntil(() => Date.now() > born + 2 * CLOCK_LAG_MS);
  const moves = { '../photo': 'new/photo', '../draft': 'replaced', 'dist/a': 'a', 'dist/named': 'b', inside: 'c' };
  const work = () => {
    write({ 'new/made': '' });
    for (const [from, to] of Object.entries(moves)) fs.renameSync(at(from), at(to));
    fs.appendFileSync(at('c'), 'more');
  };
  await turn(() => call(work, undefined, ['dist/named']));
  expect(await marks()).toEqual({ 'new/photo': 'moved', replaced: 'moved', a: 'moved' });
  expect(await undo(undefined, false)).toMatchObject({ failed: [] });
  expect(['new/photo', 'replaced', 'a', 'dist/named', 'inside'].map((name) => read(name))).toEqual(Object.keys(moves));
});

test('a workspace that has become a link is said not to be covered', async () => {
  const { command, write, root, last } = startEngine({ a: 'old' });
  fs.renameSync(root, `${root}-moved`);
  fs.symlinkSync(`${root}-moved`, root);
  await command(() => write({ a: 'new' }));
  expect((await last()).note).toMatch(/through a link/);
});

test.for([{}, { entries: 1 }])(
  'a file moved in to a named path that no scan sees is marked, with %o',
  async (limit, { skip }) => {
    const { turn, engine, root, at, marks } = startEngine({ '.gitignore': 'dist\n', 'dist/a': '', '../x': 'x' }, limit);
    const born = fs.statSync(at('../x')).birthtimeMs;
    skip(born === 0, 'This file system keeps no time of birth');
    await vi.waitUntil(() => Date.now() > born + 2 * CLOCK_LAG_MS);
    await turn(async () => {
      await engine.before({ chat: 'a', root, seq: 1, title: '' }, 'mv', {
        anything: true,
        writes: [at('dist/x')],
        mentions: [],
      });
      fs.renameSync(at('../x'), at('dist/x'));
      await engine.after('a', 'mv', { ended: Date.now(), lingers: false });
    });
    expect(await marks()).toEqual({ 'dist/x': 'moved' });
  },
);

/** As `mv` does it between two disks. */
function carry(to: string, text: string) {
  fs.rmSync(to, { force: true });
  fs.writeFileSync(to, text);
  fs.utimesSync(to, new Date('2020-01-01'), new Date('2020-01-01'));
}

test.for([{}, { watchers: 0 }])('a file from another disk is removed only after a yes, with %o', async (limits) => {
  const { turn, call, undo, read, at, write, marks } = startEngine(
    { '.gitignore': '.env', '.env': 'old key', replaced: 'old', gone: 'gone', original: 'twice' },
    limits,
  );
  const carried = { photo: 'photo', replaced: 'draft', '.env': 'new key' };
  const work = () => {
    fs.rmSync(at('gone'));
    for (const [name, text] of Object.entries({ ...carried, copy: 'twice' })) carry(at(name), text);
    write({ made: 'new' });
  };
  await turn(() => call(work, undefined, ['.env']));
  expect(await marks()).toEqual({ photo: 'moved', replaced: 'moved', '.env': 'moved' });
  await undo(undefined, false);
  for (const [name, text] of Object.entries(carried)) expect(read(name)).toBe(text);
  expect(['copy', 'made', 'gone'].filter((name) => fs.existsSync(at(name)))).toEqual(['gone']);
});

test('a file that was moved in keeps its mark when later commands and turns move it on', async () => {
  const { turn, call, command, undo, at } = startEngine();
  await turn(async () => {
    await call(() => carry(at('a'), 'photo'));
    await call(() => fs.renameSync(at('a'), at('b')));
  });
  expect(await undo()).toMatchObject({ marked: [{ path: 'b', mark: 'moved' }] });
  await command(() => fs.renameSync(at('b'), at('c')));
  expect(await undo()).toMatchObject({ marked: [{ path: 'c', mark: 'moved' }] });
});

test('a move is noticed although another chat is deleted during the command', async () => {
  const { command, engine, at, marks } = startEngine();
  await command(() => {
    engine.forget('b');
    carry(at('a'), 'photo');
  });
  expect(await marks()).toEqual({ a: 'moved' });
});
