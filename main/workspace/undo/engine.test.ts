import * as fs from 'node:fs';
import { dirname } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startEngine } from '../../../e2e/support/undo.ts';
import { CLOCK_LAG_MS } from './attribution.ts';
import { isDirect } from './state.ts';

const path = fc.array(fc.constantFrom('a', 'b', 'c d'), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const operation = fc.record({
  kind: fc.constantFrom('write', 'write', 'tool', 'remove', 'move', 'folder', 'mode', 'link'),
  path,
  other: path,
  bytes: fc.uint8Array({ maxLength: 2 }),
  mode: fc.constantFrom(0o700, 0o755, 0o775),
});
const operations = fc.array(operation, { maxLength: 8 });
type Operation = typeof operation extends fc.Arbitrary<infer Value> ? Value : never;

test.for([{}, { watchers: 0 }])(
  'any operations are undone to the exact tree, turn by turn, and redone to it, with %o',
  async (limits) => {
    const property = fc.asyncProperty(
      operations,
      fc.array(operations, { minLength: 1, maxLength: 3 }),
      async (start, turns) => {
        const { at, tree, turn, call, undo, restart } = startEngine({}, limits);
        const apply = ({ kind, path, other, bytes, mode }: Operation) => {
          try {
            if (kind === 'remove') fs.rmSync(at(path), { recursive: true });
            else if (kind === 'mode') fs.chmodSync(at(path), mode);
            else fs.mkdirSync(kind === 'folder' ? at(path) : dirname(at(path)), { recursive: true });
            if (kind === 'write' || kind === 'tool') fs.writeFileSync(at(path), bytes);
            if (kind === 'move') fs.renameSync(at(other), at(path));
            if (kind === 'link') fs.symlinkSync(other, at(path));
          } catch {
            // Many operations do not fit the tree that they meet.
          }
        };
        start.forEach(apply);
        const history = [];
        for (const steps of turns) {
          const before = tree();
          const since = await turn(async () => {
            // A file tool is given a real path.
            for (const step of steps)
              await call(() => apply(step), step.kind === 'tool' && isDirect(at(step.path)) ? [step.path] : undefined);
          });
          history.push({ before, since, after: tree() });
        }
        restart();
        const changing = history.filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
        for (const { before, since } of changing.toReversed()) {
          expect(await undo({ since })).toMatchObject({ failed: [] });
          expect(tree()).toEqual(before);
        }
        for (const { after } of changing) {
          expect(await undo('redo')).toMatchObject({ failed: [] });
          expect(tree()).toEqual(after);
        }
        await undo();
        expect(tree()).toEqual(history[0].before);
      },
    );
    await fc.assert(property, { seed: Number(process.env.SEED ?? 6), numRuns: Number(process.env.SAMPLES ?? 60) });
  },
);

test('a change that keeps the size and puts the time back is seen in a settled file', async () => {
  const { command, at, write, undo, read } = startEngine({ a: 'one' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const { atime, mtime, ctimeMs } = fs.statSync(at('a'));
  await command(() => {
    write({ a: 'two' });
    do fs.utimesSync(at('a'), atime, mtime);
    while (fs.statSync(at('a')).ctimeMs === ctimeMs);
  });
  await undo(undefined, true);
  expect(read('a')).toBe('one');
});

test('one file is undone with its folder, and the others stay', async () => {
  const { command, at, write, undo, last, tree } = startEngine({ 'old/a': '1\n', 'old/b': '2\n' });
  await command(() => {
    fs.rmSync(at('old'), { recursive: true });
    write({ 'new/c': '3\n4\n', 'new/d': '' });
  });
  const { files } = await last();
  expect(files.map(({ path, how, added, removed }) => [path, how, added, removed])).toEqual([
    ['new/c', 'created', 2, 0],
    ['new/d', 'created', 0, 0],
    ['old/a', 'deleted', 0, 1],
    ['old/b', 'deleted', 0, 1],
  ]);
  expect(await undo({ file: files[0].id })).toMatchObject({ restored: ['new/c'], failed: [] });
  await undo({ file: files[2].id });
  expect(Object.keys(tree())).toEqual(['new', 'new/d', 'old', 'old/a']);
});

test('a later edit is overwritten only after a yes to that very edit, and Redo brings it back', async () => {
  const { command, write, undo, read, engine } = startEngine({ a: 'old', b: 'old' });
  await command(() => write({ a: 'chat', b: 'chat' }));
  write({ a: 'user' });
  const question = await undo();
  expect(question).toMatchObject({ marked: [{ path: 'a', mark: 'later' }], others: 1 });
  write({ a: 'user again' });
  const stale = { fingerprint: 'fingerprint' in question ? question.fingerprint : '', includeMarked: true };
  expect(await engine.undo('a', { since: 0 }, stale)).toHaveProperty('marked');
  expect(read('b')).toBe('chat');
  await undo(undefined, false);
  expect([read('a'), read('b')]).toEqual(['user again', 'old']);
  await undo(undefined, true);
  expect(read('a')).toBe('old');
  await undo('redo');
  expect(read('a')).toBe('user again');
});

test('an edit by the user between two turns is asked about when both are undone', async () => {
  const { command, write, undo } = startEngine({ a: '0' });
  await command(() => write({ a: '1' }));
  write({ a: 'user' });
  await command(() => write({ a: '2' }));
  expect(await undo()).toMatchObject({ marked: [{ path: 'a', mark: 'later' }] });
});

test('what the user wrote before the chat touched a file is what undo goes back to', async () => {
  const { turn, call, write, undo, read } = startEngine({ a: 'old' });
  await turn(async () => {
    await call(() => {});
    write({ a: 'user' });
    await call(() => write({ a: 'chat' }), ['a']);
  });
  await undo();
  expect(read('a')).toBe('user');
});

test('changes between calls, during a long call and by another chat are marked', async () => {
  const { turn, startCall, write, marks } = startEngine();
  await turn(async () => {
    const end = await startCall('a', undefined, ['named']);
    const endOther = await startCall('b', ['theirs']);
    write({ named: '', unnamed: '', theirs: '' });
    await endOther();
    await end(60_000);
    write({ between: '' });
  });
  expect(await marks()).toEqual({ named: undefined, unnamed: 'unnamed', theirs: 'chat', between: 'meanwhile' });
  expect(await marks('b')).toEqual({ theirs: undefined });
});

test('an edit between the end of a call and the look after it is marked', async () => {
  const { turn, startCall, write, marks } = startEngine({ a: 'old' });
  await turn(async () => {
    const end = await startCall('a', ['a']);
    write({ a: 'user' });
    await end(-1000);
  });
  expect(await marks()).toEqual({ a: 'meanwhile' });
});

test('a turn that was cut off can be undone after a yes', async () => {
  const { startCall, write, restart, marks, undo, tree } = startEngine({ a: 'old' });
  const before = tree();
  await startCall();
  write({ a: 'new', b: 'new' });
  restart();
  expect(await marks()).toEqual({ a: 'closed', b: 'closed' });
  await undo(undefined, true);
  expect(tree()).toEqual(before);
});

test('an undo that was left half done is finished without a question', async () => {
  const { command, write, undo, read } = startEngine({ a: 'old', b: 'old' });
  await command(() => write({ a: 'new', b: 'new' }));
  write({ a: 'old' });
  expect(await undo()).toMatchObject({ restored: ['b'] });
  expect(read('b')).toBe('old');
});

test('nothing is written through a link that has appeared since', async () => {
  const { command, write, undo, read, at } = startEngine({
    'd/a': 'old',
    b: 'old',
    '../out/a': 'new',
    '../out/b': 'new',
  });
  await command(() => write({ 'd/a': 'new', b: 'new' }));
  for (const [name, target] of Object.entries({ d: '../out', b: '../out/b' })) {
    fs.rmSync(at(name), { recursive: true });
    fs.symlinkSync(target, at(name));
  }
  expect(await undo(undefined, true)).toMatchObject({ restored: ['b'], failed: [{ path: 'd/a' }] });
  expect([read('../out/a'), read('../out/b'), read('b')]).toEqual(['new', 'new', 'old']);
});

test('files in a write-protected folder are restored, and it stays protected', async () => {
  const { command, write, undo, tree, at } = startEngine({ 'd/a': 'old' });
  fs.chmodSync(at('d'), 0o555);
  const before = tree();
  await command(() => write({ 'd/a': 'new' }));
  await undo();
  expect(tree()).toEqual(before);
  fs.chmodSync(at('d'), 0o755);
});

test('the mode of a folder and a file in it are reverted each on its own', async () => {
  const { command, write, undo, read, at, last } = startEngine({ 'd/a': 'old' });
  fs.chmodSync(at('d'), 0o755);
  await command(() => {
    fs.chmodSync(at('d'), 0o700);
    write({ 'd/a': 'new' });
  });
  const [folder, file] = (await last()).files;
  const now = () => [fs.statSync(at('d')).mode & 0o777, read('d/a')];
  await undo({ file: folder.id });
  expect(now()).toEqual([0o755, 'new']);
  await undo('redo');
  await undo({ file: file.id });
  expect(now()).toEqual([0o700, 'old']);
});

test('a file that had taken the place of a folder is named among the restored', async () => {
  const { command, write, undo, at } = startEngine({ 'd/a': 'old' });
  await command(() => {
    fs.rmSync(at('d'), { recursive: true });
    write({ d: 'new' });
  });
  expect(await undo()).toMatchObject({ restored: ['d', 'd/a'] });
});

test('what another chat’s unfinished edit has written is not taken for the work of a short command', async () => {
  const { turn, call, startCall, write, marks } = startEngine();
  await turn(async () => {
    const endOther = await startCall('b', ['theirs']);
    await call(() => write({ ours: '', theirs: '' }));
    await endOther();
  });
  expect(await marks()).toEqual({ ours: undefined, theirs: 'chat' });
});

test.for([
  [60_000, { 'tests/a': 'unnamed' }],
  [600_000, { 'tests/a': 'unnamed', script: 'unnamed' }],
] as const)('a call of %i ms vouches only for what it is likely to have changed itself', async ([took, marked]) => {
  const { turn, startCall, write, marks, at } = startEngine({ 'tests/a': 'old', script: 'old', 'gone/a': '' });
  await turn(async () => {
    const end = await startCall('a', undefined, ['tests', 'script', 'gone', 'made']);
    write({ 'tests/a': 'user', script: 'user', 'made/a': '' });
    fs.rmSync(at('gone'), { recursive: true });
    await end(took);
  });
  expect(await marks()).toEqual(marked);
});

test('a folder that a link to an older one has replaced comes back without a question', async () => {
  const { command, undo, tree, at } = startEngine({ 'd/a': 'old', 'e/b': '' });
  const before = tree();
  await vi.waitUntil(() => Date.now() > fs.statSync(at('e')).ctimeMs + 2 * CLOCK_LAG_MS);
  await command(() => {
    fs.rmSync(at('d'), { recursive: true });
    fs.symlinkSync('e', at('d'));
  });
  await undo();
  expect(tree()).toEqual(before);
});
