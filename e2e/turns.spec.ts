import { expect, lastTold, run, test } from './support/window.ts';

const FOREVER = "node -e \"console.log('under', 'way'); setInterval(() => {}, 1000)\"";

test('Stop ends a request, keeps what was read, and the chat goes on', async ({ model, open }) => {
  model.script({ text: 'Half a thought', end: 'hang' }, { text: 'The rest.' });
  const { send, log, page, ends } = await open();
  await send('Think');
  await expect(log).toContainText('Half a thought');
  await page.keyboard.press('Escape');
  await ends('Stopped.');
  await expect.poll(() => model.requests[0]?.closed).toBe(true);
  await send('Go on');
  await ends('The rest.');
  expect(model.requests[1]?.messages.map(({ text }) => text)).toEqual(['Think', 'Half a thought', 'Go on']);
});

test('Stop ends a running command, and the model learns that it was interrupted', async ({ model, open }) => {
  model.script(run(FOREVER), run('node -p 6*7'));
  const { send, log, button, ends } = await open();
  await send('Serve');
  await button('Allow').click();
  await expect(log).toContainText('under way');
  await button('Stop').click();
  await ends('Stopped.');
  await send('Now calculate');
  await button('Allow').click();
  await ends('Done.');
  expect(model.requests[1]?.messages.find(({ role }) => role === 'tool')?.text).toMatch(/under way[^]*Interrupted/);
  expect(lastTold(model)).toBe('42\nExit code: 0');
});

test('after a kill in mid-turn everything finished is there, and the chat goes on', async ({
  scratch,
  model,
  open,
}) => {
  scratch.write({ 'a.txt': 'alpha' });
  model.script({ text: 'Looking.', calls: [['read_file', { filePath: 'a.txt' }]] }, run(FOREVER), {
    text: 'Back again.',
  });
  const first = await open();
  await first.send('Start');
  await first.button('Allow').click();
  await expect(first.log).toContainText('under way');
  await first.send('And this too');
  await expect(first.button('Withdraw')).toBeVisible();
  await first.kill();

  const { log, button, ends } = await open();
  await expect(log).toContainText(/Start.*Looking.*Read.*a.txt.*Interrupted.*Belay was closed.*And this too/);
  await button('Continue').click();
  await ends('Back again.');
  const told = model.requests.at(-1)?.messages.filter(({ role }) => role !== 'assistant');
  expect(told?.map(({ text }) => text)).toEqual([
    'Start',
    'alpha',
    expect.stringMatching(/^Interrupted/),
    'And this too',
  ]);
});

test('a message sent during a turn enters at the next tool boundary, unless it is withdrawn', async ({
  model,
  open,
}) => {
  model.script(run('node -p 1'));
  const { send, button, message, ends, card } = await open();
  await send('Start');
  await card.waitFor();
  await send('Never mind');
  await button('Withdraw').click();
  await expect(message).toHaveValue('Never mind');
  await send('Be brief');
  await button('Withdraw').waitFor();
  await button('Allow').click();
  await ends('Done.');
  expect(model.requests[1]?.messages.slice(2).map(({ text }) => text)).toEqual(['1\nExit code: 0', 'Be brief']);
});

