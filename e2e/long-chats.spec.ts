import { expect, test } from './support/window.ts';

test('the meter, a turn’s tokens, and /compact from the list and the palette', async ({ open, model, scratch }) => {
  const local = { type: 'openai-compatible', baseUrl: model.url, models: ['scripted'], contextSize: 16_000 };
  scratch.configure(model.url, { 'chat.providers': { local } });
  scratch.write({ 'big.txt': 'Some words in a line of a large file, and more.\n'.repeat(1000) });
  const { page, send, ends, log, message, button } = await open();
  const meter = page.locator('.context-meter');
  model.script({ calls: [['read_file', { filePath: 'big.txt' }]] }, { text: 'It is large.' });
  await send('Read big.txt');
  await ends('2 requests · 200 tokens in (140 cached), 10 out');
  await expect(log).toContainText('Trimmed tool output');
  await expect(meter).toHaveText('105 / 16k');

  await message.fill('/comp');
  await page.getByRole('option', { name: /compact/ }).click();
  await expect(message).toHaveValue('/compact ');
  model.script({ text: 'The file is <b>large</b>.' });
  await message.press('Enter');
  await button(/^Summarised the chat/).click();
  await ends('The file is <b>large</b>.');
  await expect(log).toContainText('It is large.');
  await expect(meter).toHaveText(/^≈ [\d.]+k \/ 16k$/);

  await page.keyboard.press('ControlOrMeta+Shift+P');
  await page.getByRole('option', { name: /Compact Chat/ }).click();
  await expect(log.locator('.bubble', { hasText: '/compact' })).toHaveCount(2);
});
