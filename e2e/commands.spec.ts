import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { furnish } from './support/commands.ts';
import type { Scratch } from './support/scratch.ts';
import { expect, run, test } from './support/window.ts';

const RULES = 'chat.tools.terminal.autoApprove';

function check(scratch: Scratch, args: string[], input = '') {
  const { DISPLAY: _none, ...env } = scratch.variables;
  const belay = join(import.meta.dirname, '../scripts/start.mjs');
  return spawnSync(process.execPath, [belay, 'check', '--user-data-dir', scratch.userData, ...args], {
    cwd: scratch.root,
    env,
    input,
    encoding: 'utf8',
  });
}

test('the card marks each part with its verdict and rule, and judges an edit again', async ({
  scratch,
  model,
  open,
}) => {
  furnish(scratch);
  model.script(run('git status --short && rm -rf dist && npm run build'));
  const { send, card, button, page } = await open();
  await send('Rebuild');
  await expect(card.getByRole('listitem')).toHaveText([
    /git status --short.*Only reads the workspace \(default rule git status\)/,
    /rm -rf dist.*Deletes files \(default rule rm\)/,
    /npm run build.*No rule allows it/,
  ]);
  await expect(card.locator('pre [data-outcome=flagged]')).toHaveText('rm -rf dist');
  await button('Edit parameters').click();
  await card.getByRole('textbox', { name: 'command' }).fill('cat .env; npm run build');
  await expect(card.getByRole('listitem').first()).toContainText('Reads .env: May hold keys');
  await card.getByRole('textbox', { name: 'command' }).fill('npm run build');
  await expect(card.getByRole('listitem')).toHaveCount(1);
  await button('Allow options').click();
  await expect(page.getByRole('menuitem').filter({ hasText: 'Commands that start with npm run build' })).toHaveCount(3);
  await expect(page.getByRole('menuitem').filter({ hasText: 'The exact line npm run build' })).toHaveCount(3);
});

test('a saved prefix holds for other arguments, and belay check knows it too', async ({ scratch, model, open }) => {
  furnish(scratch);
  model.script(run('git commit --dry-run'), run('git commit --short | head'));
  const { send, choose, ends, log } = await open();
  await send('Commit');
  await choose('Allow options', /for this workspace Commands that start with git commit/);
  await ends('Done.');
  await expect(log).toContainText('You allowed git commit for this workspace');
  expect(check(scratch, ['git commit -m a']).status).toBe(0);
  expect(check(scratch, ['--workspace', scratch.home, 'git commit -m a']).status).toBe(1);
});

test('a command that ran unasked names its rule, which links to the setting', async ({ scratch, model, open }) => {
  scratch.configure(model.url, { 'chat.editor': 'editor://{path}:{line}', [RULES]: { mkdir: true } });
  model.script(run('mkdir a'), run('ls'));
  const { send, ends, button, page, tab, catchLinks } = await open();
  const opened = await catchLinks();
  await send('Go');
  await ends('Done.');
  const marked = page.getByRole('region', { name: 'Command rules' }).locator('[aria-current=true]');
  await button('default rule ls').click();
  await expect(marked.locator('code')).toHaveText('ls');
  await expect(marked).toBeInViewport();
  await tab('Chat').click();
  await button('your rule mkdir').click();
  await marked.getByRole('button', { name: 'Show in file' }).click();
  const line =
    scratch
      .read(join(scratch.userData, 'settings.json'))
      .split('\n')
      .findIndex((text) => text.includes('mkdir')) + 1;
  await expect.poll(opened).toEqual([expect.stringMatching(new RegExp(`settings.json:${line}$`))]);
});

test('belay check gives the verdict without a display, and runs and writes nothing', ({ scratch }) => {
  scratch.configure(undefined, { [RULES]: { mkdir: true } });
  expect(check(scratch, ['mkdir made'])).toMatchObject({
    status: 0,
    stdout: 'allow\n  ✓ mkdir made: Allowed (your rule mkdir)\n',
  });
  expect(check(scratch, ['ls; rm a'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('! rm a: Deletes files'),
  });
  expect(check(scratch, ['--shell', 'pwsh', 'Get-ChildItem']).status).toBe(0);
  expect(existsSync(join(scratch.root, 'made'))).toBe(false);
  expect(readdirSync(scratch.userData)).toEqual(['settings.json']);
});

test('belay check --json answers line by line, and names bad input', ({ scratch }) => {
  const { status, stdout, stderr } = check(
    scratch,
    ['--json'],
    '\uFEFF{"command":"ls"}\r\n\r\nnot json\n{"command":"make"}',
  );
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(answers.map(({ decision }) => decision)).toEqual(['allow', 'ask', 'ask']);
  expect(answers[2].reasons).toMatchObject([{ subject: 'make', text: 'No rule allows it' }]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Line 3')]);
  expect(check(scratch, ['--shell', 'lisp', 'ls'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no shell "lisp"'),
  });
  expect(check(scratch, ['--workspace', 'gone', 'ls'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not exist'),
  });
});
