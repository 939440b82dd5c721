import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parseLaunch } from './arguments.ts';

const cwd = resolve('here');

test.each([
  [['belay', 'shop', '--user-data-dir=data'], false],
  [['belay', '--user-data-dir', 'data', 'shop'], false],
  [['electron', '--inspect=0', '--no-sandbox', '.', 'shop', '--user-data-dir=data'], true],
])('%j names a folder and a data folder', (argv, namesApp) => {
  expect(parseLaunch(argv, cwd, namesApp)).toEqual({ folder: resolve(cwd, 'shop'), userData: resolve(cwd, 'data') });
});

test('the app’s own path is no folder to open', () => {
  expect(parseLaunch(['electron', '.'], cwd, true)).toEqual({});
});

test('what follows `check` is its own, and a folder of that name needs a path', () => {
  const check = ['--shell', 'zsh', 'ls -l'];
  expect(parseLaunch(['belay', '--no-sandbox', 'check', ...check], cwd, false)).toEqual({ check });
  expect(parseLaunch(['belay', './check'], cwd, false)).toEqual({ folder: resolve(cwd, 'check') });
  expect(parseLaunch(['belay', '--user-data-dir', 'check'], cwd, false)).toEqual({ userData: resolve(cwd, 'check') });
});
