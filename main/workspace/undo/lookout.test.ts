import * as fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as fc from 'fast-check';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { createScratch, type Files } from '../../../e2e/support/scratch.ts';
import { git } from '../../../e2e/support/trees.ts';
import { startEngine } from '../../../e2e/support/undo.ts';
import { attempt, readProc } from '../../processes/process-table.ts';
import { changesHeard } from '../folder-watch.ts';
import { LIMITS, type Limits } from './limits.ts';
import { Lookout } from './lookout.ts';
import { UndoStore } from './store.ts';
import { Workspace } from './workspace.ts';

beforeEach(({ skip }) => skip(process.platform !== 'linux', 'Folders are watched only on Linux'));

function startLookout(files: Files, limits: Partial<Limits> = {}, folder = '') {
  const scratch = createScratch();
  scratch.write(files);
  const root = join(scratch.root, folder);
  const lookout = new Lookout(root, { limits: { ...LIMITS, ...limits }, without: '', isHeld: () => false });
  onTestFinished(() => {
    lookout.rest();
    scratch.remove();
  });
  lookout.look(true);
  /** What a look after this work has to see. */
  const seen = async (work: () => unknown) => {
    work();
    await changesHeard();
    const { found, only } = lookout.look(false);
    return only ? found.map(({ path }) => relative(root, path)).toSorted() : 'all';
  };
  return { ...scratch, scratch, lookout, seen, at: (name: string) => join(root, name) };
}

test('after a skim, a whole scan finds nothing more, whatever was done', async () => {
  const { root, userData, remove } = createScratch();
  const store = new UndoStore(join(userData, 'store.db'), LIMITS);
  const [skimming, thorough] = [new Workspace(store, root, userData), new Workspace(store, root, userData)];
  onTestFinished(() => {
    for (const each of [skimming, thorough]) each.unload();
    store.close();
    remove();
  });
  const path = fc
    .array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 3 })
    .map((all) => join(root, ...all));
  let count = 0;
  const operations: Record<string, (path: string, other: string) => void> = {
    write: (at) => fs.writeFileSync(at, `${count++}`),
    folder: (at) => fs.mkdirSync(at, { recursive: true }),
    remove: (at) => fs.rmSync(at, { recursive: true }),
    renew: (at) => [fs.rmSync(at, { recursive: true }), fs.mkdirSync(at)],
    move: (at, other) => fs.renameSync(at, other),
    mode: (at) => fs.chmodSync(at, 0o700 + (count++ % 64)),
    link: (at, other) => fs.symlinkSync(other, at),
    ignore: (at, other) => fs.writeFileSync(join(dirname(at), '.gitignore'), other.slice(-1)),
  };
  const kind = fc.constantFrom('write', 'write', 'write', 'folder', ...Object.keys(operations));
  const changesOf = (workspace: Workspace, whole: boolean) =>
    Object.fromEntries(workspace.scan({ whole, hold: false }).map((delta) => [delta.path, [delta.old, delta.new]]));
  expect([changesOf(skimming, true), changesOf(thorough, true)]).toEqual([{}, {}]);
  let skims = 0;
  const property = fc.asyncProperty(fc.array(fc.tuple(kind, path, path), { maxLength: 4 }), async (steps) => {
    for (const [name, at, other] of steps) attempt(() => operations[name](at, other));
    await changesHeard();
    const changes = changesOf(skimming, false);
    expect(changes).toEqual(changesOf(thorough, true));
    if (skimming.skimmed && Object.keys(changes).length > 0) skims++;
  });
  const numRuns = Number(process.env.SAMPLES ?? 400);
  await fc.assert(property, { seed: Number(process.env.SEED ?? 13), numRuns, endOnFailure: true });
  expect(skims).toBeGreaterThan(numRuns / 20);
});

