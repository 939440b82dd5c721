import { EventEmitter, once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, lastTold, run, test } from './support/window.ts';

const TOUCH = "node -e \"fs.writeFileSync('made', '')\"";

test('Skip runs nothing, passes on what to do instead, and the turn goes on', async ({ scratch, model, open }) => {
  model.script(run(TOUCH), { text: 'Understood.' });
  const { send, card, button, ends, log } = await open();
  await send('Make a file');
  await card.getByRole('textbox', { name: 'What to do instead' }).fill('Leave it');
  await button('Skip').click();
  await ends('Understood.');
  expect(lastTold(model)).toMatch(/skipped.*Leave it/);
  await expect(log).toContainText('Skipped');
  expect(existsSync(join(scratch.root, 'made'))).toBe(false);
});

test('edited parameters are checked, run and told to the model', async ({ scratch, model, open }) => {
  model.script(run(TOUCH));
  const { send, card, button, ends } = await open();
  await send('Make a file');
  await button('Edit parameters').click();
  const command = card.getByRole('textbox', { name: 'command' });
  await command.fill('');
  await expect(card.getByRole('alert')).toContainText('must not be empty');
  await expect(button('Allow')).toBeDisabled();
  await command.fill('node -p 6*7');
  await button('Allow').click();
  await ends('Done.');
  expect(lastTold(model)).toMatch(/The user edited this call[^]*node -p 6\*7[^]*42/);
  expect(existsSync(join(scratch.root, 'made'))).toBe(false);
});

const scopes = [
  { item: 'Allow once', reach: 0 },
  { item: 'Allow for this chat', reach: 1 },
  { item: 'Allow for this workspace', reach: 2 },
  { item: 'Allow always', reach: 3 },
];
for (const { item, reach } of scopes) {
  test(`“${item}” holds that far and no further after a restart`, async ({ scratch, model, open }) => {
    scratch.write({ '../other/readme.txt': '' });
    model.script(run('node -p 1'), { text: 'First.' });
    let window = await open();
    await window.send('Run it');
    await window.choose('Allow options', item);
    await window.ends('First.');
    await window.app.close();

    const runsUnasked = async (name: string) => {
      model.script(run('node -p 1'), { text: name });
      await window.send('Again');
      await expect(window.card.or(window.log.getByText(name))).toBeVisible();
      const asked = await window.card.isVisible();
      if (asked) await window.button('Skip').click();
      await window.ends(name);
      return !asked;
    };
    window = await open();
    await expect(window.log).toContainText('First.');
    expect(await runsUnasked('Same chat.')).toBe(reach >= 1);
    await window.button('New chat').click();
    expect(await runsUnasked('Other chat.')).toBe(reach >= 2);
    await window.app.close();
    window = await open({ folder: join(scratch.home, 'other') });
    expect(await runsUnasked('Other folder.')).toBe(reach >= 3);
  });
}

test('a revoked approval asks again', async ({ model, open }) => {
  model.script(run('node -p 1'), { text: 'First.' }, run('node -p 1'));
  const { send, choose, ends, tab, button, card, page } = await open();
  await send('Run it');
  await choose('Allow options', 'Allow always');
  await ends('First.');
  await tab('Settings').click();
  await button('Approvals').click();
  await button('Revoke').click();
  await expect(page.getByText('None yet.')).toBeVisible();
  await tab('Chat').click();
  await send('Again');
  await expect(card).toBeVisible();
});

test('a path that leaves the workspace by a link asks, and shows where it leads', async ({ scratch, model, open }) => {
  scratch.write({ '../private/diary.txt': 'Dear diary' });
  symlinkSync(join(scratch.home, 'private'), join(scratch.root, 'docs'), 'junction');
  model.script({ calls: [['read_file', { filePath: 'docs/diary.txt' }]] });
  const { send, card, button, ends } = await open();
  await send('Read the docs');
  await expect(card).toContainText(join(scratch.home, 'private', 'diary.txt'));
  await expect(card).toContainText('Outside the workspace');
  expect(model.requests).toHaveLength(1);
  await button('Allow').click();
  await ends('Done.');
  expect(lastTold(model)).toBe('Dear diary');
});

test('a protected file asks with its diff', async ({ scratch, model, open }) => {
  scratch.write({ 'package.json': '{ "version": "1" }\n' });
  model.script({
    calls: [['replace_string_in_file', { filePath: 'package.json', oldString: '"1"', newString: '"2"' }]],
  });
  const { send, card } = await open();
  await send('Bump it');
  await expect(card.locator('[data-sign="+"]')).toHaveText('{ "version": "2" }');
  await expect(card).toContainText('protected file');
  expect(scratch.read('package.json')).toContain('"1"');
});

test('a card shows hidden characters, and leaves the keyboard with someone who is typing', async ({ model, open }) => {
  const user = new EventEmitter();
  const typing = once(user, 'typed');
  model.script(() => typing.then(() => run('node a\u202Eb\u200B\r')));
  const { send, card, message, page } = await open();
  await send('Go');
  await page.keyboard.type('one ');
  user.emit('typed');
  await expect(card).toContainText('node aU+202EbU+200BU+000D');
  await page.keyboard.type('two');
  await expect(message).toHaveValue('one two');
});

test('a double click on Allow does not allow the next call', async ({ model, open }) => {
  model.script(run('node -p 1'), run('node -p 2'), { text: 'Over.' });
  const { send, card, button, page, ends } = await open();
  await send('Go');
  await button('Allow').click();
  await expect(card).toContainText('node -p 2');
  await button('Allow').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button('Skip').click();
  await ends('Over.');
  expect(lastTold(model)).toContain('skipped');
});

test('Allow all warns once, stays marked, and does not pass to a new chat', async ({ model, open }) => {
  model.script(run('node -p 6*7'));
  const { choose, page, button, send, ends } = await open();
  await choose(/^Permissions/, 'Allow all');
  await expect(page.getByRole('alertdialog')).toContainText('only once');
  await button('Allow all').click();
  await send('Go');
  await ends('Done.');
  expect(lastTold(model)).toContain('42');
  await expect(button('Permissions: Allow all')).toBeVisible();
  await button('New chat').click();
  await choose('Permissions: Ask first', 'Allow all');
  await expect(button('Permissions: Allow all')).toBeVisible();
});

test('a workspace setting that widens applies only once accepted', async ({ scratch, model, open }) => {
  scratch.write({ '.vscode/settings.json': '{ "chat.tools.edits.autoApprove": { "**/AGENTS.md": true } }' });
  const write = { calls: [['create_file', { filePath: 'AGENTS.md', content: 'x' }]] as [string, object][] };
  model.script(write, { text: 'First.' }, write, { text: 'Second.' });
  const { send, button, ends, page } = await open();
  await send('Write it');
  await button('Skip').click();
  await ends('First.');
  const banner = page.getByRole('region', { name: 'Workspace settings' });
  await button('Review').click();
  await expect(banner).toContainText('"**/AGENTS.md": true');
  await button('Accept').click();
  await expect(banner).toBeHidden();
  await send('Again');
  await ends('Second.');
  expect(scratch.read('AGENTS.md')).toBe('x');
});

test('a settings file that breaks is named with its line until it is mended', async ({ scratch, open }) => {
  const { page } = await open();
  scratch.write({ '.vscode/settings.json': '{\n  "a": 1\n  "b": 2\n}' });
  await expect(page.getByRole('alert')).toContainText(/settings.json, line 3.*Auto-approval is off/);
  scratch.write({ '.vscode/settings.json': '{}' });
  await expect(page.getByRole('alert')).toBeHidden();
});
