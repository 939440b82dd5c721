import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf, setUp } from '../../e2e/support/providers/harness.ts';

const NOW = Date.UTC(2030, 0, 1);

/** The waits announced while a server keeps answering 429. */
async function limited(headers: Record<string, string>, body = '') {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(NOW);
  onTestFinished(() => clock.mockRestore());
  const { ask, retries } = await setUp({ fetch: async () => new Response(body, { status: 429, headers }) });
  const failure = await failureOf(ask('gemini'));
  return { failure, waits: retries.flatMap((retry) => (retry ? retry.at - NOW : [])) };
}

test('the wait doubles from about a second, and the sixth failure is final', async () => {
  const { failure, waits } = await limited({});
  expect(waits.map((wait) => Math.round(Math.log2(wait / 1000)) + 1)).toEqual([1, 2, 3, 4, 5]);
  expect(failure.kind).toBe('busy');
});

test.each<[Record<string, string>, string, number]>([
  [{ 'retry-after': '7' }, '', 7000],
  [{ 'retry-after': '7', 'retry-after-ms': '250' }, '', 250],
  [{ 'retry-after': new Date(NOW + 9000).toUTCString() }, '', 9000],
  [{}, '{"error":{"details":[{"retryDelay":"12s"}]}}', 12_000],
])('the wait that %j %s asks for is honoured', async (headers, body, wait) => {
  expect((await limited(headers, body)).waits[0]).toBe(wait);
});

test('a very long wait is left to the user', async () => {
  const { failure, waits } = await limited({ 'retry-after': '3600' });
  expect(waits).toEqual([]);
  expect(failure.nextStep).toContain('60 minutes');
});

test('Stop ends a back-off', async () => {
  const { ask, server } = await setUp();
  server.script({ status: 429, headers: { 'retry-after': '100' } });
  const stop = new AbortController();
  const onRetry = vi.fn(() => queueMicrotask(() => stop.abort('stopped')));
  await expect(ask('openai', { signal: stop.signal, onRetry })).rejects.toBe('stopped');
  expect(onRetry).toHaveBeenCalledOnce();
});

test('Stop does not wait for a slow key look-up', async () => {
  const { ask, configs, server, variable } = await setUp();
  configs.openai = { type: 'openai', baseUrl: server.url, models: [] };
  const stop = new AbortController();
  variable.mockImplementation(() => new Promise(() => stop.abort('stopped')));
  await expect(ask('openai', { signal: stop.signal })).rejects.toBe('stopped');
});
