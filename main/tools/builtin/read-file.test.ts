import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import type { Files } from '../../../e2e/support/scratch.ts';

async function setUp(files: Files) {
  const { newChat, call, scratch } = await startBackend({ files });
  const chat = newChat({ agent: 'ask' });
  return {
    scratch,
    read: (filePath: string, range = {}) => call(chat, 'read_file', { filePath, ...range }),
    list: (path: string) => call(chat, 'list_dir', { path }),
  };
}

test('text comes without its byte-order mark and carriage returns', async () => {
  const text = '\uFEFFé\r\nb\r\n';
  const { read } = await setUp({ a: text, b: Buffer.from(text, 'utf16le'), c: Buffer.from(text, 'utf16le').swap16() });
  for (const name of 'abc') expect(await read(name)).toBe('é\nb');
});

test('a range says where it is in the file', async () => {
  const { read } = await setUp({ a: '1\n2\n3\n4' });
  expect(await read('a', { startLine: 2, endLine: 3 })).toBe('2\n3\n\n[Lines 2 to 3 of 4.]');
  expect(await read('a', { startLine: 0, endLine: -1 })).toBe('1\n2\n3\n4');
  expect(await read('a', { startLine: 9 })).toBe('Error: a has only 4 lines.');
});

test('long, wide and huge files come in parts', async () => {
  const wide = `${'x'.repeat(999)}\n`;
  const { read } = await setUp({ long: 'x\n'.repeat(2500), minified: 'é'.repeat(1e6), huge: wide.repeat(34_000) });
  expect(await read('long')).toMatch(/\[Lines 1 to 2000 of 2500\. Read on with startLine 2001\.\]$/);
  expect(await read('minified')).toMatch(/^é{4000}… \[996000 more characters on this line\]$/);
  expect(await read('huge')).toMatch(/\[Lines 1 to 50 of a file of 32\.4 MB\. Read on with startLine 51\.\]$/);
  expect(await read('huge', { startLine: 34_000 })).toBe(`${wide}\n[Lines 34000 to 34000 of 34000.]`);
});

test('what has no text gets a plain answer', async () => {
  const { read } = await setUp({ 'dir/empty': '', image: Buffer.alloc(2048) });
  expect(await read('image')).toBe('image is a binary file of 2 KB, with no text to show.');
  expect(await read('dir/empty')).toBe('dir/empty is empty.');
  expect(await read('dir')).toMatch(/is a folder/);
  for (const path of ['none', 'image/below']) expect(await read(path)).toMatch(/does not exist/);
});

test.skipIf(process.platform === 'win32')('a pipe is refused, not waited on', async () => {
  const { read, scratch } = await setUp({});
  execFileSync('mkfifo', [join(scratch.root, 'pipe'), join(scratch.root, '.env')]);
  expect(await read('pipe')).toMatch(/not a regular file/);
});

test('a folder is listed with its folders first, and a large one is cut', async () => {
  const many = Object.fromEntries(Array.from({ length: 502 }, (_, index) => [`many/${index}`, '']));
  const { list } = await setUp({ ...many, a: '' });
  expect(await list('.')).toBe('many/\na');
  expect(await list('many')).toMatch(/\n\[2 more entries/);
  expect(await list('a')).toMatch(/is not a folder/);
});

test('a file that is not UTF-8 says so, and one that only holds a replacement character does not', async () => {
  const { read } = await setUp({ latin: Buffer.from('café', 'latin1'), valid: 'caf\uFFFD' });
  expect(await read('latin')).toMatch(/^caf\uFFFD\n\n\[This file is not valid UTF-8/);
  expect(await read('valid')).toBe('caf\uFFFD');
});

test.each([
  ['png', '\x89PNG\r\n\x1A\n\0\0\0\r'],
  ['jpeg', '\xFF\xD8\xFF\xE0\0\x10JFIF\0\x01'],
  ['gif', 'GIF89a\x01\0\x01\0\0\0'],
  ['webp', 'RIFF\0\0\0\0WEBPVP8 '],
])('a %s goes to the model whatever its name, unless it is too large', async (type, start) => {
  const bytes = Buffer.from(start, 'latin1');
  const app = await startBackend({ files: { small: bytes, large: Buffer.concat([bytes], 4 * 2 ** 20) } });
  const chat = app.newChat();
  expect(await app.call(chat, 'read_file', { filePath: 'large' })).toContain('image of 4.0 MB, which is too large');
  await app.call(chat, 'read_file', { filePath: 'small' });
  expect(JSON.stringify(app.model.requests.at(-1)?.body).match(/data:image[^"]*/g)).toEqual([
    `data:image/${type};base64,${bytes.toString('base64')}`,
  ]);
});
