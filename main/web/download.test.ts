import type { RequestListener } from 'node:http';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { serveHttp } from '../../e2e/support/loopback.ts';
import { nodeNetwork } from '../../e2e/support/network.ts';
import { download, DOWNLOAD_LIMITS } from './download.ts';
import { proxyUrl } from './network.ts';

const network = nodeNetwork({ 'docs.test': '127.0.0.1' });
const get = (url: string, limits = {}, signal = new AbortController().signal) =>
  download(network, url, signal, { ...DOWNLOAD_LIMITS, ...limits });

async function serve(listener: RequestListener) {
  const server = await serveHttp(listener);
  onTestFinished(server.close);
  return server;
}

test('returns the body of any status, and sends no password', async () => {
  const server = await serve((_, response) => response.writeHead(404, { 'content-type': 'text/plain' }).end('Gone'));
  const url = `http://me:secret@docs.test:${server.port}/a`;
  const body = { type: 'body', url, status: 404, contentType: 'text/plain', bytes: Buffer.from('Gone') };
  expect(await get(url, { bytes: 4 })).toEqual({ ...body, truncated: false });
  expect(await get(url, { bytes: 3 })).toEqual({ ...body, bytes: Buffer.from('Gon'), truncated: true });
  expect(server.requests[0]?.headers.authorization).toBeUndefined();
});

test('reports a redirect without following it, and only to the web', async () => {
  const server = await serve(({ url = '' }, response) => response.writeHead(302, { location: url.slice(4) }).end());
  expect(await get(`${server.origin}/a/?../b`)).toEqual({ type: 'redirect', to: `${server.origin}/b` });
  expect(server.requests).toHaveLength(1);
  for (const to of ['file:///notes.txt', 'javascript:1', 'http://['])
    await expect(get(`${server.origin}/a/?${to}`)).rejects.toThrow('not an http or https address');
  await expect(get('file:///notes.txt')).rejects.toThrow('Only http and https');
});

test.each([
  ['gzip', gzipSync],
  ['br', (bytes: Buffer) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })],
])('cuts a %s bomb at the limit and hangs up', async (encoding, compress) => {
  const bomb = compress(Buffer.alloc(3 * DOWNLOAD_LIMITS.bytes));
  const server = await serve((_, response) => response.writeHead(200, { 'content-encoding': encoding }).write(bomb));
  const result = await get(server.origin);
  expect(result.type === 'body' && [result.bytes.length, result.truncated]).toEqual([DOWNLOAD_LIMITS.bytes, true]);
  await expect.poll(() => server.requests[0]?.socket.destroyed).toBe(true);
});

test('gives up on silence and on an endless drip, and stops when told', async () => {
  const stop = new AbortController();
  const server = await serve(({ url }, response) => {
    if (url === '/half') response.write('a');
    if (url === '/stop') stop.abort(new Error('Stopped'));
    if (url !== '/drip') return;
    const drip = setInterval(() => response.write('a'), 5);
    response.on('close', () => clearInterval(drip));
  });
  for (const path of ['/silent', '/half'])
    await expect(get(server.origin + path, { stallMs: 100 })).rejects.toThrow('sent nothing for 0.1 seconds');
  await expect(get(`${server.origin}/drip`, { totalMs: 100 })).rejects.toThrow('did not finish within 0.1 seconds');
  await expect(get(`${server.origin}/stop`, {}, stop.signal)).rejects.toThrow(/^Stopped$/);
});

test('names the cause of a failure', async () => {
  const server = await serve(({ url }, response) => {
    if (url === '/damaged') response.writeHead(200, { 'content-encoding': 'gzip' }).end('not gzip');
    else response.writeHead(200, { 'content-length': 10 }).write('half', () => response.destroy());
  });
  await expect(get('http://unknown.test/')).rejects.toThrow('unknown.test: its name was not found in DNS');
  await expect(get(`${server.origin}/damaged`)).rejects.toThrow('compressed answer is damaged');
  await expect(get(`${server.origin}/cut`)).rejects.toThrow('closed the connection early');
  await expect(get(`https://127.0.0.1:${server.port}`)).rejects.toThrow('no secure connection');
  await server.close();
  await expect(get(server.origin)).rejects.toThrow('refused the connection');
});

test.each([
  ['DIRECT', undefined],
  ['DIRECT;PROXY a:1', undefined],
  ['PROXY a:1;DIRECT', 'http://a:1'],
  ['HTTPS a:1; PROXY b:2', 'https://a:1'],
  ['SOCKS5 [::1]:1', 'socks5h://[::1]:1'],
])('gives git the proxy of %s', (answer, url) => expect(proxyUrl(answer)).toBe(url));
