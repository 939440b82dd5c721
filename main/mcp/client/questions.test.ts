import { expect, test } from 'vitest';
import { closing, createRun, setUp } from '../../../e2e/support/mcp/harness.ts';
import { startEverything, unruly } from '../../../e2e/support/mcp/servers.ts';

const requestedSchema = { type: 'object', properties: { size: { type: 'number', default: 3 } } };
const form = { method: 'elicitation/create', params: { message: 'Which?', requestedSchema } };
const page = (url) => ({ mode: 'url', message: 'Pay here', url, elicitationId: '1' });

test('a form is shown in the chat of the call, and gets its defaults', async () => {
  const run = createRun();
  expect(JSON.parse(await setUp(unruly()).say('ask', form, run))).toEqual({ action: 'accept', content: { size: 3 } });
  expect(run.askForm).toHaveBeenCalledWith('Which?', requestedSchema);
});

test('a question outside any call is refused', async () => {
  const { server } = setUp(unruly('curious'));
  await server.start();
  await expect.poll(server.log).toContain('only during a tool call');
});

test('only web pages are offered, whether by a request or by an error', async () => {
  const { say } = setUp(unruly());
  const run = createRun();
  const asRequest = (url) => say('ask', { method: 'elicitation/create', params: page(url) }, run);
  const asError = (url) =>
    say('answer', { error: { code: -32042, message: '', data: { elicitations: [page(url)] } } }, run);
  expect(await asRequest('file:///program')).toContain('not an http or https address');
  await expect(asError('file:///program')).rejects.toThrow('not an http or https address');
  expect(run.askToOpen).not.toHaveBeenCalled();
  expect(await asRequest('https://shop.test/pay')).toBe('{"action":"accept"}');
  expect(await asError('https://shop.test/pay')).toContain('Call again');
  expect(run.askToOpen.mock.calls).toEqual(Array.from({ length: 2 }, () => ['Pay here', 'https://shop.test/pay']));
});

test("a request that may be another chat's says so", async () => {
  const { say, server } = setUp(unruly());
  await server.start();
  const [other, run] = [createRun(), createRun()];
  const hanging = say('hang', {}, other).catch(() => {});
  await say('ask', form, run);
  expect(run.askForm.mock.calls[0][0]).toMatch(/another chat.*Which\?/s);
  await say('ask', { method: 'sampling/createMessage', params: { messages: [], maxTokens: 1 } }, run);
  expect(run.onStatus).toHaveBeenCalledWith({ message: expect.stringContaining('another chat') });
  other.stop();
  await hanging;
});

test('over Streamable HTTP, each of two chats gets its own request', async () => {
  const { call, server } = setUp((await closing(startEverything('http'))).config);
  await server.start();
  const runs = [createRun(), createRun()];
  await Promise.all(runs.map((run, index) => call('trigger-sampling-request', { prompt: `chat ${index}` }, run)));
  for (const [index, run] of runs.entries()) {
    expect(JSON.stringify(run.sample.mock.calls)).toContain(`chat ${index}`);
    expect(run.onStatus).not.toHaveBeenCalled();
  }
});

test("the user's no to sampling reaches the server", async () => {
  const run = createRun({ sample: () => Promise.reject(new Error('The user said no.')) });
  const request = { method: 'sampling/createMessage', params: { messages: [], maxTokens: 1 } };
  expect(await setUp(unruly()).say('ask', request, run)).toContain('The user said no.');
});
