import { expect, test } from './support/window.ts';

test('the page has an origin of its own, which serves only the page, under its policy', async ({ open }) => {
  const { app, page } = await open();
  expect(await page.evaluate(() => origin)).toBe('belay://app');
  const get = (url: string) =>
    app.evaluate(async ({ net }, address) => {
      const { status, headers } = await net.fetch(address);
      return { status, policy: headers.get('content-security-policy') };
    }, url);
  expect(await get(page.url())).toEqual({ status: 200, policy: expect.stringContaining("default-src 'none'") });
  for (const path of ['app/../main/index.js', 'app/assets/..%2f..%2fmain/index.js', 'other/index.html'])
    expect((await get(`belay://${path}`)).status, path).toBe(404);
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
});
