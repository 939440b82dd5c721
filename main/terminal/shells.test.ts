import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { shells } from '../../e2e/support/shells.ts';
import { chooseShell, findProgram } from './shells.ts';

test.each([...shells, 'dash'])('%s reads back any text that was quoted for it', async (path) => {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const { dialect } = chooseShell({ path }, {});
  const unit = fc.constantFrom(...Array.from('\'"\\`$!*?~#;&|(){}[]%‘’‚‛“” \t\naé😀'));
  const values = await fc.sample(fc.string({ unit, minLength: 1 }), { seed: 1, numRuns: 300 });
  const file = join(scratch.root, `script${dialect.fileExtension}`);
  const lines = values.map((value, index) => dialect.assign(`V${index}`, value));
  scratch.write({ [file]: `${lines.join('\n')}\n/usr/bin/env -0\n` });

  const variables = execFileSync(path, [file], { env: scratch.variables, encoding: 'utf8' }).split('\0');
  expect(variables).toEqual(expect.arrayContaining(values.map((value, index) => `V${index}=${value}`)));
});

test('Windows gets PowerShell unless a profile names cmd, and macOS a login shell', () => {
  expect(chooseShell(null, { ComSpec: 'cmd.exe' }, 'win32').dialect.kind).toBe('pwsh');
  expect(chooseShell({ path: String.raw`C:\Windows\cmd.exe` }, {}, 'win32')).toMatchObject({ name: 'cmd' });
  expect(chooseShell(null, { SHELL: '/bin/zsh' }, 'darwin').args).toEqual(['-l']);
});

test('a shell that is given a command of its own counts as one without integration', () => {
  expect(chooseShell({ path: 'bash', args: ['-c', 'ssh box'] }, {}).dialect.kind).toBe('other');
});

test('a program is never looked for in a relative folder of PATH', () => {
  expect(findProgram('package.json', { PATH: '.' })).toBeUndefined();
  expect(findProgram('package.json', { PATH: process.cwd() })).toBe(join(process.cwd(), 'package.json'));
});
