import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { basename, join } from 'node:path';
import { expect, test } from './support/window.ts';

const { BELAY_LLAMA_SERVER: program = '', BELAY_TEST_MODEL: file = '' } = process.env;
const PATIENCE = { timeout: 240_000 };

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

test('a real model on llama-server is set up, calls a tool and answers from its result', async ({ scratch, open }) => {
  test.setTimeout(600_000);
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
