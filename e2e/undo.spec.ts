import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { git, treeOf } from './support/trees.ts';
import { expect, run, test, type Window } from './support/window.ts';

const barOf = ({ page }: Window) => page.getByRole('region', { name: 'Changed files' });
const create = (filePath: string): { calls: [string, object][] } => ({
  calls: [['create_file', { filePath, content: `${filePath}\n` }]],
});

test.beforeEach(({ scratch, model }) => scratch.configure(model.url, { 'chat.tools.global.autoApprove': true }));

test('undo after sed -i, mv and rm restores bytes and modes, and leaves .git and ignored files alone', async ({
  scratch,
  model,
  open,
}) => {
  scratch.write({
    '.gitignore': 'node_modules\n',
    '.env': 'TOKEN=hush\n',
    'src/cart.ts': 'const rate = 1;\r\nexport { rate };',
    'bin/run.sh': '#!/bin/sh\n',
    'logo.png': randomBytes(300),
    ...Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`node_modules/${index}`, randomBytes(100_000)])),
  });
  chmodSync(join(scratch.root, 'bin/run.sh'), 0o751);
  chmodSync(join(scratch.root, 'logo.png'), 0o440);
  git(scratch, 'init');
  git(scratch, 'add', 'src', 'bin');
  scratch.write({ 'bin/run.sh': '#!/bin/sh\necho not staged\n' });
  const before = treeOf(scratch.root);
  const command =
    'sed -i.bak s/1/2/ src/cart.ts && mv bin tools && rm -f logo.png .env src/cart.ts.bak node_modules/new';
  model.script(run(`${command} && mkdir node_modules/.cache && rmdir node_modules/.cache`), { text: 'Tidied.' });
  const window = await open();
  const { send, ends, button, page, log } = window;
  const bar = barOf(window);
  await send('Tidy up');
  await ends('Tidied.');
  const after = treeOf(scratch.root);
  await expect(bar).toContainText('5 files changed+3−4');

  await button('Review').click();
  await expect(bar).toContainText('node_modules cannot be undone: ignored by git');
  await button(/^src\/cart.ts/).click();
  await expect(bar.getByRole('figure')).toContainText('const rate = 2;');
  await button(/^\.env/).click();
  await expect(button('Show the content')).toBeVisible();
  await expect(bar).not.toContainText('hush');
  await button('Show the content').click();
  await expect(bar).toContainText('TOKEN=hush');
  expect((await new AxeBuilder({ page }).setLegacyMode().include('.changes').analyze()).violations).toEqual([]);

  await button('Undo').click();
  await expect(log).toContainText('You undid the changes to 5 files.');
  expect(treeOf(scratch.root)).toEqual(before);
  await button('Redo').click();
  await expect(log).toContainText('You redid');
  expect(treeOf(scratch.root)).toEqual(after);
  await button('Revert logo.png').click();
  await expect(bar).toContainText('4 files changed');
  expect(treeOf(scratch.root)).toEqual({ ...after, 'logo.png': before['logo.png'] });

  await send('And now?');
  await ends('Done.');
  expect(JSON.stringify(model.requests.at(-1)?.messages)).toContain('undid changes made in this chat to: logo.png');
  const store = join(scratch.userData, 'undo');
  expect(readdirSync(store).reduce((sum, name) => sum + statSync(join(store, name)).size, 0)).toBeLessThan(1_000_000);
});

test('undo in one of two chats leaves the other’s work, and asks about the user’s later edit', async ({
  scratch,
  model,
  open,
}) => {
  let resolve = () => {};
  const otherDone = new Promise<void>((done) => (resolve = done));
  model.script(run('echo a > a; echo b > b'), async () => (await otherDone, { text: 'First done.' }));
  const window = await open();
  const { send, ends, button, page } = window;
  await send('First');
  await expect(button('Undo')).toBeDisabled();
  await button('New chat').click();
  model.script(create('theirs'), { text: 'Second done.' });
  await send('Second');
  await ends('Second done.');
  await expect(barOf(window)).toContainText('1 file changed');
  resolve();
  await button(/^First/).click();
  await ends('First done.');
  await expect(barOf(window)).toContainText('1 may not be this chat’s');

  scratch.write({ b: 'mine' });
  await button('Undo').click();
  await expect(page.getByRole('alertdialog').getByRole('listitem')).toHaveText([
    /^b.*edited since/,
    /^theirs.*Another chat/,
  ]);
  await button('Undo only the rest').click();
  await expect(window.log).toContainText('You undid the changes to a.');
  expect(readdirSync(scratch.root)).toEqual(['b', 'theirs']);
  expect(scratch.read('b')).toBe('mine');
});

test('undo survives a kill in the middle of a turn', async ({ scratch, model, open }) => {
  scratch.write({ a: 'old' });
  model.script(run('echo new > a; echo new > b; sleep 600'));
  const first = await open();
  await first.send('Go');
  await expect.poll(() => existsSync(join(scratch.root, 'b'))).toBe(true);
  await first.kill();

  const { button, log } = await open();
  await button(/^Go/).click();
  await button('Undo').click();
  await button('Undo anyway').click();
  await expect(log).toContainText('You undid');
  expect([readdirSync(scratch.root), scratch.read('a')]).toEqual([['a'], 'old']);
});

test('editing a message, also after a restart, restores the files and goes on from there', async ({
  scratch,
  model,
  open,
}) => {
  const first = await open();
  for (const name of ['one', 'two', 'three']) {
    model.script(create(name), { text: `Made ${name}.` });
    await first.send(`Make ${name}`);
    await first.ends(`Made ${name}.`);
  }
  await first.app.close();

  const { button, page, log, ends } = await open();
  await button('Edit message').nth(1).click();
  await expect(page.getByRole('checkbox', { name: 'Restore the 2 files changed since this message' })).toBeChecked();
  for (let left = 'two'.length; left > 0; left--) await page.keyboard.press('Backspace');
  await page.keyboard.type('nothing');
  await expect(page.getByRole('textbox', { name: 'Edited text' })).toHaveValue('Make nothing');
  await button('Resend').click();
  await ends('Done.');
  await expect(log).toContainText(/Made one\..*Make nothing/);
  await expect(log).not.toContainText('two');
  expect(readdirSync(scratch.root)).toEqual(['one']);
  expect(JSON.stringify(model.requests.at(-1)?.messages)).not.toMatch(/Make two|three/);
});
