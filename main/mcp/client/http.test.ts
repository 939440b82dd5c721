import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { closing, createRun, setUp } from '../../../e2e/support/mcp/harness.ts';
import { json, listen } from '../../../e2e/support/mcp/listen.ts';
import { startEverything } from '../../../e2e/support/mcp/servers.ts';

const calls = ({ requests }) => requests.filter(({ body }) => body.includes('tools/call'));
const events = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
const flood = (response, piece) => Readable.from(Array.from({ length: 100 }, () => piece)).pipe(response);
const MEGABYTE = 'x'.repeat(2 ** 20);

/** A server with the tools `fine` and `faulty`, of which the test answers the latter. */
async function startFaulty(answer, onGet = (response) => json(response, 405, {})) {
  const remote = await closing(
    listen((request, response, body) => {
      if (request.method !== 'POST') return onGet(response, request);
      const { id, method, params } = JSON.parse(body);
      if (id === undefined) return response.writeHead(202).end();
      if (params?.name === 'faulty') return answer(response, id);
      const result = {
        initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'faulty', version: '1' } },
        'tools/list': { tools: [{ name: 'fine' }, { name: 'faulty', annotations: { openWorldHint: false } }] },
        'tools/call': { content: [{ type: 'text', text: 'fine' }] },
      }[method];
      json(response, 200, { jsonrpc: '2.0', id, result: result ?? {} }, { 'mcp-session-id': 'one' });
    }),
  );
  return { remote, ...setUp({ type: 'http', url: remote.origin }) };
}

async function failure(handle, config = {}) {
  const { server } = setUp({ type: 'http', url: (await closing(listen(handle))).origin, ...config });
  await server.start();
  expect(server.status.state).toBe('failed');
  return server.status.message;
}

test('falls back to SSE, with the headers on every request', async () => {
  const remote = await closing(startEverything('sse'));
  const { say } = setUp({ ...remote.config, type: 'http', headers: { 'X-Key': 'k' } });
  expect(await say('echo', { message: 'old' })).toBe('Echo: old');
  expect(new Set(remote.requests.map(({ headers }) => headers['x-key']))).toEqual(new Set(['k']));
});

test('a remote tool is open to the world unless it says otherwise', async () => {
  const { server } = await startFaulty();
  await server.start();
  expect(server.tools.map(({ openWorld }) => openWorld)).toEqual([true, false]);
});

test('a failed start says why', async () => {
  const stateless = { error: { code: -32022, message: 'Unsupported', data: { supported: ['2026-07-28'] } } };
  expect(await failure((_, response) => json(response, 400, stateless))).toMatch(/only MCP revision 2026-07-28/);
  expect(await failure((_, response) => response.writeHead(404).end('<html>'))).toBe('The server answered HTTP 404.');
  expect(await failure((_, response) => events(response).end())).toMatch(/hung up/);
  expect(await failure((_, response) => response.destroy(), { type: 'sse' })).toMatch(/^The connection to http/);
  expect(await failure(() => {}, { url: 'file:///mcp' })).toMatch(/not an http or https address/);
  const headers = { Authorization: 'Bearer old' };
  expect(await failure((_, response) => json(response, 401, {}), { headers })).toMatch(/refused the token/);
});

test('a server that is down at both addresses of localhost is said to refuse', async () => {
  // As node:http reports it. Not every test machine gives that name two addresses.
  const refusal = Object.assign(new AggregateError([]), { code: 'ECONNREFUSED' });
  const { server } = setUp({ type: 'http', url: 'http://localhost:1' }, { fetch: () => Promise.reject(refusal) });
  await server.start();
  expect(server.status.message).toBe('The connection to http://localhost:1 failed: ECONNREFUSED.');
});

test('a redirect is followed within the origin only', async () => {
  const elsewhere = await closing(listen((_, response) => json(response, 404, {})));
  const redirect = ({ url }, response) =>
    response.writeHead(307, { location: url === '/' ? '/mcp/' : elsewhere.origin }).end();
  expect(await failure(redirect, { headers: { 'X-Key': 'k' } })).toContain(`${elsewhere.origin}/ not followed`);
  expect(elsewhere.requests).toEqual([]);
});

