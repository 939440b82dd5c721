import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PassThrough } from 'node:stream';
import { expect, test } from './support/window.ts';

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script><u>under</u>';

test('HTML in a message, a reply or a tool result stays text', async ({ scratch, model, open }) => {
  scratch.write({ 'page.html': MARKUP });
  model.script(
    { calls: [['read_file', { filePath: 'page.html' }]] },
    { text: `${MARKUP}\n\nInline ${MARKUP} [link](javascript:alert(1)) End.` },
  );
  const { send, log, ends, button, page } = await open();
  await send(MARKUP);
  await ends('End.');
  await button(/^Read page.html/).click();
  await expect(log.getByText(MARKUP)).toHaveCount(4);
  await expect(log.locator('img, script, u, a')).toHaveCount(0);
  await expect(page).toHaveTitle('Belay');
});

test('an image loads only on a click, and links and places open outside the window', async ({
  scratch,
  model,
  open,
}) => {
  let requests = 0;
  const server = createServer((_request, response) => {
    requests++;
    response.writeHead(200, { 'content-type': 'image/svg+xml', connection: 'close' });
    response.end('<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  scratch.write({ 'src/a.ts': '' });
  scratch.configure(model.url, { 'chat.editor': 'editor://{path}:{line}' });
  model.script({ text: `![chart](${url}) [docs](${url}docs) \`src/a.ts:12\` End.` });
  const { send, ends, button, log, catchLinks } = await open();
  const opened = await catchLinks();
  await send('Show me');
  await ends('End.');
  await log.getByRole('link', { name: 'docs' }).click();
  await button('src/a.ts:12').click();
  await expect.poll(opened).toEqual([`${url}docs`, expect.stringMatching(/^editor:.*project\/src\/a.ts:12$/)]);
  expect(requests).toBe(0);
  await button(/^Load chart/).click();
  await expect(log.getByRole('img')).toHaveJSProperty('naturalWidth', 7);
  server.close();
});

test('the page has no Node, cannot navigate, and its requests are checked', async ({ open }) => {
  const { page } = await open();
  expect(await page.evaluate(() => [typeof require, typeof process, window.open('about:blank')])).toEqual([
    'undefined',
    'undefined',
    null,
  ]);
  const address = page.url();
  await page.evaluate(() => location.assign('./other.html'));
  const outcomes = await page.evaluate(
    `Promise.all([belay.request('toString'), belay.request('app.openLink', 'file:///x')])`,
  );
  expect(outcomes).toEqual([{ error: 'The request was refused.' }, { error: 'Only web and mail links can be opened' }]);
  expect(page.url()).toBe(address);
});

test('the list follows new output only while the user is at the bottom', async ({ model, open }) => {
  const stream = new PassThrough({ objectMode: true });
  const paragraphs = (name: string) => Array.from({ length: 60 }, (_, index) => `${name} ${index}.\n\n`).join('');
  model.script({ text: stream });
  const { send, log, page, button } = await open();
  await send('Write');
  stream.write(paragraphs('First'));
  await expect(log.getByText('First 59.')).toBeInViewport();
  await log.hover();
  await page.mouse.wheel(0, -5000);
  await expect(log.getByText('First 0.')).toBeInViewport();
  stream.write(paragraphs('Second'));
  await expect(log.getByText('Second 59.')).toBeAttached();
  await expect(log.getByText('First 0.')).toBeInViewport();
  await button('Latest').click();
  stream.end(paragraphs('Third'));
  await expect(log.getByText('Third 59.')).toBeInViewport();
});

test('a long chat opens at its end, and loads its start on the way up', async ({ scratch, model, open }) => {
  scratch.configure(model.url, { 'chat.agent.maxRequests': 1000 });
  for (let step = 0; step < 250; step++) model.script({ text: `Step ${step}.`, calls: [['list_dir', {}]] });
  const first = await open();
  await first.send('The very start');
  await first.ends('Done.');
  await first.app.close();

  const { log } = await open();
  await expect(log.getByText('Done.')).toBeInViewport();
  expect(await log.locator('.row').count()).toBeLessThan(150);
  await expect(async () => {
    await log.evaluate((element) => element.scrollTo(0, 0));
    await expect(log.getByText('The very start')).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
});
