import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import type { Files } from '../../../e2e/support/scratch.ts';

async function setUp(files: Files) {
  const app = await startBackend({ files });
  const { id } = app.newChat().summary;
  const chat = () => app.backend.chats.get(id);
  return {
    app,
    chat,
    path: (name: string) => join(app.scratch.root, name),
    read: (filePath: string) => app.call(chat(), 'read_file', { filePath }),
    create: (filePath: string, content: string) => app.call(chat(), 'create_file', { filePath, content }),
    replace: (filePath: string, oldString: string, newString: string) =>
      app.call(chat(), 'replace_string_in_file', { filePath, oldString, newString }),
  };
}

test('an edit is stored as a diff, and leaves no other file behind', async () => {
  const { app, chat, replace } = await setUp({ a: 'one\ntwo\n' });
  expect(await replace('a', 'two', '2\n3')).toBe('Edited a (+2 -1).');
  const { seq } = app.backend.database.page(chat().summary.id).events.find(({ event }) => event.type === 'result')!;
  expect(app.backend.database.detail(chat().summary.id, seq).diff).toMatchObject([
    { lines: [' one', '-two', '+2', '+3'] },
  ]);
  expect(readdirSync(app.scratch.root)).toEqual(['a']);
});

test.each(['utf8', 'utf16le'] as const)('edits keep CRLF and the byte-order mark of %s', async (encoding) => {
  const { path, read, replace, create } = await setUp({ a: Buffer.from('\uFEFFé\r\nb\r\n', encoding) });
  await replace('a', 'é\nb', 'é\nx\nb');
  expect(readFileSync(path('a'), encoding)).toBe('\uFEFFé\r\nx\r\nb\r\n');
  await read('a');
  await create('a', 'c\nd\n');
  expect(readFileSync(path('a'), encoding)).toBe('\uFEFFc\r\nd\r\n');
});

test('an edit keeps the file’s mode, and a link to it', async () => {
  const { app, path, replace } = await setUp({ script: 'a' });
  chmodSync(path('script'), 0o775);
  const { mode } = statSync(path('script'));
  symlinkSync('script', path('link'));
  await replace('link', 'a', 'b');
  expect([app.scratch.read('script'), statSync(path('script')).mode]).toEqual(['b', mode]);
  expect(lstatSync(path('link')).isSymbolicLink()).toBe(true);
});

test('a file that changed since it was read is refused until it is read again, also after a restart', async () => {
  const { app, read, replace, create } = await setUp({ a: 'one' });
  await read('a');
  await app.restart();
  app.scratch.write({ a: 'one, by the user' });
  expect(await replace('a', 'one', 'two')).toMatch(/changed since you read it/);
  expect(await create('a', 'two')).toMatch(/changed since you read it/);
  await read('a');
  await replace('a', 'one', 'two');
  await replace('a', 'two', 'three');
  expect(app.scratch.read('a')).toBe('three, by the user');
});

test('create_file does not replace a file that the chat has not read, even one made while its card waited', async () => {
  const { app, chat, create } = await setUp({ a: 'mine' });
  expect(await create('a', 'theirs')).toMatch(/already exists/);
  await app.ask(chat(), 'create_file', { filePath: 'package.json', content: 'theirs' });
  app.scratch.write({ 'package.json': 'mine' });
  expect(await app.allow(chat())).toMatch(/already exists/);
  expect(['a', 'package.json'].map(app.scratch.read)).toEqual(['mine', 'mine']);
});

test('what cannot be written back unchanged is left as it is', async () => {
  const files = { latin: Buffer.from('a é', 'latin1'), binary: Buffer.from('a\0'), locked: Buffer.from('a') };
  const { path, replace } = await setUp({ ...files, huge: Buffer.alloc(33 * 2 ** 20, 'a'), 'dir/a': '' });
  chmodSync(path('locked'), 0o444);
  const reasons = {
    latin: /not valid UTF-8/,
    binary: /binary/,
    locked: /read-only/,
    huge: /33\.0 MB/,
    dir: /folder/,
    none: /create_file/,
  };
  for (const [name, reason] of Object.entries(reasons)) expect(await replace(name, 'a', 'b')).toMatch(reason);
  for (const [name, bytes] of Object.entries(files)) expect(readFileSync(path(name))).toEqual(bytes);
});

test('a rewrite of a long file is counted in full', async () => {
  const lines = (word: string) => Array.from({ length: 1500 }, (_, index) => `${word}${index}\n`).join('');
  const { create } = await setUp({});
  expect(await create('a', lines('a'))).toBe('Created a (+1500 -0).');
  expect(await create('a', lines('b'))).toBe('Edited a (+1500 -1500).');
});

test('create_file replaces a file only once every line of it has been seen', async () => {
  const { app, chat, read, create, replace } = await setUp({ a: '1\n2\n3\n', b: '1\n2\n', wide: 'x'.repeat(5000) });
  const lines = (startLine: number, endLine: number) =>
    app.call(chat(), 'read_file', { filePath: 'a', startLine, endLine });
  await lines(1, 1);
  await lines(3, 3);
  await replace('b', '1', 'one');
  await read('wide');
  for (const name of ['a', 'b', 'wide']) expect(await create(name, 'new')).toMatch(/not seen all of it/);
  await lines(2, 2);
  await replace('a', '1', 'one');
  expect(await create('a', 'new')).toMatch(/^Edited/);
});

test('an unread file that changes while its card waits is asked about again', async () => {
  const { app, chat } = await setUp({ 'package.json': 'one' });
  await app.ask(chat(), 'replace_string_in_file', { filePath: 'package.json', oldString: 'one', newString: 'two' });
  app.scratch.write({ 'package.json': 'one more' });
  await app.allow(chat());
  expect(chat().live.state.confirmation?.review.preview).toMatchObject({
    diff: [{ lines: expect.arrayContaining(['+two more']) }],
  });
  expect(app.scratch.read('package.json')).toBe('one more');
});

test('create_file makes no folder’s name into a file, nothing under a file, and no deleted workspace', async () => {
  const { app, create } = await setUp({ a: '' });
  expect(await create('dir/', '')).toMatch(/names a folder/);
  expect(await create('a/b/c', '')).toBe('Error: a is a file, so nothing can be written under it.');
  rmSync(app.scratch.root, { recursive: true });
  expect(await create('dir/b', '')).toMatch(/no longer exists/);
  expect(readdirSync(app.scratch.home)).not.toContain('project');
});
