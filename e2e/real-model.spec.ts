import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { basename, join } from 'node:path';
import { startHub } from './support/providers/hub.ts';
import { expect, test } from './support/window.ts';

const { BELAY_LLAMA_SERVER: program = '', BELAY_TEST_MODEL: file = '' } = process.env;
const PATIENCE = { timeout: 240_000 };
const THREADS = 1;

test.describe.configure({ mode: 'default', timeout: 600_000 });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

test('the built-in model is downloaded, streams a reply, and calls a tool through the gate', async ({
  scratch,
  open,
}) => {
  const hub = await startHub({ 'test-model.gguf': readFileSync(file) });
  hub.faults.push('drop');
  const provider = { type: 'built-in', threads: THREADS, contextSize: 8192 };
  scratch.configure(undefined, {
    'chat.providers': { 'built-in': provider },
    'chat.agent.maxRequests': 2,
    'chat.tools.eligibleForAutoApproval': { readFile: false },
  });
  scratch.write({ 'notes.txt': 'The meeting is on Thursday' });
  const { page, button, send, log, card } = await open({ variables: { HF_ENDPOINT: hub.url } });
  await button(/^Run a model on this computer/).click();
  await page.getByLabel('Another model on Hugging Face').fill('hf:belay/test');
  await button('Look up').click();
  await button('Download test-model').click();
  await button('Resume test-model').click(PATIENCE);
  await expect(button(/^Model/)).toContainText('test-model', PATIENCE);
  expect(hub.ranges).toEqual([undefined, expect.stringMatching(/^bytes=\d+-$/)]);
  hub.close();

  await send('Write a long story about a climber.');
  const reply = log.locator('.markdown').last();
  await expect(reply).toContainText(/\S/, PATIENCE);
  const first = await reply.innerText();
  await expect(reply).not.toHaveText(first, PATIENCE);
  // A very small model may never end, or may have ended already.
  await page.keyboard.press('Escape');
  await expect(button('Stop')).toBeHidden();
  console.log(await log.innerText());

  await button('New chat').click();
  await send('Read the file notes.txt with #readFile and tell me when the meeting is.');
  await expect(card).toBeVisible(PATIENCE);
  console.log(await card.innerText());
  await card
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click();
  // The grammar makes the call well formed. Whether the path and the answer are right is up to the model.
  await expect(button(/^Read /).first()).toBeVisible();
  await expect(button('Stop'))
    .toBeHidden({ timeout: 30_000 })
    .catch(() => page.keyboard.press('Escape'));
  await expect(button('Stop')).toBeHidden();
  await expect(log.getByRole('alert').filter({ hasText: /failed|ended \(|too long/ })).toHaveCount(0);
  console.log(await log.innerText());
});

test('a real model on llama-server is set up, calls a tool and answers from its result', async ({ scratch, open }) => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  // SmolLM2 has no template for tools, and is too small to stop by itself.
  const primed = basename(file).startsWith('SmolLM2')
    ? ['-n', '64', '--chat-template-file', join(import.meta.dirname, 'support/smol-tools.jinja')]
    : [];
  const options = [
    '--host',
    '127.0.0.1',
    '--port',
    String(port),
    '--offline',
    '-c',
    '8192',
    '-np',
    '1',
    '-t',
    String(THREADS),
    '--temp',
    '0',
    '--jinja',
  ];
  const server = spawn(program, ['-m', file, ...options, ...primed], { stdio: 'ignore' });
  try {
    await expect(async () => expect((await fetch(`${url}/health`)).ok).toBe(true)).toPass(PATIENCE);
    scratch.write({ 'notes.txt': 'The meeting is on Thursday' });
    scratch.configure(undefined, {
      'chat.localServers': { Ollama: null, 'LM Studio': null, 'llama.cpp': `${url}/v1` },
    });
    const { button, send, log } = await open();
    await button(/^llama.cpp Running at/).click();
    await button('Test connection').click();
    await button('Save').click();
    await send('Read the file notes.txt');
    await expect(button(/^Read notes.txt/)).toBeVisible(PATIENCE);
    await expect(button('Stop')).toBeHidden(PATIENCE);
    console.log(await log.innerText());
    await expect(log.locator('.markdown').last()).toContainText('Thursday');
  } finally {
    server.kill();
  }
});
