import { expect, test } from './support/window.ts';

test('the page has an origin of its own, which serves only the page, under its policy', async ({ open }) => {
  const { app, page } = await open();
  expect(await page.evaluate(() => origin)).toBe('belay://app');
  const get = (url: string) =>
    app.evaluate(
      ({ net }, address) =>
        net.fetch(address).then(
          ({ headers }) => headers.get('content-security-policy'),
          (error: Error) => error.message,
        ),
      url,
    );
  expect(await get(page.url())).toContain("default-src 'none'");
  for (const path of ['app/../main/index.js', 'app/assets/..%2f..%2fmain/index.js', 'other/index.html'])
    expect(await get(`belay://${path}`), path).toBe('net::ERR_FILE_NOT_FOUND');
  // The violation is logged as an error, which would fail the test.
  page.removeAllListeners('console');
  const violated = page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener('securitypolicyviolation', ({ effectiveDirective }) => resolve(effectiveDirective));
        document.head.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }));
      }),
  );
  expect([await violated, await page.title()]).toEqual(['script-src-elem', 'Belay']);
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
});