test('it looks only at what has stirred, and at files with a second name', async () => {
  const { seen, write, at } = startLookout({ '.gitignore': 'dist', 'dist/a': '', 'src/a': '', 'src/b': '' });
  expect(await seen(() => {})).toEqual([]);
  expect(await seen(() => write({ 'src/a': 'new', 'new/c': '', 'dist/b': '' }))).toEqual([
    'dist',
    'new',
    'new/c',
    'src/a',
  ]);
  expect(await seen(() => write({ 'new/c': 'new' }))).toEqual(['new/c']);
  expect(await seen(() => [write({ '../out': '' }), fs.linkSync(at('../out'), at('in'))])).toEqual(['in']);
  expect(await seen(() => write({ '../out': 'new' }))).toEqual(['in']);
});

test('it looks at all when the rules change or the workspace is replaced', async () => {
  const { seen, write, scratch, at } = startLookout({ 'top/sub/a.log': '' }, {}, 'top/sub');
  git(scratch, 'init');
  for (const work of [
    () => write({ 'top/sub/.gitignore': '*.log' }),
    () => git(scratch, 'add', '-f', 'top/sub/a.log'),
    () => write({ '.git/info/exclude': 'b' }),
    () => write({ 'top/.gitignore': 'c' }),
    () => [fs.rmSync(at(''), { recursive: true }), fs.mkdirSync(at(''))],
    () => [fs.renameSync(at('..'), at('../../old')), fs.mkdirSync(at(''), { recursive: true })],
  ]) {
    expect(await seen(work)).toBe('all');
    expect(await seen(() => write({ 'top/sub/a': '' }))).toEqual(['a']);
  }
});

test('it looks at all after more events than are sure to fit the queue', async () => {
  const { seen, write, at } = startLookout({ a: '', b: '' });
  const flood = () => {
    for (let left = Number(readProc('sys/fs/inotify/max_queued_events')) / 4; left > 0; left--)
      fs.utimesSync(at(left % 2 ? 'a' : 'b'), 0, 0);
  };
  expect(await seen(flood)).toBe('all');
  expect(await seen(() => write({ c: '' }))).toEqual(['c']);
});

test('short of watchers it looks at ignored folders each time, and for any other gives them all back', async () => {
  const watchers = () =>
    fs.readdirSync('/proc/self/fdinfo').flatMap((fd) => readProc(`self/fdinfo/${fd}`).match(/^inotify/gm) ?? []).length;
  const others = watchers();
  const { seen, write } = startLookout({ '.gitignore': 'dist', 'src/a': '' }, { watchers: 2 });
  expect(await seen(() => write({ 'dist/a': '' }))).toEqual(['dist']);
  expect(await seen(() => {})).toEqual(['dist']);
  expect(watchers()).toBe(others + 2);
  expect(await seen(() => write({ 'more/a': '' }))).toContain('more/a');
  expect(await seen(() => {})).toBe('all');
  expect(watchers()).toBe(others);
});

test('the limits hold for what is there, however often it has changed', async () => {
  const { seen, write } = startLookout({ a: '' }, { entries: 2 });
  for (let round = 0; round < 4; round++) await seen(() => write({ a: `${round}` }));
  await expect(seen(() => write({ b: '', c: '' }))).rejects.toThrow('more than 2 files');
});

test('what the user saves just before a command rewrites it is what undo goes back to', async () => {
  const { turn, call, write, undo, read } = startEngine({ a: 'old' });
  await turn(async () => {
    await call(() => {});
    write({ a: 'user' });
    await call(() => write({ a: 'chat' }));
  });
  await undo();
  expect(read('a')).toBe('user');
});

test.for(['nothing', 'a command', 'an edit'])(
  'a write that no watcher hears is undone, also before %s',
  async (next) => {
    const { turn, call, write, undo, read, at } = startEngine({ a: 'old' });
    await turn(async () => {
      await call(() => {
        fs.linkSync(at('a'), at('../other name'));
        fs.writeFileSync(at('../other name'), 'unheard');
      });
      if (next !== 'nothing') await call(() => {});
      if (next === 'an edit') await call(() => write({ a: 'edited' }), ['a']);
    });
    expect(await undo()).toMatchObject({ restored: ['a'] });
    expect(read('a')).toBe('old');
  },
);
