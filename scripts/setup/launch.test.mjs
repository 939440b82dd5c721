import path from 'node:path';
import { expect, test } from 'vitest';
import { launchArguments } from './launch.mjs';

const typedIn = path.resolve('/home/ada');

test('paths are relative to where the command was typed', () => {
  const args = ['site', '--user-data-dir=data', '--disable-gpu'];
  expect(launchArguments({ app: 'app', args, typedIn, asRoot: false })).toEqual([
    'app',
    path.join(typedIn, 'site'),
    `--user-data-dir=${path.join(typedIn, 'data')}`,
    '--disable-gpu',
  ]);
});

test("only root goes without Chromium's sandbox", () => {
  expect(launchArguments({ app: 'app', args: [], typedIn, asRoot: true })).toEqual(['app', '--no-sandbox']);
  expect(launchArguments({ app: 'app', args: [], typedIn, asRoot: false })).toEqual(['app']);
});
