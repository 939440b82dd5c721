import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { absolutePath, contains, realPath } from './paths.ts';

const scratch = createScratch();
const { root, home } = scratch;
afterAll(scratch.remove);

test('a path may be relative, start at home or be a file URL', () => {
  expect(absolutePath('a/../b', root)).toBe(join(root, 'b'));
  expect(absolutePath('~/a', root)).toBe(join(homedir(), 'a'));
  expect(absolutePath('~a', root)).toBe(join(root, '~a'));
  expect(absolutePath(pathToFileURL(join(root, 'a b')).href, null)).toBe(join(root, 'a b'));
});

test('a folder contains a name that starts with dots, but not a neighbour that starts with its name', () => {
  expect([join(root, '..a'), root, `${root}-2`, home].map((path) => contains(root, path))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test('a path resolves, before it exists, to where the system then puts it', async () => {
  let round = 0;
  const route = fc.array(fc.constantFrom('dir', 'up', 'out', 'chain', 'gone', 'after', 'new'), { maxLength: 4 });
  const property = fc.property(route, (parts) => {
    const base = join(root, String(round++));
    for (const folder of ['in/dir', 'far/deep']) mkdirSync(join(base, folder), { recursive: true });
    const links = { 'dir/up': '..', out: '../far/deep', chain: 'out', gone: '../far/none', after: 'out/../unborn' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(base, 'in', name), 'dir');
    // Windows folds `..` before it follows a link.
    fc.pre(process.platform !== 'win32' || !parts.includes('after'));
    const path = join(base, 'in', ...parts, 'file');
    const predicted = realPath(path);
    expect(existsSync(path)).toBe(false);
    mkdirSync(dirname(predicted), { recursive: true });
    writeFileSync(predicted, '');
    expect(realpathSync.native(path)).toBe(predicted);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
