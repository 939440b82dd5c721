import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect, lastTold, test } from './support/window.ts';

async function check(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => [id, nodes[0]?.html])).toEqual([]);
  }
}

/** The current match and the start of its row, if it is in sight. */
const inSight = (page: Page) =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get('current-match') ?? [];
    if (!(range instanceof Range)) return undefined;
    const { x, y, height } = range.getBoundingClientRect();
    const row = document.elementFromPoint(x + 2, y + height / 2)?.closest('.found');
    return row && `${range.toString()} in ${row.textContent.slice(0, 8)}`;
  });

test('files are attached and kept, and chats are searched and exported', async ({ scratch, model, open }) => {
  const texts = Array.from({ length: 600 }, (_, index) => `Step ${index} of the long migration.`);
  texts[21] = 'Early: the **Zürich** cluster timed out.';
  texts[300] = `Folded: ${'padding '.repeat(700)} zurich`;
  // The Node that runs this test may have no SQLite.
  const store = `import { storeChats } from ${JSON.stringify(new URL('support/stored-chats.ts', import.meta.url))};
    storeChats(...${JSON.stringify([scratch, [['Migration', texts]], scratch.home])})`;
  execFileSync(createRequire(import.meta.url)('electron') as string, ['--no-warnings', '--input-type=module'], {
    input: store,
    env: { ...scratch.variables, ELECTRON_RUN_AS_NODE: '1' },
  });
  scratch.write({
    'notes.txt': 'plain notes',
    '.env': 'A=1',
    'a.bin': Buffer.from([0, 1, 2]),
    'src/drop.ts': 'dropped text',
  });
  let window = await open();
  let { page } = window;
  const chips = () => page.getByRole('list', { name: 'Attached to the message' }).getByRole('listitem');

  const choosing = page.waitForEvent('filechooser');
  await window.button('Attach files').click();
  await (await choosing).setFiles(['notes.txt', '.env'].map((name) => join(scratch.root, name)));
  await expect(page.getByRole('alertdialog')).toContainText(join(scratch.root, '.env'));
  await window.button('Cancel').click();
  await window.message.evaluate(async (box) => {
    const canvas = new OffscreenCanvas(4000, 1000);
    canvas.getContext('2d')?.fillRect(0, 0, 2500, 1000);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], 'image.png', { type: 'image/png' }));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await expect(chips()).toHaveText(['notes.txt', /image.png.*Scaled to 2000 × 500/]);
  const protocol = await page.context().newCDPSession(page);
  const data = {
    items: [],
    files: ['src', 'a.bin', 'src/drop.ts'].map((name) => join(scratch.root, name)),
    dragOperationsMask: 1,
  };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await protocol.send('Input.dispatchDragEvent', { type, x: 500, y: 200, data });
  await expect(chips()).toHaveCount(3);
  await expect(page.getByRole('alert')).toHaveText(
    /src was not attached. It is a folder.*a.bin was not attached. It is a binary/,
  );
  await window.message.fill('Look at these');
  await check(page);

  await window.app.close();
  ({ page } = window = await open());
  await expect(chips()).toHaveCount(3);
  await expect(window.message).toHaveValue('Look at these');
  model.script({ text: 'Seen, in Zurich.' }, { text: 'Seen again.' });
  await window.message.press('Enter');
  await window.ends('Seen, in Zurich.');
  await page.keyboard.press('ControlOrMeta+K');
  await page.keyboard.type('zurich');
  const results = page.getByRole('region', { name: 'Search results' }).getByRole('button');
  await expect(results).toHaveText([/Look at these.*Seen, in Zurich/, /Migration.*2 places in home/]);

  await window.button('Edit message').click();
  await page.getByRole('textbox', { name: 'Edited text' }).fill('Look again');
  await window.button('Resend').click();
  await window.ends('Seen again.');
  expect(JSON.stringify(model.requests.at(-1))).toContain('image');
  expect(lastTold(model)).toMatch(/plain notes[^]*\[Image 1\][^]*dropped text[^]*Look again/);
  expect(lastTold(model)).not.toContain('A=1');
  await expect(results).toHaveCount(1);
  await page.getByRole('searchbox').fill('look');
  await expect(results).toHaveText([/^Look againLook again/]);
  await window.app.evaluate(
    ({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    },
    join(scratch.root, 'chat.md'),
  );
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await page.getByRole('option', { name: 'Export as Markdown' }).click();
  await expect(() => expect(scratch.read('chat.md')).toMatch(/Look again[^]*plain notes[^]*> Seen again/)).toPass();

  await page.getByRole('searchbox').fill('cluster zurich');
  await expect(results).toHaveText([/Early: the Zürich cluster/]);
  await page.getByRole('searchbox').press('Enter');
  await expect.poll(() => inSight(page)).toBe('cluster in Early: t');
  await page.keyboard.press('ControlOrMeta+F');
  await page.keyboard.type('zurich');
  const bar = page.getByRole('search', { name: 'Find in chat' });
  await expect(bar).toHaveText('1 of 2');
  await expect.poll(() => inSight(page)).toBe('Zürich in Early: t');
  await check(page);
  await page.keyboard.press('Enter');
  await expect.poll(() => inSight(page)).toBe('zurich in Folded: ');
  await page.keyboard.press('Escape');
  await expect(window.message).toBeFocused();
  await page.locator('.row', { hasText: 'Folded: ' }).getByRole('button', { name: 'Edit message' }).click();
  await page.getByRole('textbox', { name: 'Edited text' }).fill('Half done');
  await window.button('Latest').click();
  await expect(window.log.getByText('Step 599 of')).toBeInViewport();
  await expect(page.getByRole('textbox', { name: 'Edited text' })).toHaveValue('Half done');
});
