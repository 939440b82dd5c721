import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';

const TOKEN = 'q7Zr2LmX9vKd4TnB8wYc5HsJ3fGp6AeU';
const OTHER = 'Xk29dLq84mZp07RtYv51';
const MASK = '[masked secret: API_TOKEN]';
const files = { '.env': `API_TOKEN=${TOKEN}\nPORT=3000\n`, 'config.js': `token = '${TOKEN}';\nport = 3000;\n` };

test('a value from .env reaches neither the model nor the log, from any tool', async () => {
  const { newChat, call, backend, model } = await startBackend({ files });
  const chat = newChat({ level: 'all' });
  expect(await call(chat, 'read_file', { filePath: 'config.js' })).toBe(`token = '${MASK}';\nport = 3000;`);
  expect(await call(chat, 'read_file', { filePath: '.env' })).toContain(MASK);
  expect(await call(chat, 'grep_search', { query: 'token' })).toContain(MASK);
  expect(await call(chat, 'run_in_terminal', { command: 'cat .env; rm .env' })).toContain(`API_TOKEN=${MASK}`);
  await call(chat, 'replace_string_in_file', { filePath: 'config.js', oldString: '3000', newString: '80' });
  const stored = JSON.stringify(backend.database.events(chat.summary.id));
  expect(stored).toContain(`"tail":"API_TOKEN=${MASK}`);
  expect(stored + JSON.stringify(model.requests)).not.toContain(TOKEN);
});

test('a yes to reading the file shows its values in that result, and a saved one in all', async () => {
  const { newChat, call, ask, allow } = await startBackend({
    files: { ...files, '.env.local': `SAME=${TOKEN}\nOTHER=${OTHER}`, both: `${TOKEN} ${OTHER}` },
  });
  const chat = newChat();
  await ask(chat, 'read_file', { filePath: '.env' });
  expect(await allow(chat)).toContain(TOKEN);
  expect(await call(chat, 'read_file', { filePath: 'both' })).not.toContain(TOKEN);
  await allow(chat, { save: (await ask(chat, 'read_file', { filePath: '.env' })).review.offers[0] });
  expect(await call(chat, 'read_file', { filePath: 'both' })).toBe(`${TOKEN} [masked secret: OTHER]`);
});

test('.env files count in subfolders and when they appear during a turn, but examples do not', async () => {
  const example = 'e1X2a3M4p5L6e7E8x9A0';
  const { newChat, model, scratch, paused, told } = await startBackend({
    files: { 'apps/api/.env': `DEEP=${OTHER}`, '.env.example': `A=${example}`, all: `${TOKEN} ${OTHER} ${example}` },
  });
  model.script({ calls: [['list_dir', {}]] }, () => {
    scratch.write({ '.env': files['.env'] });
    return { calls: [['read_file', { filePath: 'all' }]] };
  });
  const chat = newChat();
  chat.send('Look');
  await paused(chat);
  expect(told()).toBe(`${MASK} [masked secret: DEEP] ${example}`);
});

test('a secret that a long line cuts through does not show its start', async () => {
  const { newChat, call } = await startBackend({ files: { ...files, long: `${'x'.repeat(3970)}${TOKEN}` } });
  const text = await call(newChat(), 'read_file', { filePath: 'long' });
  expect(text).toContain(`x${MASK}`);
});

test('provider keys are masked, from the settings, the keychain or the environment, even in an approved file', async () => {
  const keys = ['key-from-the-settings', 'key-from-the-keychain', 'key-from-a-variable'];
  const { newChat, ask, allow, backend, scratch, model } = await startBackend({
    files: { '.env': `${keys.join('\n')}\nollama` },
    variables: { MY_KEY: keys[2] },
  });
  const provider = { type: 'openai-compatible', baseUrl: model.url, models: ['scripted'] } as const;
  const providers = {
    local: { ...provider, apiKey: '${env:MY_KEY}' },
    written: { ...provider, apiKey: keys[0] },
    dummy: { ...provider, apiKey: 'ollama' },
    pasted: await backend.models.adopt({ ...provider, name: 'pasted', key: keys[1] }, []),
  };
  scratch.configure(model.url, { 'chat.providers': providers });
  const chat = newChat();
  await ask(chat, 'read_file', { filePath: join(scratch.root, '.env') });
  expect(await allow(chat)).toBe(`${'[masked secret: provider_key]\n'.repeat(3)}ollama`);
});

test('a write or command that holds a mask is refused', async () => {
  const { newChat, call, scratch } = await startBackend({ files });
  const chat = newChat();
  const content = await call(chat, 'read_file', { filePath: 'config.js' });
  for (const [tool, input] of [
    ['create_file', { filePath: 'config.js', content }],
    ['replace_string_in_file', { filePath: 'config.js', oldString: '3000', newString: MASK }],
    ['run_in_terminal', { command: `echo '${MASK}' > config.js` }],
  ] as const)
    expect(await call(chat, tool, input)).toMatch(/^Error: \w+ holds \[masked secret: API_TOKEN\]/);
  expect(scratch.read('config.js')).toBe(files['config.js']);
});
