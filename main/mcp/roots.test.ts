import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { rootsOf } from './roots.ts';

const scratch = createScratch();
const { root, home } = scratch;
const [notes, program] = [join(home, 'notes'), join(home, 'program')];
scratch.write({ [join(notes, 'a.txt')]: '', [join(program, 'index.js')]: '', 'docs/a.md': '' });
afterAll(scratch.remove);

test.each([
  ['no folder', ['npx', '-y', 'files'], [root]],
  ['a folder', ['npx', '-y', 'files', notes], [notes]],
  ['a folder, to a program of its own', ['files', notes], [notes]],
  ['a part of the workspace', ['npx', 'files', 'docs'], [join(root, 'docs')]],
  ['a folder in an option', ['uvx', 'files', `--directory=${notes}`], [notes]],
  ['a folder that is missing', ['npx', 'files', join(home, 'typo')], []],
  ['only the place of the program', ['uv', '--directory', program, 'run', 'files'], [root]],
  ['only the place of the packages', ['npx', `--prefix=${program}`, 'files'], [root]],
  ['a program that is a folder', ['node', program, notes], [notes]],
  ['the mounts of a container', ['docker', 'run', '-v', `${notes}:/data`, 'files', '/data'], []],
])('arguments that name %s give the right roots', (_what, [command, ...args], roots) => {
  expect(rootsOf({ type: 'stdio', command, args, cwd: root, env: {} }, root)).toEqual(roots);
});
