import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { argumentsFor } from './support/launch.ts';
import { startHub } from './support/providers/hub.ts';
import { startModelServer } from './support/providers/server.ts';
import { expect, test } from './support/window.ts';

const KEY = 'sk-pasted-0123456789abcdef';

test('a pasted key is tested, a listed model is chosen, and the key reaches no file', async ({ scratch, open }) => {
  const server = await startModelServer({ key: KEY, models: ['claude-small', 'claude-large'] });
  scratch.configure(undefined);
  const { page, button, send, ends, app } = await open();
  await button('Anthropic').click();
  await page.getByLabel('Address').fill(server.url);
  await page.getByLabel('API key').fill('sk-wrong');
  await button('Test connection').click();
  await expect(page.getByRole('alert')).toContainText('key');
  await page.getByLabel('API key').fill(KEY);
  await button('Test connection').click();
  await page.getByRole('checkbox', { name: 'claude-large' }).check();
  await button('Save').click();
  await send('Hello');
  await ends('Done.');
  expect(server.requests[0]?.model).toBe('claude-large');
  await app.close();
  await server.close();
  const files = readdirSync(scratch.userData, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(files.map(({ name }) => name)).toContain('settings.json');
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(KEY))).toEqual([]);
});

test('a built-in model is downloaded with pause and cancel, chosen and deleted', async ({ scratch, open }) => {
  const bytes = Buffer.alloc(4e6, 'GGUF\x03\0\0\0');
  const hub = await startHub({ 'tiny-Q4_K_M.gguf': bytes });
  hub.faults.push('hang', 'hang');
  scratch.configure(undefined);
  // By this name it is reached through Chromium, as the real hub is.
  const HF_ENDPOINT = hub.url.replace('127.0.0.1', 'hub.localhost');
  const { page, button, choose } = await open({ variables: { HF_ENDPOINT } });
  const row = page.getByRole('listitem').filter({ hasText: 'tiny' });
  const lookUp = async (name: string) => {
    await page.getByLabel('Another model on Hugging Face').fill(name);
    await page.keyboard.press('Enter');
  };
  await button(/^Run a model on this computer/).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Proposed' })).toContainText(/\d GB/);
  await lookUp('hf:no/such');
  await expect(page.getByRole('alert')).toContainText('does not offer no/such');
  await lookUp('hf:owner/tiny');
  await expect(row).toContainText('4 MB');
  expect(hub.ranges).toEqual([]);
  for (const ending of ['Cancel', 'Pause']) {
    await button('Download tiny-Q4_K_M').click();
    await expect(row).toContainText('2 MB of 4 MB');
    await button(`${ending} tiny-Q4_K_M`).click();
  }
  await button('Resume tiny-Q4_K_M').click();
  await expect(button(/^Model/)).toContainText('tiny-Q4_K_M');
  expect(readFileSync(join(scratch.userData, 'models/tiny-Q4_K_M.gguf')).equals(bytes)).toBe(true);
  hub.close();

  await choose(/^Model/, 'Set up models');
  await button(/^Run a model on this computer/).click();
  await button('Remove tiny-Q4_K_M').click();
  await button('Delete').click();
  await expect(row).toBeHidden();
  expect(readdirSync(join(scratch.userData, 'models'))).toEqual([]);
});

