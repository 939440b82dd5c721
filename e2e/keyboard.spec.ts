import { expect, lastTold, run, test } from './support/window.ts';

const ALLOW = 'ControlOrMeta+Enter';
const lines = (count: number) => Array.from({ length: count }, (_, index) => `# line ${index}`).join('\n\n');

test('Ctrl+Enter allows nothing from a message being written, and skips from "instead"', async ({ model, open }) => {
  model.script(run('node -p 1'));
  const { send, card, message, page, ends } = await open();
  await send('Start');
  await card.waitFor();
  await message.fill('No, wait');
  await page.keyboard.press(ALLOW);
  await card.getByLabel('What to do instead').fill('Use yarn');
  await page.keyboard.press(ALLOW);
  await ends('Done.');
  expect(lastTold(model)).toMatch(/skipped.*Use yarn/);
});

test('the palette keeps the keyboard as a chat starts, and an edited message its keys', async ({ model, open }) => {
  model.script({ text: 'Ready.' }, run('node -p 1'));
  const { send, card, message, page, button, ends } = await open();
  const palette = page.getByRole('combobox', { name: 'Type a command' });
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await palette.press('Escape');
  await message.fill('Start');
  // In one task, so that the palette is open before the chat has been stored.
  await message.evaluate((box) => {
    for (const keys of [{ key: 'Enter' }, { key: 'p', shiftKey: true, ctrlKey: true, metaKey: true }])
      box.dispatchEvent(new KeyboardEvent('keydown', { ...keys, bubbles: true }));
  });
  await page.getByText('Ready.').waitFor();
  await expect(palette).toBeFocused();
  await page.keyboard.press('Escape');
  await ends('Ready.');

  await button('Edit message').press('Enter');
  await send('Go on');
  await expect(card).toBeInViewport({ ratio: 1 });
  await page.getByLabel('Edited text').press(ALLOW);
  await page.keyboard.press('Escape');
  await expect(message).toBeFocused();
  await button('Skip').click();
  await ends('Done.');
  expect(lastTold(model)).toContain('skipped');
});

test('a long waiting message leaves the card in view', async ({ model, open }) => {
  model.script(run('node -p 1'));
  const { send, card, button } = await open();
  await send('Start');
  await card.waitFor();
  await send(lines(100));
  await expect(button('Withdraw')).toBeInViewport();
  await expect(card).toBeInViewport({ ratio: 1 });
});

test('Ctrl+Enter shows the start of a tall command, and then allows it', async ({ model, open }) => {
  model.script(run(`node -p 6*7\n${lines(50)}`));
  const { send, card, button, page, ends } = await open();
  await send('Start');
  await expect(button('Allow')).toBeInViewport();
  await page.keyboard.press(ALLOW);
  await expect(card.getByRole('heading')).toBeInViewport();
  await expect(button('Waiting for you')).toBeVisible();
  await page.keyboard.press(ALLOW);
  await ends('Done.');
  expect(lastTold(model)).toContain('42');
});

test('edits on a card outlast a visit to another chat, and Esc only closes their form', async ({ model, open }) => {
  model.script(run('node -p 1'));
  const { send, card, button, page, ends } = await open();
  const command = card.getByRole('textbox', { name: 'command' });
  await send('Start');
  await button('Edit parameters').click();
  await command.fill('node -p 6*7');
  await card.getByLabel('What to do instead').fill('Perhaps not');
  await button('New chat').click();
  await button(/^Start/).click();
  await expect(card.getByLabel('What to do instead')).toHaveValue('Perhaps not');
  await command.press('Escape');
  await expect(command).toBeHidden();
  await expect(button('Edit parameters')).toBeFocused();
  await page.keyboard.press(ALLOW);
  await ends('Done.');
  expect(lastTold(model)).toMatch(/edited[^]*42/);
});

test('the keyboard goes back to Message after Retry, Stop, a picker and Ctrl+1', async ({ model, open }) => {
  model.script({ text: '' }, { text: '<think>Hm', end: 'hang' });
  const { send, button, message, choose, page, tab, ends } = await open();
  await send('Start');
  await button('Retry').click();
  await expect(message).toBeFocused();
  await button('Reasoning').waitFor();
  await button('Stop').click();
  await ends('Stopped.');
  await expect(message).toBeFocused();
  await choose(/^Agent/, 'Only reads');
  await expect(message).toBeFocused();
  await choose(/^Permissions/, 'Allow all');
  await expect(button('Cancel')).toBeFocused();
  await button('Allow all').click();
  await expect(message).toBeFocused();
  for (const from of ['Chat', 'Settings']) {
    await tab(from).press('Shift');
    await page.keyboard.press('ControlOrMeta+1');
    await expect(message).toBeFocused();
  }

  await button('Start').dblclick();
  await page.getByLabel('Chat title').fill('Named');
  await page.keyboard.press('Enter');
  await expect(button('Named')).toBeFocused();
});

test('PageUp and PageDown scroll the chat from Message', async ({ model, open }) => {
  model.script({ text: `${lines(60)}\n\nSee src/a.ts:3.` });
  const { send, ends, message, button } = await open();
  await send('Start');
  await ends('See');
  await expect(button('src/a.ts:3')).toBeInViewport();
  await message.press('PageUp');
  await expect(button('Latest')).toBeVisible();
  await message.press('PageDown');
  await expect(button('src/a.ts:3')).toBeInViewport();
});

test('set-up always has the keyboard, and Esc leaves it', async ({ model, open }) => {
  const { choose, page, button, message } = await open();
  await choose(/^Model/, 'Set up models');
  await expect(page.getByRole('heading', { name: 'Set up a model' })).toBeFocused();
  await button(/^Another/).click();
  await expect(page.getByLabel('Address')).toBeFocused();
  await page.keyboard.type(model.url);
  await button('Test connection').press('Enter');
  await expect(button('Save')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(message).toBeFocused();
});
