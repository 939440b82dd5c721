import { describe, expect, test } from 'vitest';
import { failureOf, KEY, setUp, types } from '../../e2e/support/providers/harness.ts';

describe.each(types)('%s', (type) => {
  test('a wrong key is named as such, and not repeated', async () => {
    const { ask, configs, server, retries } = await setUp();
    configs[type] = { type, baseUrl: server.url, apiKey: 'sk-wrong', models: [] };
    const failure = await failureOf(ask(type));
    expect(failure.kind).toBe('key');
    expect(failure.message).not.toContain('sk-wrong');
    expect(retries).toEqual([]);
  });

  test('an unknown model is a matter of set-up', async () => {
    const { ask } = await setUp();
    const { message } = await failureOf(ask(type, { model: `${type}/nope` }));
    expect(message).toContain('does not know this model');
  });

  test('a server that has gone fails at once', async () => {
    const { ask, server, retries } = await setUp();
    await server.close();
    expect((await failureOf(ask(type))).kind).toBe('unreachable');
    expect(retries).toEqual([]);
  });

  test.each([
    ['a rate limit', { status: 429 }, 'limiting'],
    ['a server error', { status: 529 }, 'overloaded'],
    ['an error as the first event', { end: 'overloaded' }, 'overloaded'],
    ['an error event mid-stream', { text: 'Half', end: 'overloaded' }, 'overloaded'],
    ['a dropped connection', { text: 'Half', end: 'drop' }, 'dropped'],
  ] as const)('%s is retried', async (_name, step, words) => {
    const { ask, server, retries } = await setUp();
    server.script(step);
    expect((await ask(type)).parts).toMatchObject([{ text: 'Done.' }]);
    expect(retries).toMatchObject([{ attempt: 2, message: expect.stringContaining(words) }, undefined]);
  });

  test('a stream that ends cleanly but early is a dropped connection', async () => {
    const { ask } = await setUp({
      async fetch(url, init) {
        const events = (await (await fetch(url, init)).text()).split('\n\n');
        return new Response(`${events.slice(0, Math.floor((events.length - 1) / 2)).join('\n\n')}\n\n`);
      },
    });
    expect((await failureOf(ask(type))).kind).toBe('dropped');
  });

  test('a web page is not taken for an API', async () => {
    const page = async () => new Response('<!doctype html><p>Hi', { headers: { 'content-type': 'text/html' } });
    const { ask } = await setUp({ fetch: page });
    expect((await failureOf(ask(type))).message).toMatch(/a web page where an API was expected\.$/);
  });

  test('a redirect does not carry the key to another server', async () => {
    const { ask, server } = await setUp();
    const other = (await setUp()).server;
    server.script({ status: 307, headers: { location: `${other.url}/messages` } });
    expect((await failureOf(ask(type))).message).toContain('redirects');
    expect([...other.requests, ...other.rejections]).toEqual([]);
  });
});

test.each([
  ['net::ERR_CONNECTION_REFUSED', 'unreachable'],
  ['net::ERR_NAME_NOT_RESOLVED', 'unreachable'],
  ['net::ERR_INTERNET_DISCONNECTED', 'unreachable'],
  ['net::ERR_CERT_AUTHORITY_INVALID', 'unreachable'],
  ['net::ERR_CONNECTION_RESET', 'dropped'],
  ['net::ERR_INCOMPLETE_CHUNKED_ENCODING', 'dropped'],
  ["Attempted to redirect, but redirect policy was 'error'", 'setup'],
])("Electron's %s is %s, before the response and within it", async (message, kind) => {
  const body = () => new ReadableStream({ pull: (controller) => controller.error(new Error(message)) });
  for (const fetch of [() => Promise.reject(new Error(message)), async () => new Response(body())]) {
    const { ask, retries } = await setUp({ fetch });
    expect((await failureOf(ask('anthropic'))).kind).toBe(kind);
    expect(retries.length > 0).toBe(kind === 'dropped');
  }
});

test.each([
  ['ENOTFOUND', 'unreachable'],
  ['DEPTH_ZERO_SELF_SIGNED_CERT', 'unreachable'],
  ['UND_ERR_CONNECT_TIMEOUT', 'unreachable'],
  ['ECONNRESET', 'dropped'],
])("Node's %s is %s", async (code, kind) => {
  const error = new TypeError('fetch failed', { cause: Object.assign(new Error(''), { code }) });
  const { ask } = await setUp({ fetch: () => Promise.reject(error) });
  expect((await failureOf(ask('openai'))).kind).toBe(kind);
});

test.each([
  [400, 'prompt is too long: 250000 tokens > 200000 maximum', 'too-long'],
  [400, 'Your input exceeds the context window of this model.', 'too-long'],
  [400, 'The input token count (2000000) exceeds the maximum number of tokens allowed', 'too-long'],
  [500, 'the request exceeds the available context size', 'too-long'],
  [429, 'insufficient_quota', 'rejected'],
  [400, 'This model does not support streaming', 'rejected'],
  [404, 'Not Found', 'setup'],
])('%i "%s" is %s, quoted and not retried', async (status, message, kind) => {
  const { ask, server } = await setUp();
  server.script({ status, message });
  expect(await failureOf(ask('openai-compatible'))).toMatchObject({ kind, message: expect.stringContaining(message) });
});

test('a long reason is shortened without leaving a piece of the key', async () => {
  const { ask, server } = await setUp();
  server.script({ status: 400, message: `${KEY} `.repeat(500) });
  const { message } = await failureOf(ask('openai'));
  expect(message.length).toBeLessThan(500);
  expect(message).not.toContain('sk-');
});

test.each(['gone/model', 'constructor/model', 'model'])('the model %s has no provider', async (model) => {
  const { ask } = await setUp();
  expect((await failureOf(ask('openai', { model }))).kind).toBe('setup');
});

test('a server that wants a key is not said to have refused one when none was sent', async () => {
  const { ask, configs, server } = await setUp();
  configs['openai-compatible'] = { type: 'openai-compatible', baseUrl: server.url, models: [] };
  expect(await failureOf(ask('openai-compatible'))).toMatchObject({
    kind: 'key',
    message: expect.stringContaining('no key was sent'),
  });
});