test('a running local server and a key in the environment are offered', async ({ scratch, model, open }) => {
  model.reports['/props'] = {
    default_generation_settings: { n_ctx: 4096 },
    chat_template_caps: { supports_tool_calls: false },
  };
  scratch.configure(undefined, { 'chat.localServers': { Ollama: model.url, 'LM Studio': null, 'llama.cpp': null } });
  const { page, button, send, ends } = await open({ variables: { OPENAI_API_KEY: KEY } });
  await expect(button('OpenAI Key found in OPENAI_API_KEY')).toBeVisible();
  expect(JSON.stringify(await page.evaluate(`belay.request('models.offers')`))).not.toContain(KEY);
  // Azure speaks OpenAI's API, but must not get OpenAI's key.
  await button('Azure OpenAI').click();
  await page.getByLabel('Address').fill(model.url);
  await button('Test connection').click();
  await expect(page.getByRole('alert')).toContainText('AZURE_OPENAI_API_KEY, which is not set');
  await button('Back').click();
  await button(/^Ollama Running at/).click();
  await button('Test connection').click();
  await expect(page.getByText('Cannot call tools · Holds only 4,096 tokens')).toBeVisible();
  await button('Save').click();
  await send('Hello');
  await ends('Done.');
});

test('set-up can be skipped, and a message then says what is missing', async ({ scratch, open }) => {
  scratch.configure(undefined);
  const { button, send, log, page } = await open();
  await button('Skip for now').click();
  await send('Hello');
  await expect(log.getByRole('alert')).toContainText('No model is set up');
  await button('Set up models').click();
  await expect(page.getByRole('heading', { name: 'Set up a model' })).toBeVisible();
});

test('without a folder chat works, and folders can be opened and reopened, each with its own chats', async ({
  scratch,
  open,
}) => {
  const { app, button, send, ends, choose, page } = await open({ folder: null });
  await send('Homeless');
  await ends('Done.');
  await button('New chat').click();
  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
  }, scratch.root);
  await button('Open folder').click();
  await expect(button('Workspace: project')).toBeVisible();
  await expect(button('Homeless')).toBeHidden();
  await choose('Workspace: project', 'Close folder');
  await expect(button('Homeless')).toBeVisible();
  await page.getByRole('list', { name: 'Recent folders' }).getByRole('button').click();
  await expect(button('Workspace: project')).toBeVisible();
});

test('a missing folder is named, and a second launch opens its folder in the first window', async ({
  scratch,
  open,
}) => {
  const { app, page, button } = await open({ folder: join(scratch.home, 'gone') });
  await expect(page.getByRole('alert')).toContainText('gone does not exist');
  spawn(await app.evaluate(() => process.execPath), argumentsFor(scratch), { env: scratch.variables, stdio: 'ignore' });
  await expect(button('Workspace: project')).toBeVisible();
});

test('a second server gets a name of its own, and cannot take the first one’s', async ({ scratch, model, open }) => {
  const custom = { type: 'openai-compatible', baseUrl: model.url, models: ['scripted'] };
  scratch.configure(undefined, { 'chat.providers': { custom } });
  const { page, button, choose } = await open();
  await choose(/^Model/, 'Set up models');
  await button(/^Another/).click();
  await expect(page.getByLabel('Name')).toHaveValue('custom-2');
  await page.getByLabel('Address').fill(model.url);
  await button('Test connection').click();
  await expect(button('Save')).toBeEnabled();
  await page.getByLabel('Name').fill('custom');
  await expect(page.getByRole('alert')).toContainText('already set up');
  await page.keyboard.press('Enter');
  await page.getByLabel('Name').fill('second');
  await button('Save').click();
  await expect(button(/^Model/)).toBeVisible();
  const settings = JSON.parse(scratch.read(join(scratch.userData, 'settings.json')));
  expect(Object.keys(settings['chat.providers']).toSorted()).toEqual(['custom', 'second']);
});

test('a wrong address says what to change', async ({ scratch, open }) => {
  const server = await startModelServer();
  scratch.configure(undefined);
  const { page, button } = await open();
  await button(/^Another/).click();
  for (const [address, hint] of [
    [server.url.replace('/v1', ''), 'adding /v1'],
    [`${server.url}/chat/completions`, 'Remove /chat/completions'],
  ] as const) {
    await page.getByLabel('Address').fill(address);
    await button('Test connection').click();
    await expect(page.getByRole('alert')).toContainText(hint);
  }
  await server.close();
});
