import { once } from 'node:events';
import type { RequestListener, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serveHttp } from '../../e2e/support/loopback.ts';
import { directFetch } from './direct-fetch.ts';

async function setUp(listener: RequestListener) {
  const server = await serveHttp(listener);
  onTestFinished(server.close);
  const other = vi.fn<typeof fetch>(async () => new Response('other'));
  const fetcher = directFetch(other);
  const send = (init: RequestInit = {}, path = '/') => fetcher(server.origin + path, { redirect: 'error', ...init });
  return { server, other, fetcher, send };
}

/** A server that sends one chunk and then stays silent. */
async function silent() {
  const { promise: answering, resolve } = Promise.withResolvers<ServerResponse>();
  const { send } = await setUp((_request, response) => response.write('first', () => resolve(response)));
  const stop = new AbortController();
  const reader = (await send({ signal: stop.signal })).body!.getReader();
  await reader.read();
  return { reader, stop, response: await answering };
}

test('text in any script, headers and the status pass both ways, over one connection', async () => {
  const { send, server, other } = await setUp((request, response) => {
    const headers = { 'x-seen': [request.headers['x-key'] as string, request.headers['content-length'] as string] };
    void text(request).then((body) => response.writeHead(418, headers).end(body));
  });
  for (const body of ['縄 🧗', 'é'.repeat(500_000)]) {
    const response = await send({ method: 'POST', headers: new Headers({ 'X-Key': 'k' }), body });
    expect([response.status, response.headers.get('x-seen')]).toEqual([418, `k, ${Buffer.byteLength(body)}`]);
    expect(await response.text()).toBe(body);
  }
  expect(new Set(server.requests.map(({ socket }) => socket)).size).toBe(1);
  expect(other).not.toHaveBeenCalled();
});

test('follows no redirect, and gives no body where there is none', async () => {
  const { send, server } = await setUp(({ url }, response) =>
    response.writeHead(Number(url?.slice(1)), { location: '/204' }).end(),
  );
  await expect(send({}, '/307')).rejects.toThrow('redirect');
  expect((await send({ redirect: 'manual' }, '/302')).headers.get('location')).toBe('/204');
  expect(server.requests).toHaveLength(2);
  expect((await send({}, '/204')).body).toBeNull();
});

test('leaves other hosts, redirects that are to be followed and forms to the other fetch', async () => {
  const { send, fetcher, server, other } = await setUp((_request, response) => response.end());
  for (const url of ['http://localhost.example/', 'http://127.0.0.1@example.test/', 'https://localhost/'])
    await fetcher(url, { redirect: 'error' });
  await fetcher(server.origin);
  await send({ method: 'POST', body: new URLSearchParams({ a: 'b' }) });
  expect([other.mock.calls.length, server.requests.length]).toEqual([5, 0]);
});

test('a signal ends the wait for an answer with its reason', async () => {
  const stop = new AbortController();
  const { send, server } = await setUp(() => stop.abort(new Error('Stopped')));
  await expect(send({ signal: stop.signal })).rejects.toThrow('Stopped');
  await expect(send({ signal: stop.signal })).rejects.toThrow('Stopped');
  expect(server.requests).toHaveLength(1);
});

test('a signal, or a reader that gives up, hangs up on a silent server', async () => {
  const stopped = await silent();
  stopped.stop.abort(new Error('Stopped'));
  await Promise.all([expect(stopped.reader.read()).rejects.toThrow('Stopped'), once(stopped.response, 'close')]);
  const left = await silent();
  await Promise.all([left.reader.cancel(), once(left.response, 'close')]);
});

test('a body that is cut short fails', async () => {
  const { reader, response } = await silent();
  response.destroy();
  await expect(reader.read()).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('a signal that fires as the answer ends throws nowhere else', async () => {
  const { send } = await setUp((_request, response) => response.end('all'));
  for (let turns = 0; turns < 20; turns++) {
    const stop = new AbortController();
    const read = (await send({ signal: stop.signal })).text().catch(() => 'stopped');
    for (let turn = 0; turn < turns; turn++) await new Promise((resolve) => process.nextTick(resolve));
    stop.abort();
    expect(['all', 'stopped']).toContain(await read);
  }
});
