import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { createScratch } from '../../e2e/support/scratch.ts';
import { keepRest } from './long-result.ts';
import { maskOutputFile } from './output-file.ts';

const TOKEN = 'q7Zr2LmX9vKd4TnB8wYc';
const MASK = '[masked secret: API_TOKEN]';
const isPosix = process.platform !== 'win32';
const files = {
  '.env': `API_TOKEN=${TOKEN}`,
  long: `${'line\n'.repeat(5000)}key ${'x'.repeat(277)}${TOKEN}\n${'line\n'.repeat(5000)}`,
};

test.runIf(isPosix)('a secret in long output shows neither in a cut line, nor once it has left .env', async () => {
  const app = await startBackend({ files });
  const chat = app.newChat({ level: 'all' });
  const filePath = /output is in (.*)\. Use/.exec(await app.call(chat, 'run_in_terminal', { command: 'cat long' }))![1];
  const found = await app.call(chat, 'grep_search', { query: 'key', includePattern: filePath });
  expect.soft(found).toMatch(/key x+\[masked/);
  app.scratch.write({ '.env': '' });
  await app.restart();
  const lines = { filePath, startLine: 5001, endLine: 5001 };
  expect(await app.call(app.backend.chats.get(chat.summary.id), 'read_file', lines)).toContain(`x${MASK}\n`);
});

test.runIf(isPosix)('the output of a command that outlives its call is masked when it ends', async () => {
  const { newChat, call, backend, events } = await startBackend({ files });
  const chat = newChat({ level: 'all' });
  const text = await call(chat, 'run_in_terminal', { command: 'cat long; cat', isBackground: true });
  await call(chat, 'send_to_terminal', { id: /Terminal id: (\S+)/.exec(text)![1], command: 'more' });
  await backend.terminals.closeAll();
  await expect.poll(() => events(chat).some(({ type }) => type === 'command-end')).toBe(true);
  const { detail } = backend.database.events(chat.summary.id).find(({ event }) => event.type === 'command-end')!;
  expect(readFileSync(detail!.outputFile!, 'utf8')).toMatch(/x\[masked secret: API_TOKEN\]\n[^]*more/);
});

test.runIf(isPosix)('what a command prints after Stop does not reach its file, which has been masked', async () => {
  const script = `trap "" INT; cat long; printf 'waiting with ${TOKEN}'; sleep 1000`;
  const { newChat, model, backend } = await startBackend({ files: { ...files, script } });
  const chat = newChat({ level: 'all' });
  model.script({ calls: [['run_in_terminal', { command: 'sh script' }]] });
  chat.send('Run it');
  await expect.poll(() => chat.live.state.progress?.output).toContain('waiting');
  await chat.stop();
  await backend.terminals.closeAll();
  const { detail } = backend.database.events(chat.summary.id).find(({ event }) => event.type === 'result')!;
  expect(readFileSync(detail!.outputFile!, 'utf8')).not.toContain(TOKEN);
});

test('a secret is masked wherever a chunk ends, and the other bytes stay', async () => {
  const { root, write, read, remove } = createScratch();
  onTestFinished(remove);
  const value = `é${TOKEN}`;
  for (const before of [0, 1, 10, 21, 22]) {
    const start = `${'x'.repeat(2 ** 20 - before - 400)}${'😀'.repeat(100)}`;
    write({ log: `${start}${value}行` });
    await maskOutputFile({ text: '', outputFile: join(root, 'log') }, [{ name: 'API_TOKEN', value }], []);
    expect(read('log').replace(start, '')).toBe(`${MASK}行`);
  }
});

test.runIf(isPosix)('no other user can enter the folder of long results', async () => {
  const { userData, remove } = createScratch();
  onTestFinished(remove);
  const file = join(userData, 'outputs/chat/call.txt');
  await keepRest({ text: '', rest: 'rest', file });
  expect(statSync(dirname(file)).mode & 0o077).toBe(0);
});
