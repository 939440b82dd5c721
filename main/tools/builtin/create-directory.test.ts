import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';

test('a folder is made with its parents, never in place of a file, and outside only after a yes', async () => {
  const app = await startBackend({ files: { file: '' } });
  const chat = app.newChat();
  const make = (dirPath: string) => app.call(chat, 'create_directory', { dirPath });
  await make('a/b/');
  expect(statSync(join(app.scratch.root, 'a/b')).isDirectory()).toBe(true);
  expect(await make('a')).toBe('The folder a already exists.');
  expect(await make('file')).toContain('is not a folder');
  expect(await make('file/a')).toContain('file is a file');
  expect(await app.asks(chat, 'create_directory', { dirPath: '../other' })).toBe(true);
});