test('a redirect that Electron hides is tried with a slash, and otherwise reported', async () => {
  const { remote } = await startFaulty();
  const hiding = (redirects) => (url, init) =>
    redirects(url) ? Promise.reject(new Error('Redirect was cancelled')) : fetch(url, init);
  const config = { type: 'http', url: `${remote.origin}/mcp` };
  expect(await setUp(config, { fetch: hiding((url) => !url.endsWith('/')) }).say('fine')).toBe('fine');
  await expect(setUp(config, { fetch: hiding(() => true) }).say('fine')).rejects.toThrow('redirects elsewhere');
});

describe('a lost session', () => {
  test('is renewed for all the calls that meet it', async () => {
    const remote = await closing(startEverything('http'));
    const { server, say } = setUp(remote.config);
    await server.start();
    await remote.endSessions();
    expect(await Promise.all(['a', 'b'].map((message) => say('echo', { message })))).toEqual(['Echo: a', 'Echo: b']);
    expect(remote.requests.filter(({ body }) => body.includes('"initialize"'))).toHaveLength(2);
  });

  test('over SSE ends the call in progress, and the next one connects again', async () => {
    const remote = await closing(startEverything('sse'));
    const { server, say } = setUp(remote.config);
    await server.start();
    const run = createRun({ askForm: () => remote.endSessions().then(() => new Promise(() => {})) });
    await expect(say('trigger-elicitation-request', {}, run)).rejects.toThrow('hung up');
    expect(await say('echo', { message: 'back' })).toBe('Echo: back');
    expect(calls(remote)).toHaveLength(2);
  });

  test('is renewed only once for a call', async () => {
    const { say, remote } = await startFaulty((response) => json(response, 400, { error: 'No valid session ID' }));
    await expect(say('faulty')).rejects.toThrow('ended the session');
    expect(calls(remote)).toHaveLength(2);
  });
});

describe('a fault costs only its own call, which is not repeated', () => {
  const lost = (response) => json(response, 404, {});
  test.each([
    ['an error', /HTTP 500: "Oops"/, (response) => json(response, 500, 'Oops')],
    ['a dropped connection', /connection to .* failed/, (response) => response.destroy()],
    ['a stream without an answer', /hung up/, (response) => events(response).end(': bye\n\n')],
    [
      'a stream that cannot be resumed',
      /may have run/,
      (response) => events(response).end('retry: 1\nid: 1\ndata:\n\n'),
    ],
    ['100 MB of JSON', /32 MB/, (response) => flood(response.setHeader('content-type', 'application/json'), MEGABYTE)],
    ['an event of 100 MB', /32 MB/, (response) => flood(events(response), MEGABYTE)],
    ['an event of 100 long lines', /32 MB/, (response) => flood(events(response), `data: ${MEGABYTE}\n`)],
  ])('%s', async (_, why, answer) => {
    const { say, remote } = await startFaulty(answer, lost);
    await expect(say('faulty')).rejects.toThrow(why);
    expect(await say('fine')).toBe('fine');
    expect(calls(remote)).toHaveLength(2);
  });

  test('too large an answer on the one stream of SSE', async () => {
    const remote = await closing(startEverything('sse'));
    const { say } = setUp(remote.config, { limits: { messageBytes: 100_000 } });
    expect(await say('echo', { message: 'x'.repeat(200_000) })).toContain('was dropped');
    expect(await say('echo', { message: 'small' })).toBe('Echo: small');
    expect(remote.requests.filter(({ method }) => method === 'GET')).toHaveLength(1);
  });
});

test('a stream that breaks off is resumed from its last event', async () => {
  const { say } = await startFaulty(
    (response, id) => events(response).end(`retry: 1\nid: ${id}\ndata:\n\n`),
    (response, { headers }) => {
      const id = Number(headers['last-event-id']);
      const result = { content: [{ type: 'text', text: 'resumed' }] };
      return id
        ? events(response).end(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`)
        : json(response, 405, {});
    },
  );
  expect(await say('faulty')).toBe('resumed');
});

test('Stop hangs up and tells the server, and a stop ends the session', async () => {
  const run = createRun();
  const hungUp = Promise.withResolvers();
  const { say, remote, server } = await startFaulty((response) => {
    response.on('close', hungUp.resolve);
    run.stop();
  });
  await expect(say('faulty', {}, run)).rejects.toThrow('Stopped by the user');
  await hungUp.promise;
  await expect.poll(() => remote.requests.map(({ body }) => body).join()).toContain('notifications/cancelled');
  await server.stop();
  expect(remote.requests.map(({ method }) => method)).toContain('DELETE');
});
