import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listProcesses, readProc } from '../main/processes/process-table.ts';
import { obstacle } from './support/sandbox-obstacle.ts';
import { expect, lastTold, run, test } from './support/window.ts';

test('the first card offers the sandbox, and rows tell what it did', async ({ scratch, model, open }) => {
  test.skip(obstacle !== '', obstacle);
  scratch.write({ 'build.sh': 'echo built > made; echo more > ../beside' });
  model.script(run('sh build.sh'), run('sh build.sh', { outsideSandbox: true }));
  const { send, card, button, ends, log, page, kill } = await open();
  await send('Build it');
  await expect(card).toContainText('Undo cannot restore files that git ignores');
  await button('Use the sandbox').click();
  await expect(card).toContainText('Runs outside the sandbox, since the model asks for that');
  await expect(log.getByText('sandboxed')).toHaveCSS('margin', '0px');
  await expect(log).toContainText('The sandbox blocked a write outside the workspace');
  expect(lastTold(model)).toContain('Read-only file system');
  await button('Allow').click();
  await ends('Done.');
  await expect(log).toContainText('outside the sandbox');
  expect([scratch.read('made'), scratch.read('../beside')]).toEqual(['built\n', 'more\n']);

  await button('Permissions: Sandbox').click();
  await page.getByRole('menuitemradio', { name: 'Ask first' }).click();
  await expect(button('Permissions: Ask first')).toBeVisible();

  // Bubblewrap and the supervisor name a folder of this test.
  const left = () => listProcesses().filter(({ pid }) => readProc(`${pid}/cmdline`).includes(scratch.userData));
  expect(existsSync(join(scratch.root, '.vscode'))).toBe(true);
  await kill();
  await expect.poll(() => [left(), readdirSync(scratch.root).toSorted()]).toEqual([[], ['build.sh', 'made']]);
});
