import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { MAX_INDEXES } from './limits.ts';
import { Searcher } from './searcher.ts';
import { formatSnippets } from './snippets.ts';

/** More than is indexed before an answer. */
const many = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`lib/${index}.js`, `step(${index});`]));

function setUp(files) {
  const scratch = createScratch();
  const folder = join(scratch.userData, 'codebase');
  scratch.write(files);
  // The files count as old, and so as safe to remember.
  vi.setSystemTime(Date.now() + 60_000);
  let searcher = new Searcher(folder);
  onTestFinished(() => {
    searcher.close();
    vi.useRealTimers();
    scratch.remove();
  });
  const ask = async (
    text,
    { signal = new AbortController().signal, onProgress = () => {}, root = scratch.root } = {},
  ) => {
    const answer = await searcher.ask({ root, paths: Object.keys(files), text }, signal, onProgress);
    await searcher.settled();
    return { ...answer, paths: [...new Set(answer.snippets.map(({ path }) => path))] };
  };
  const restart = (meanwhile = () => {}) => {
    searcher.close();
    meanwhile(join(folder, readdirSync(folder)[0]));
    searcher = new Searcher(folder);
  };
  return { scratch, folder, ask, restart };
}

test('a definition comes before its uses', async () => {
  const { ask } = setUp({
    'a.py': 'send_invoice(order)\nsend_invoice(other)\n',
    'b.py': 'def send_invoice(order):\n  pass\n',
  });
  expect((await ask('Where are invoices sent?')).paths).toEqual(['b.py', 'a.py']);
});

test('other forms of a word, short forms, joined words, paths and other scripts are found', async () => {
  const { ask } = setUp({
    'a.ts': 'class Parser {}',
    'b.ts': 'openDb()',
    'c.ts': 'timezone',
    'autoreload.ts': 'watch()',
    'd.ts': '// 检查用户名称',
    'e.ts': 'получитьЗаказчика()',
  });
  const cases = { parsing: 'a', database: 'b', 'time zone': 'c', reloading: 'autoreload', 用户: 'd', заказчики: 'e' };
  for (const [question, name] of Object.entries(cases)) expect((await ask(question)).paths).toEqual([`${name}.ts`]);
});

test('source comes before tests, docs, vendored and generated files, unless they are asked for', async () => {
  const text = 'refund(order)\n';
  const others = { 'a.test.ts': text, 'docs/a.md': text, 'vendor/a.ts': text, 'b.ts': '// @generated\nrefund(refund)' };
  const { ask } = setUp({ ...others, 'z.ts': text });
  expect((await ask('refund')).paths[0]).toBe('z.ts');
  expect((await ask('tests of refunds')).paths[0]).toBe('a.test.ts');
  expect((await ask('refund documentation')).paths[0]).toBe('docs/a.md');
});

test('binary, minified and huge files are left out, and UTF-16 is read', async () => {
  const { ask } = setUp({
    'a.bin': 'refund\0',
    'b.js': 'refund();'.repeat(1000),
    'c.js': 'refund();\n'.repeat(110_000),
    'd.cs': Buffer.from('\uFEFFrefund();', 'utf16le'),
  });
  expect(formatSnippets((await ask('refund')).snippets)).toBe('d.cs:1-1\nrefund();');
});

test('an answer is bounded, and keeps the last line of a wide snippet', async () => {
  const text = `${`${'wide '.repeat(70)}\n`.repeat(39)}refund()\n`.repeat(5);
  const { ask } = setUp(Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`${index}.ts`, text])));
  const { snippets } = await ask('refund');
  expect(formatSnippets(snippets).length).toBeLessThan(23_000);
  expect(snippets[0].text).toMatch(/refund\(\)$/);
});

test('the first question does not wait for the index, and gets the answer that the index gives after a restart', async () => {
  const { ask, restart } = setUp({
    ...many,
    'x.ts': 'retryEntry(ENTRIES)',
    'y.ts': 'sentry\nretried',
    'z.ts': 'sentry',
  });
  const progress = [];
  const first = await ask('retrying entries', { onProgress: (step) => progress.push(step) });
  expect(first).toMatchObject({ fromIndex: false, paths: ['x.ts', 'y.ts'] });
  expect(progress).toEqual([0, 250, 500].map((indexed) => ({ indexed, total: 603 })));
  restart();
  expect(await ask('retrying entries')).toEqual({ ...first, fromIndex: true });
});

test('stopping ends the indexing', async () => {
  const { ask } = setUp(many);
  const stop = new AbortController();
  await expect(ask('step', { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow(/abort/);
  expect((await ask('step')).fromIndex).toBe(false);
});

test('changed and deleted text is never shown', async () => {
  const { ask, scratch } = setUp({ 'a.ts': 'refund()', 'b.ts': 'refund()' });
  await ask('refund');
  scratch.write({ 'a.ts': 'cancelled()' });
  rmSync(join(scratch.root, 'b.ts'));
  expect((await ask('refund')).paths).toEqual([]);
  expect((await ask('cancelled')).paths).toEqual(['a.ts']);
});

test.each([
  ['is no database', (file) => writeFileSync(file, 'damaged '.repeat(1000))],
  ['is damaged in its later pages', (file) => writeFileSync(file, readFileSync(file).fill(7, 8192))],
  ['has lost its words', (file) => change(file, 'DROP TABLE instances')],
  ['is of another version', (file) => change(file, 'PRAGMA user_version = 999')],
])('an index that %s is rebuilt', async (_, damage) => {
  vi.spyOn(console, 'error').mockReturnValue();
  const { ask, restart } = setUp({ ...many, 'a.ts': 'refund()' });
  await ask('refund');
  restart(damage);
  expect(await ask('refund')).toMatchObject({ fromIndex: false, paths: ['a.ts'] });
  await ask('refund');
  expect(await ask('refund')).toMatchObject({ fromIndex: true, paths: ['a.ts'] });
});

function change(file, statement) {
  const database = new DatabaseSync(file);
  database.exec(statement);
  database.close();
}

test('questions are answered where no index can be stored', async () => {
  vi.spyOn(console, 'error').mockReturnValue();
  const { ask, folder } = setUp({ 'a.ts': 'refund()' });
  writeFileSync(folder, '');
  expect((await ask('refund')).paths).toEqual(['a.ts']);
});

test('only a few indexes are kept', async () => {
  const { ask, folder, scratch } = setUp({});
  for (let index = 0; index <= MAX_INDEXES; index++) await ask('refund', { root: join(scratch.root, String(index)) });
  expect(readdirSync(folder).filter((name) => name.endsWith('.db'))).toHaveLength(MAX_INDEXES);
});
