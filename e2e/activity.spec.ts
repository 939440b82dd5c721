import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectAccessible } from './support/axe.ts';
import { expect, run, test, type Window } from './support/window.ts';

function paletteOf({ page }: Window) {
  const dialog = page.getByRole('dialog', { name: 'Command palette' });
  const input = dialog.getByRole('combobox');
  const first = dialog.getByRole('option').first();
  const open = async () => {
    await page.keyboard.press('ControlOrMeta+Shift+P');
    await expect(input).toBeFocused();
  };
  const pick = async (typed: string, title: string) => {
    await page.keyboard.type(typed);
    await expect(first).toContainText(title);
    await expect(first).toHaveAttribute('data-highlighted');
    await page.keyboard.press('Enter');
  };
  return { dialog, input, first, open, pick };
}

test('the palette leads to the activity, which searches, exports and proposes', async ({ scratch, model, open }) => {
  const window = await open();
  const { app, page, button, card, message } = window;
  const palette = paletteOf(window);
  const commands = ['acme build', 'acme lint', 'acme check', 'rm -f old.log'];
  model.script({
    calls: [
      ['list_dir', { path: '.' }],
      ['no_such_tool', {}],
    ],
  });
  model.script(...commands.map((line) => run(line)));
  await window.send('Check the project');
  for (const line of commands.slice(0, -1)) {
    await expect(card).toContainText(line);
    await button('Allow').click();
  }
  await expect(card).toContainText('rm -f old.log');

  await test.step('Esc closes the palette alone, and gives the keyboard back', async () => {
    await button('Skip').focus();
    await page.keyboard.press('ControlOrMeta+Shift+P');
    await page.keyboard.type('ch');
    await expect(palette.input).toHaveValue('ch');
    await expect(palette.first).toHaveText(/Chat: New Chat.*(Ctrl |⌘)N/);
    await expectAccessible(page, '.palette');
    await page.keyboard.press('Escape');
    await expect(button('Skip')).toBeFocused();
  });

  await test.step('commands apply to the chat, and recent ones come first', async () => {
    await palette.open();
    await palette.pick('stop', 'Chat: Stop');
    await expect(card).toBeHidden();
    await expect(button('Stop')).toBeHidden();
    await palette.open();
    await expect(palette.dialog).not.toContainText('Chat: Stop');
    await palette.pick('swag', 'Switch Agent');
    await expect(palette.first).toContainText('current');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(button('Agent: Ask')).toBeVisible();
    await expect(message).toBeFocused();
    await app.evaluate(({ Menu }) => void Menu.getApplicationMenu()?.getMenuItemById('palette')?.click());
    await expect(palette.input).toBeFocused();
    await palette.pick('', 'Switch Agent');
    await palette.pick('agent', 'Agent');
    await palette.open();
    await palette.pick('chat: configure tool sets', 'Chat: Configure Tool Sets');
    await expect(page.getByRole('dialog', { name: 'Configure tool sets' })).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
    await palette.open();
    await palette.pick('activity', 'Settings: Activity');
  });

  const calls = page.getByRole('list', { name: 'Calls' }).locator('> li');
  const proposals = page.getByRole('region', { name: 'Proposed rules' });
  await expect(calls).toHaveCount(6);
  await expect(proposals).toContainText('Commands that start with acme');
  await calls.first().getByRole('button').click();
  await expect(calls.first()).toContainText(/Interrupted.*got no answer.*default rule rm/);
  await expectAccessible(page, '.page');

  await page.getByRole('combobox', { name: 'Decided by' }).selectOption('You');
  await expect(calls).toHaveCount(3);
  await page.getByRole('searchbox', { name: 'Search activity' }).fill('LINT');
  await expect(calls).toHaveText([/acme lint.*Failed/]);
  const file = join(scratch.base, 'calls.jsonl');
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, file);
  await button('Export…').click();
  await expect(page.getByText('Wrote 1 call')).toBeVisible();
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ version: 1, subject: 'acme lint', decidedBy: 'user' });

  await button('Allow for this workspace').click();
  await expect(proposals).toContainText('Saved.');
  await palette.open();
  await palette.pick('switch chat', 'Switch Chat');
  await palette.pick('project', 'Check the project');
  await expect(message).toBeFocused();

  await test.step('a chat is renamed and deleted without its line in the list', async () => {
    await expect(page.getByText('acme build')).toBeVisible();
    await button('Show or hide chats').click();
    await palette.open();
    await palette.pick('rename', 'Rename Chat');
    await expect(page.getByLabel('Chat title')).toBeFocused();
    await page.keyboard.type('Checked\n');
    await expect(message).toBeFocused();
    await palette.open();
    await palette.pick('delete', 'Delete Chat');
    await expect(page.getByRole('alertdialog')).toContainText('“Checked”');
    await button('Delete').press('Enter');
    await expect(page.getByText('acme build')).toBeHidden();
  });
});
