import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from './support/window.ts';

const FILE = '.vscode/reader.toolsets.jsonc';

test('a tool set is made by form, edited as text, and no edit is lost', async ({ scratch, open }) => {
  const { page, button, tab } = await open();
  const { keyboard } = page;
  const dialog = page.getByRole('dialog', { name: 'Configure tool sets' });
  const field = (name: string) => dialog.getByRole('textbox', { name, exact: true });
  const mistakes = dialog.getByRole('list', { name: 'Mistakes' });
  const configure = async () => {
    await tab('Settings').click();
    await button('Tools').click();
    await button('Configure tool sets').click();
  };
  await configure();
  await expect(field('Name of a new file')).toBeFocused();
  await keyboard.type('reader');
  await dialog.getByRole('combobox').selectOption('This workspace');
  await keyboard.press('Enter');
  await expect(field('Name')).toBeFocused();
  await keyboard.press('Tab');
  await keyboard.type('book');
  await field('Tools').pressSequentially('nothing, usag');
  await expect(dialog.getByRole('option', { name: /usages/ })).toBeVisible();
  await keyboard.press('Enter');
  await expect(mistakes).toHaveText(/^Line \d: nothing is no known tool[^:]*$/);
  expect((await new AxeBuilder({ page }).setLegacyMode().include('.tool-sets').analyze()).violations).toEqual([]);

  await mistakes.getByRole('button').click();
  const text = field('Text of the file');
  await expect(text).toBeFocused();
  await keyboard.type('"proble');
  await keyboard.press('Tab');
  await keyboard.type(',');
  await expect(mistakes).toBeEmpty();
  await keyboard.press('ControlOrMeta+s');
  await expect(dialog.getByRole('status')).toHaveText('Saved');
  expect(JSON.parse(scratch.read(FILE))).toEqual({
    reader: { tools: [expect.stringMatching(/problems$/), expect.stringMatching(/usages$/)], icon: 'book' },
  });

  await text.fill('{ "mine": { "tools": ["sea');
  await expect(dialog.getByRole('listbox')).toBeVisible();
  await keyboard.press('Escape');
  await expect(button('Keep editing')).toBeHidden();
  await keyboard.press('Escape');
  await expect(button('Keep editing')).toBeFocused();
  await keyboard.press('Enter');
  await expect(text).toBeFocused();

  scratch.write({ [FILE]: '{ "theirs": { "tools": ["edit"] } }' });
  await page.reload();
  await configure();
  await expect(text).toHaveValue(/mine/);
  await expect(dialog.getByRole('listbox')).toBeHidden();
  await button('Save').click();
  await button('Reload').click();
  await button('Discard').click();
  await expect(field('Name')).toHaveValue('theirs');
  await button('All files').click();
  await expect(button(/^reader.toolsets.jsonc theirs/)).toBeFocused();
  await keyboard.press('Escape');
  await expect(button('Configure tool sets')).toBeFocused();

  await tab('Chat').click();
  await button('Configure tools').click();
  await button('New tool set').click();
  await expect(field('Name of a new file')).toBeFocused();
  await expect(page.getByRole('dialog')).toHaveCount(1);
});
