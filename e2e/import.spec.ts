import { join } from 'node:path';
import { expectAccessible } from './support/axe.ts';
import { CONFIG, OTHER_APPS, TOKEN, writeIn } from './support/other-apps.ts';
import { expect, test } from './support/window.ts';

test('the first run offers an import, which writes what was ticked', async ({ scratch, open }) => {
  writeIn(scratch, CONFIG[process.platform as keyof typeof CONFIG], OTHER_APPS);
  const { page, button, message } = await open();
  await expect(page.getByRole('region', { name: 'Import from other apps' })).toContainText(
    'VS Code and Claude Desktop',
  );
  await expect(message).toBeFocused();
  await button('Preview import').press('Enter');

  const screen = page.locator('.import');
  await expect(screen.getByRole('heading', { level: 2 })).toBeFocused();
  await expect(button('Preview import')).toBeHidden();
  await expect(screen).toContainText('Allow all is never imported');
  await expect(screen).toContainText('claude_desktop_config.json, line 4');
  expect(await page.content()).not.toContain(TOKEN);
  const rule = page.getByRole('checkbox', { name: '"make": true' });
  await expect(rule).toHaveAccessibleDescription(/Widens permissions/);
  await expect(rule).not.toBeChecked();
  await rule.press('Space');
  await page.getByRole('checkbox', { name: 'MCP servers' }).first().press('Space');
  await screen.locator('summary', { hasText: 'review.prompt.md' }).press('Enter');
  await expect(screen).toContainText('Review the changes.');
  await expectAccessible(page, '.import');

  await button('Import 8 items').press('Enter');
  await expect(screen).toContainText('Imported 8 items.');
  await expect(button('Import 0 items')).toBeDisabled();
  expect(scratch.read(join(scratch.userData, 'settings.json'))).toContain('"make": true');
  expect(JSON.parse(scratch.read(join(scratch.userData, 'mcp.json')))).toEqual({
    servers: { notes: { type: 'stdio', command: 'belay-test-notes', cwd: '${userHome}' } },
  });
});
