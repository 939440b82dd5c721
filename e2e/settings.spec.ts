import { join } from 'node:path';
import { expectAccessible } from './support/axe.ts';
import { expect, run, test } from './support/window.ts';

const URLS = 'chat.tools.urls.autoApprove';

test('settings are found, changed, tested and reset by keyboard, pass axe, and the file stays the truth', async ({
  scratch,
  model,
  open,
}) => {
  test.slow();
  const file = join(scratch.userData, 'settings.json');
  const long = `node -p 2 ${'x'.repeat(200)} end`;
  model.script(run('node -p 1'), run(long), { text: 'First.' }, run(long));
  const { app, page, tab, button, send, card, choose, ends } = await open();
  const { keyboard } = page;
  const command = async (name: string) => {
    await keyboard.press('ControlOrMeta+Shift+P');
    await page.getByRole('dialog', { name: 'Command palette' }).getByRole('combobox').fill(name);
    await expect(page.getByRole('dialog').getByRole('option').first()).toContainText(name);
    await keyboard.press('Enter');
  };
  const verdict = page.getByRole('status', { name: 'Verdict' });
  const row = (text: string) => page.locator('.entry').filter({ has: page.getByText(text, { exact: true }) });

  await keyboard.press('ControlOrMeta+,');
  await button('Terminal rules').press('Enter');
  await page.getByRole('textbox', { name: 'Test a command' }).fill('node -p 1');
  await expect(verdict).toContainText('Command asks');
  await button('Add rule').press('Enter');
  await keyboard.type('/(/\n');
  await expect(page.getByRole('alert')).toContainText('cannot work');
  await keyboard.press('ControlOrMeta+a');
  await keyboard.type('node -p 1\n');
  await expect(verdict).toContainText(/Command is allowed.*your rule node -p 1/);
  await expect(button('Add rule')).toBeFocused();
  await tab('Chat').click();
  await send('Go');
  await expect(card).toContainText('node -p 2');
  await choose('Allow options', 'Allow always');
  await ends('First.');

  await tab('Settings').click();
  await button('URL rules').press('Enter');
  const [broad, narrow] = ['    "*.a.test": true', '    // private\n    "x.a.test": false'];
  const before = scratch.read(file);
  const withRules = (...rules: string[]) => before.replace('{', `{\n  "${URLS}": {\n${rules.join(',\n')}\n  },`);
  scratch.write({ [file]: withRules(broad, narrow) });
  await expect(row('x.a.test')).toContainText('Shadowed: *.a.test');
  await page.getByRole('textbox', { name: 'Test a URL' }).fill('x.a.test');
  await expect(verdict).toContainText('Request is allowed');
  const up = row('x.a.test').getByRole('button', { name: 'Move up' });
  await up.press('Enter');
  await expect(verdict).toContainText('Request asks');
  await expect(up).toBeFocused();
  expect(scratch.read(file)).toBe(withRules(narrow, broad));

  scratch.write({ [file]: `${withRules(narrow, broad)}\n]` });
  await expect(page.getByRole('alert')).toContainText('Auto-approval is off');
  await row('x.a.test').getByRole('button', { name: 'Remove' }).press('Enter');
  await expect(page.locator('.toasts')).toContainText(/line \d+.*nothing was changed/);
  expect(scratch.read(file)).toBe(`${withRules(narrow, broad)}\n]`);
  await button('Dismiss').click();
  scratch.write({ [file]: before });
  await expect(page.getByRole('alert')).toBeHidden();

  await command('Manage Trusted Domains');
  await expect(page.getByLabel('Domain to trust')).toBeFocused();
  await keyboard.type('b.test\n');
  await button('Revoke').waitFor();
  await tab('Chat').click();
  await command('Reset Tool Confirmations');
  await expect(page.getByRole('region', { name: 'What will go' })).toContainText(/node -p 2 x+ end.*b\.test/);
  await button('Reset').press('Enter');
  await expect(page.getByText('None yet.')).toBeVisible();
  await tab('Chat').click();
  await send('Again');
  await expect(card).toContainText('node -p 2');

  scratch.configure(model.url, { [URLS]: { '*.a.test': true, 'x.a.test': false, 'ftp://b': true } });
  scratch.write({
    '.vscode/settings.json': '{ "chat.agent.maxRequests": 500, "chat.tools.edits.autoApprove": { "a": true } }',
  });
  const search = page.getByRole('searchbox', { name: 'Search settings' });
  await tab('Settings').click();
  await search.fill('theme');
  await expect(page.getByRole('main').getByRole('heading', { level: 2 })).toHaveText(['Window']);
  await page.getByRole('combobox', { name: 'Theme' }).selectOption('Dark');
  await expect.poll(() => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');
  // Nearly everything holds this letter, so all pages are checked at once.
  await search.fill('e');
  await page.getByLabel('createFile', { exact: true }).waitFor();
  await expectAccessible(page, 'main', ['wcag2a', 'wcag2aa', 'wcag21aa']);
  await search.fill('no such thing');
  await expect(page.getByText('No setting, rule or approval')).toBeVisible();

  await search.fill('createFile');
  await page.getByRole('checkbox', { name: 'createFile' }).press('Space');
  await expect(page.getByRole('checkbox', { name: 'createFile' })).toBeChecked();
  expect(scratch.read(join(scratch.userData, 'settings.json'))).toContain('"createFile": false');

  await button('Workspace').click();
  await button('Accept').first().click();
  await expect(page.getByRole('region', { name: 'Set by this folder' })).toContainText('maxRequests: 500');
  await expect(button('Accept')).toBeFocused();
  await search.fill('requests turn');
  const requests = page.getByRole('textbox', { name: 'Requests in one turn' });
  await requests.fill('many');
  await requests.press('Enter');
  await expect(page.getByRole('listitem').getByRole('alert')).toContainText('expected number');
  await requests.fill('7');
  await requests.press('Enter');
  await expect.poll(() => scratch.read('.vscode/settings.json')).toContain('"chat.agent.maxRequests": 7,');

  await button('Approvals').click();
  await page.getByRole('checkbox', { name: 'Allow all, everywhere' }).click();
  await expect(page.getByRole('alertdialog')).toContainText('only once');
  await button('Allow all').click();
  await expect(page.getByText('Every chat runs everything unasked')).toBeVisible();
  await tab('Chat').click();
  await expect(button('Permissions: Allow all')).toBeVisible();

  await tab('Settings').click();
  await search.fill('providers');
  await button('Remove local').press('Enter');
  await button('Remove').press('Enter');
  await expect(page.getByRole('region', { name: 'Providers' })).toContainText('None is set up.');
  await expect(page.getByRole('heading', { name: 'Providers' })).toBeFocused();
});
