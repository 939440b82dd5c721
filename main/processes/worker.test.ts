import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { WorkerClient } from './worker.ts';

function start(idleMs?: number) {
  const scratch = createScratch();
  scratch.write({
    'worker.mjs': `import { serve } from '${pathToFileURL(join(import.meta.dirname, 'worker.ts')).href}';
      const gate = Promise.withResolvers();
      serve({ wait: () => gate.promise, open: (text) => gate.resolve(text), uncloneable: () => serve }, Infinity);`,
  });
  const client = new WorkerClient(join(scratch.root, 'worker.mjs'), { execArgv: [], idleMs });
  onTestFinished(async () => {
    vi.useRealTimers();
    await client.close();
    scratch.remove();
  });
  return client;
}

test('each request gets its own answer, and one that follows a close goes to a new worker', async () => {
  const client = start();
  const cutOff = client.ask('wait').catch(String);
  void client.close();
  const waiting = client.ask('wait');
  await expect(client.ask('uncloneable')).rejects.toThrow('could not be cloned');
  await client.ask('open', 'late');
  expect([await cutOff, await waiting]).toEqual(['Error: The work was stopped.', 'late']);
});

test('a worker ends when it is idle, and not while a request waits', async () => {
  const client = start(1000);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const waiting = client.ask('wait');
  await client.ask('uncloneable').catch(String);
  vi.advanceTimersByTime(1000);
  expect(await Promise.all([waiting, client.ask('open', 'still here')])).toEqual(['still here', undefined]);
  vi.advanceTimersByTime(1000);
  expect(client.worker).toBeUndefined();
});
