import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { PageReader } from './reader.ts';

vi.mock('./limits.ts', async (original) => ({ ...(await original()), MAX_MEMORY_MIB: 64 }));

/** Does what the URL says, and otherwise answers with its thread's id. */
const UNRULY = `
  import { parentPort, threadId } from 'node:worker_threads';
  const kept = [];
  parentPort.on('message', ({ id, given: [{ url }] }) => {
    while (url === 'heap') kept.push(Array.from({ length: 1e5 }, () => 0.5));
    if (url === 'buffers') kept.push(new ArrayBuffer(1e8));
    while (url === 'spin' || url === 'buffers');
    parentPort.postMessage({ id, value: threadId });
  });`;

function setUp(source) {
  const scratch = createScratch();
  if (source) scratch.write({ 'worker.mjs': source });
  const reader = new PageReader(
    source ? join(scratch.root, 'worker.mjs') : join(import.meta.dirname, 'worker-main.ts'),
  );
  onTestFinished(async () => {
    vi.useRealTimers();
    await reader.close();
    scratch.remove();
  });
  const read = (url, signal = new AbortController().signal, bytes = Buffer.from('<h1>A</h1>')) =>
    reader.read({ url, contentType: 'text/html', bytes }, 'zebra', 100, signal);
  return { reader, read };
}

test('the worker reads pages, and a failure spoils no other', async () => {
  const { read } = setUp();
  const [bad, good] = [read('https://example.com', undefined, Buffer.alloc(100)), read('https://example.com')];
  await expect(bad).rejects.toThrow('binary file');
  expect(await good).toEqual({ parts: ['# A'], hidden: [], notes: [] });
});

test('the worker also ranks and cuts a page, and finds what a part holds of its hidden text', async () => {
  const { read, reader } = setUp();
  const html = ['Ant', 'Bee', 'Zebra'].map((name) => `<h2>${name}</h2><p hidden>The ${name} has hidden words</p>`);
  const { signal } = new AbortController();
  const { parts, hidden } = await read('https://example.com', signal, Buffer.from(html.join('')));
  expect(parts.map((part) => part.match(/## \w+/g))).toEqual([['## Zebra', '## Ant'], ['## Bee']]);
  expect(await reader.hiddenIn(parts[1], hidden, signal)).toEqual(['The Bee has hidden words']);
});

test('an abort ends only its own page, and closing ends all', async () => {
  const { read, reader } = setUp(UNRULY);
  const first = await read('a');
  const [running, waiting] = [new AbortController(), new AbortController()];
  const pages = [read('spin', running.signal), read('a', waiting.signal), read('a')];
  waiting.abort(new Error('Second'));
  await expect(pages[1]).rejects.toThrow('Second');
  running.abort(new Error('First'));
  await expect(pages[0]).rejects.toThrow('First');
  expect(await pages[2]).not.toEqual(first);
  await Promise.all([expect(read('spin')).rejects.toThrow('stopped'), reader.close()]);
});

test.each(['heap', 'buffers'])('the memory limit holds for the %s', async (url) => {
  await expect(setUp(UNRULY).read(url)).rejects.toThrow('over 64 MiB');
});

test('the worker is kept while in use, and ends when idle or too slow', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const { read } = setUp(UNRULY);
  const first = await read('a');
  expect(await read('a')).toEqual(first);
  await vi.runAllTimersAsync();
  expect(await read('a')).not.toEqual(first);
  await Promise.all([expect(read('spin')).rejects.toThrow('over 30 seconds'), vi.runAllTimersAsync()]);
});
