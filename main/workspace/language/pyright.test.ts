import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { nodeOnLoginPath } from '../../../e2e/support/projects.ts';

const command = join(import.meta.dirname, '../../../node_modules/.bin/pyright-langserver');

test('pyright finds problems and usages across modules, and follows the disk', async () => {
  const { newChat, call, scratch } = await startBackend({
    files: {
      ...nodeOnLoginPath,
      'prices.py': 'def total(cents: int):\n    return cents\n',
      'cart.py': 'from prices import total\ntotal("12")\n',
    },
    settings: { 'chat.languageServers': { pyright: { command } } },
  });
  const chat = newChat({ level: 'all' });
  const check = () => call(chat, 'get_errors', { filePaths: ['cart.py'] });
  expect(await check()).toMatch(/^1 problem.*\ncart\.py:2:7: error: .*reportArgumentType/);
  scratch.write({
    'prices.py': 'def total(cents: str):\n    return cents\n',
    'new.py': 'import prices\nprices.total("")',
  });
  expect(await check()).toBe('No problems in 1 file checked (cart.py).');
  expect(await call(chat, 'list_code_usages', { symbolName: 'total' })).toBe(
    '1 definition:\nprices.py:1: def total(cents: str):\n3 references:\n' +
      'cart.py:1: from prices import total\ncart.py:2: total("12")\nnew.py:2: prices.total("")',
  );
  rmSync(join(scratch.root, 'prices.py'));
  expect(await check()).toContain('"prices" could not be resolved');
  scratch.write({ 'prices.py': 'def total(cents: str): ...\n' });
  expect(await check()).toMatch(/^No problems/);
});

test('pyright finds what is in .venv and src, and what its configuration ignores is owned up to', async () => {
  const { newChat, call } = await startBackend({
    files: {
      ...nodeOnLoginPath,
      'pyproject.toml': '[tool.pyright]\r\nexclude = [".venv"]\r\nignore = ["old"]\r\n',
      '.venv/lib/python3.12/site-packages/dep/__init__.py': '',
      'src/shop/__init__.py': '',
      'tests/a.py': 'import dep, shop\n',
    },
    settings: { 'chat.languageServers': { pyright: { command } } },
  });
  expect(await call(newChat({ level: 'all' }), 'get_errors', {})).toMatch(/^No problems in 2 files.*\n.*under ignore/);
});
