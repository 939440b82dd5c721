import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { failureOf } from '../../../e2e/support/providers/harness.ts';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { statusPart } from '../stream-parts.ts';
import { Engine } from './engine.ts';

/** Stands in for the model's process: it answers with its id, or does what the prompt says. */
const SCRIPT = `process.on('message', ({ type, job }) => {
  if (type === 'abort') return globalThis.deaf || process.send({ type: 'end' });
  const order = job.prompt[0].content;
  globalThis.deaf = order === 'deaf';
  process.send({ type: 'loaded', contextSize: 4096, callsTools: true });
  if (order === 'crash') return process.stderr.write('out of memory', () => process.exit(3));
  process.send({ type: 'part', part: { type: 'text-delta', delta: String(process.pid) } });
  if (order === 'answer') process.send({ type: 'end' });
});`;

function setUp({ isInstalled = true } = {}) {
  const scratch = createScratch();
  scratch.write({ 'process.mjs': SCRIPT, 'a.gguf': 'GGUF', 'b.gguf': 'GGUF' });
  if (isInstalled) scratch.write({ 'node_modules/node-llama-cpp/package.json': '{}' });
  const engine = new Engine(join(scratch.root, 'process.mjs'));
  onTestFinished(async () => {
    vi.useRealTimers();
    await engine.unload();
    scratch.remove();
  });
  const load = (file: string) => ({ file: join(scratch.root, file), contextSize: undefined, threads: 1 });
  const start = (content: string, file = 'a.gguf', signal?: AbortSignal) =>
    engine.stream(load(file), { prompt: [{ role: 'system', content }] }, signal);
  const pid = async (content = 'answer', file?: string) =>
    Number((await Array.fromAsync(start(content, file))).find((part) => part.type === 'text-delta')?.delta);
  return { engine, load, start, pid };
}

test('jobs take turns in one process, which ends for another model and when idle', async () => {
  const { engine, load, pid } = setUp();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const [first, second, other] = await Promise.all([pid(), pid(), pid('answer', 'b.gguf')]);
  expect([second === first, other === first]).toEqual([true, false]);
  expect(() => process.kill(first, 0)).toThrow('ESRCH');
  expect(engine.traitsOf(load('a.gguf'))).toMatchObject({ contextSize: 4096 });
  vi.runAllTimers();
  expect(await pid('answer', 'b.gguf')).not.toBe(other);
});

test('a job says that the model loads and reads, until its first word', async () => {
  const { start } = setUp();
  const parts = async () => (await Array.fromAsync(start('answer'))).filter(({ type }) => type === 'raw');
  expect(await parts()).toEqual(['Loading a', 'Reading the chat', undefined].map(statusPart));
  expect(await parts()).toEqual([]);
});

test('a chat shows that status, and drops it when the model fails', async () => {
  const { backend, scratch, model, pushes, newChat, paused } = await startBackend();
  scratch.configure(model.url, { 'chat.providers': { 'built-in': { type: 'built-in', models: ['a'] } } });
  vi.spyOn(backend.builtIn.engine, 'stream').mockReturnValue(
    new ReadableStream({
      start: (controller) => {
        controller.enqueue(statusPart('Loading a'));
        controller.close();
      },
    }),
  );
  const chat = newChat({ model: 'built-in/a' });
  chat.send('Hello');
  await paused(chat);
  expect(JSON.stringify(pushes)).toContain('"message":"Loading a"');
  expect(chat.live.state.status).toBeNull();
});

test('Stop keeps a model that listens, and ends one that does not', async () => {
  const { start, pid } = setUp();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const first = await pid();
  for (const order of ['hang', 'deaf']) {
    const stop = new AbortController();
    await start(order, 'a.gguf', stop.signal).getReader().read();
    stop.abort();
    if (order === 'deaf') vi.runAllTimers();
    expect((await pid()) === first).toBe(order === 'hang');
  }
});

test('a crash, a missing file and a missing library are each named', async () => {
  const { pid } = setUp();
  expect((await failureOf(pid('crash'))).message).toContain('(code 3). out of memory');
  expect(await pid()).toBeGreaterThan(0);
  expect((await failureOf(pid('answer', 'gone.gguf'))).message).toContain('gone.gguf does not exist');
  expect((await failureOf(setUp({ isInstalled: false }).pid())).message).toMatch(
    /without node-llama-cpp.*install Belay again/,
  );
});
