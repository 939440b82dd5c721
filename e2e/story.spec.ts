import { AxeBuilder } from '@axe-core/playwright';
import { fixTheCart, shop } from './support/shop.ts';
import { expect, lastTold, test } from './support/window.ts';

test('a model searches, edits and runs the tests, and the user approves each command', async ({
  scratch,
  model,
  open,
}) => {
  scratch.write(shop);
  model.script(...fixTheCart);
  const { send, card, button, log, ends, tab, screen, page, clipboard } = await open();
  await send('The cart total test fails. Fix it.');

  await expect(card).toContainText('See how the test fails.');
  await expect(log).toContainText('Searched for “applyDiscount” and read 2 files');
  expect(model.requests[1]?.messages.find(({ role }) => role === 'tool')?.text).toContain('src/cart.js:3:');
  await expect(log).not.toContainText('Find where the discount');
  await button('Reasoning').click();
  await expect(log).toContainText('Find where the discount');
  await button('Allow').click();

  await expect(card).toContainText('confirm the fix');
  await expect(log).toContainText('expected 17.99, received 17.991');
  await expect(button(/^Ran node test\/cart.js exit 1/)).toBeVisible();
  await button('Edited src/cart.js +1 −1').click();
  await expect(page.locator('[data-sign="+"]')).toHaveText('  return round(applyDiscount(sum, discount));');
  expect(scratch.read('src/cart.js')).toContain('return round(applyDiscount(sum, discount));');
  await card.scrollIntoViewIfNeeded();
  await page.keyboard.press('ControlOrMeta+Enter');

  await ends('The test passes now');
  expect(lastTold(model)).toBe('PASS rounds a discounted total\nExit code: 0');
  await expect(page.locator('.code-block span[style*=keyword]')).toHaveText(/return/);
  await button('Copy code').click();
  await expect.poll(clipboard).toBe('return round(applyDiscount(sum, discount));');
  await tab('Terminals').click();
  await expect(screen).toContainText('PASS rounds a discounted total');
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`the ${colorScheme} window passes the accessibility checks`, async ({ scratch, model, open }) => {
    scratch.write(shop);
    model.script(...fixTheCart);
    const { send, card, button, tab, page, screen } = await open();
    await page.emulateMedia({ colorScheme });
    const check = async () => {
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .withTags(['wcag2a', 'wcag2aa', 'wcag21aa'])
        .analyze();
      expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
    };
    await send('Fix it.');
    await button('Allow').click();
    await expect(card).toContainText('confirm the fix');
    await button(/^Edited/).click();
    await button('Edit parameters').click();
    await button('Show terminal').click();
    await expect(screen).toContainText('FAIL');
    await check();
    await tab('Settings').click();
    await button('Set up models').waitFor();
    await check();
  });
}

test('the window is usable at 800×600 and 200% zoom', async ({ scratch, model, open }) => {
  scratch.write(shop);
  model.script(...fixTheCart);
  const { app, page, send, button, message } = await open();
  await app.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    window?.setContentSize(800, 600);
    window?.webContents.setZoomFactor(2);
  });
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(400);
  await send('Fix it.');
  for (const part of [button('Allow'), button('Skip'), button('Stop'), message])
    await expect(part).toBeInViewport({ ratio: 0.99 });
});