test('chats run at the same time, are marked, and can be renamed, found and deleted', async ({ model, open }) => {
  model.script({ text: 'Slowly', end: 'hang' }, run('node -p 1'));
  const { send, button, log, card, page, pressBeside } = await open();
  await send('One');
  await expect(log).toContainText('Slowly');
  await button('New chat').click();
  await send('Two');
  await card.waitFor();
  await button('One (running)').click();
  await expect(log).toContainText('Slowly');
  await expect(button('Two (waiting for you)')).toBeVisible();

  await page.getByRole('searchbox').fill('on');
  await expect(button(/^Two/)).toBeHidden();
  await page.getByRole('searchbox').clear();
  // By keyboard, since another test's window can end a hover.
  await pressBeside(/^One/, 'Rename');
  await page.getByRole('textbox', { name: 'Chat title' }).fill('Only');
  await page.keyboard.press('Enter');
  await pressBeside(/^Only \(running/, 'Delete');
  await button('Delete').click();
  await expect(button(/^Only/)).toBeHidden();
  await expect.poll(() => model.requests[0]?.closed).toBe(true);
  await button(/^Two/).click();
  await expect(card).toBeVisible();
});

test('Ask has only tools that read, and the model can change in mid-chat', async ({ scratch, model, open }) => {
  const provider = { type: 'openai-compatible', baseUrl: model.url, models: ['scripted'] };
  scratch.configure(model.url, {
    'chat.providers': { local: provider, second: { ...provider, type: 'anthropic', apiKey: 'key' } },
  });
  model.script({ text: 'First.' }, { text: 'Second.' });
  const { send, choose, ends } = await open();
  await send('Hello');
  await ends('First.');
  await choose(/^Agent/, 'Only reads');
  await choose(/^Model/, 'second');
  await send('Again');
  await ends('Second.');
  const [before, after] = model.requests;
  expect(before?.tools).toContain('run_in_terminal');
  expect(after?.tools).toContain('read_file');
  expect(after?.tools.filter((name) => /run|create|replace|send|kill/.test(name))).toEqual([]);
  expect(after?.headers).toHaveProperty('anthropic-version');
  expect(after?.messages).toHaveLength(3);
});

test('at chat.agent.maxRequests the user is asked whether to go on', async ({ scratch, model, open }) => {
  scratch.configure(model.url, { 'chat.agent.maxRequests': 2 });
  model.script({ calls: [['list_dir', {}]] }, { calls: [['list_dir', {}]] });
  const { send, log, button, ends } = await open();
  await send('Loop');
  await expect(log).toContainText('2 requests');
  expect(model.requests).toHaveLength(2);
  await button('Continue').click();
  await ends('Done.');
});

test('the question at chat.agent.maxRequests can be declined, by button or by Esc', async ({
  scratch,
  model,
  open,
}) => {
  scratch.configure(model.url, { 'chat.agent.maxRequests': 1 });
  const { send, button, page } = await open();
  for (const decline of [() => button('Stop here').click(), () => page.keyboard.press('Escape')]) {
    model.script({ calls: [['list_dir', {}]] });
    await send('Loop');
    await button('Loop (waiting for you)').waitFor();
    await decline();
    await expect(button('Loop')).toBeVisible();
    await expect(button('Continue')).toBeHidden();
  }
});

test('a message left waiting by Stop can be sent', async ({ model, open }) => {
  model.script(run('node -p 1'));
  const { send, button, card, ends } = await open();
  await send('Start');
  await card.waitFor();
  await send('Later');
  await button('Withdraw').waitFor();
  await button('Stop').click();
  await button('Send now').click();
  await ends('Done.');
  expect(lastTold(model)).toBe('Later');
});

test('a card that a kill cut off is named by its command', async ({ model, open }) => {
  model.script(run('node -p 1'));
  const first = await open();
  await first.send('Start');
  await first.card.waitFor();
  await first.kill();
  await expect((await open()).button('Did not run node -p 1')).toBeVisible();
});

test('unsent text outlasts a quit', async ({ open }) => {
  const first = await open();
  await first.message.fill('Half a thought');
  await first.app.close();
  await expect((await open()).message).toHaveValue('Half a thought');
});

test('a waiting chat is marked from other tabs and folders, and is there on return', async ({ model, open }) => {
  model.script(run('node -p 1'));
  const { send, card, tab, choose, button } = await open();
  await send('Start');
  await card.waitFor();
  await tab('Settings').click();
  await expect(tab('Chat')).toHaveAccessibleDescription(/waiting for you/);
  await tab('Chat').click();
  await choose('Workspace: project', 'Close folder');
  await choose(/^Workspace: No folder .*waiting for you/, /project.*Waiting for you/);
  await button('Skip').click();
  await choose('Workspace: project', 'Close folder');
  await expect(button('Workspace: No folder')).toBeVisible();
});

test('a small window with the dock open still shows the command and the agent', async ({ model, open }) => {
  model.script(run('node -p 6*7'));
  const { app, send, button, ends, log } = await open();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setContentSize(800, 600));
  await send('Start');
  await button('Allow').click();
  await ends('Done.');
  await button('Show terminal').click();
  await expect.poll(async () => (await log.boundingBox())?.width).toBeLessThan(400);
  for (const part of [log.locator('code.clip'), button(/^Agent/).locator('.clip')])
    expect(await part.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
});

test('a rate limit shows its back-off, and a failed turn can be retried', async ({ model, open }) => {
  model.script({ status: 429, headers: { 'retry-after': '50' } }, { status: 401, message: 'Bad key' });
  const { send, log, button, ends } = await open();
  await send('Hello');
  await expect(log).toContainText(/Trying again in \d+ s/);
  await button('Stop').click();
  await send('Again');
  await expect(log.getByRole('alert')).toContainText('Paste a key');
  await expect(button('Set up models')).toBeVisible();
  await button('Retry').click();
  await ends('Done.');
});

test('Shift+Enter breaks the line, and Enter does not send while an input method composes', async ({ model, open }) => {
  const { page, message, ends } = await open();
  await page.keyboard.type('one');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('two');
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(message).toHaveValue('one\ntwo');
  await page.keyboard.press('Enter');
  await ends('Done.');
  expect(lastTold(model)).toBe('one\ntwo');
});
