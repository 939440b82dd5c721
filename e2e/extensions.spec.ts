import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { createVSIX } from '@vscode/vsce';
import { EXAMPLE, putExtension } from './support/extensions.ts';
import { expect, lastTold, test } from './support/window.ts';

test('a packaged extension is installed and used, beside one that throws and one that spins', async ({
  scratch,
  model,
  open,
}) => {
  const packagePath = join(scratch.base, 'todos.vsix');
  await createVSIX({ cwd: EXAMPLE, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  scratch.write({ 'src/a.ts': 'let a;\n// TODO: name it better\n' });
  putExtension(scratch, 'thrower', { code: `throw new Error('no luck')`, tools: { never: '' } });
  putExtension(scratch, 'spinner', {
    tools: {
      spin: `await vscode.window.showInputBox(); await vscode.window.showWarningMessage('Spinning'); for (;;);`,
    },
  });
  const { page, button, message, log, card, send, ends, tab } = await open();

  await button('Configure tools').click();
  await button('Install extension').click();
  const path = page.getByRole('textbox', { name: 'Path of a .vsix or a folder' });
  await path.fill(packagePath);
  await button('Review').press('Enter');
  await expect(path).toBeFocused();
  await expect(page.getByRole('group', { name: 'Install extension' })).toContainText(
    /It runs with your rights.*#findTodos.*@todos/,
  );
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  await button('Install').click();
  const row = page.getByRole('listitem', { name: 'TODO Finder' });
  await expect(row).toContainText('Starts when needed');

  await tab('Chat').click();
  model.script({ calls: [['todos_find', { files: 'src/**' }]] }, { text: 'One is left.' });
  await message.fill('Use #findT');
  await page.getByRole('option', { name: /findTodos/ }).click();
  await expect(message).toHaveValue('Use #findTodos ');
  await message.press('Enter');
  await expect(card.getByRole('figure', { name: 'The extension says' })).toContainText(
    /Find TODO comments.*This reads the files that match src\/\*\*/,
  );
  await button('Allow').click();
  await ends('One is left.');
  expect(lastTold(model)).toBe('src/a.ts:2 TODO: name it better');

  await message.fill('@to');
  await message.press('Tab');
  await message.pressSequentially('/l');
  await message.press('Tab');
  await expect(message).toHaveValue('@todos /list ');
  await message.press('Enter');
  await ends('src/a.ts:2 TODO: name it better');
  await expect(message).toHaveValue('@todos ');
  await button('1 reference').click();
  await expect(button('src/a.ts:2')).toBeVisible();
  model.script({ text: ['Rename ', 'the variable.'] });
  await button('Which should I do first?').click();
  await ends('Rename the variable.');

  model.script({ calls: [['never', {}]] }, { calls: [['spin', {}]] });
  await send('Try the others');
  await expect(log).toContainText('could not be activated: no luck');
  await button('Allow').click();
  const input = page.getByRole('textbox', { name: 'Enter a value' });
  await expect(input).toBeFocused();
  await expect(button('Stop')).toBeVisible();
  await input.press('Escape');
  await expect(page.getByRole('form', { name: 'From the extension spinner' })).toContainText('Spinning');
  await button('Stop').click();
  await expect(button('Stop')).toBeHidden();

  await tab('Settings').click();
  await expect(page.getByRole('listitem', { name: 'spinner' })).toContainText('did not heed Stop, and was ended');
  await button(/^thrower/).click();
  await expect(page.getByRole('region', { name: 'Log of thrower' })).toContainText('main.js:3');
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await page.keyboard.type('count todo');
  await page.getByRole('option', { name: 'TODO Finder: Count TODO comments' }).click();
  await expect(page.getByRole('form', { name: 'From the extension TODO Finder' })).toContainText('TODO comments: 1');
  await row.getByRole('button', { name: 'Disable' }).press('Enter');
  await expect(row).toContainText('Disabled');
});
