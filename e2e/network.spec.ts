import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { _electron, expect, test } from '@playwright/test';
import { argumentsFor } from './support/launch.ts';
import { serveHttp } from './support/loopback.ts';
import type { NetworkApp } from './support/network-app.ts';
import { createScratch } from './support/scratch.ts';

test("Chromium's network uses the proxy, sends no credentials, follows no redirect and keeps the limits", async () => {
  test.skip(process.platform !== 'linux', 'Only Linux takes the system proxy from variables.');
  const bomb = gzipSync(Buffer.alloc(10_000_000));
  const server = await serveHttp(({ url = '' }, response) => {
    const { pathname, search } = new URL(url, 'http://localhost');
    if (pathname === '/to') response.writeHead(302, { location: search.slice(1) }).end();
    else if (pathname === '/private') response.writeHead(401, { 'www-authenticate': 'Basic realm="a"' }).end('No');
    else if (pathname === '/bomb') response.writeHead(200, { 'content-encoding': 'gzip' }).write(bomb);
    else if (pathname === '/half') response.write('half');
    else if (pathname === '/cut') response.writeHead(200, { 'content-length': 9 }).write('a', () => response.destroy());
    else if (pathname !== '/silent')
      response.writeHead(200, { 'set-cookie': 'a=1', 'content-type': 'text/plain; charset=koi8-r' }).end(url);
  });
  const scratch = createScratch();
  const source = pathToFileURL(join(import.meta.dirname, 'support/network-app.ts'));
  scratch.write({ 'app.mjs': `import ${JSON.stringify(source)};` });
  const names = '--host-resolver-rules=MAP docs.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  const site = `http://docs.test:${server.port}`;
  const args = [...argumentsFor(scratch, { app: join(scratch.root, 'app.mjs'), folder: null }), names];
  const app = await _electron.launch({
    args,
    env: { ...scratch.variables, all_proxy: server.origin, no_proxy: 'unknown.test' },
  });
  const get = (url: string, limits = {}) =>
    app.evaluate((_, { url, limits }) => (globalThis as unknown as NetworkApp).get(url, limits), { url, limits });
  try {
    const page = { status: 200, contentType: 'text/plain; charset=koi8-r', truncated: false };
    expect(await get(`${site}/a`)).toMatchObject({ ...page, text: `${site}/a` });
    expect(await get(`${site}/to?/b`)).toEqual({ type: 'redirect', to: `${site}/b` });
    await expect(get(`${site}/to?file:///notes.txt`)).rejects.toThrow('not an http or https address');
    expect(await get(`http://me:secret@docs.test:${server.port}/private`)).toMatchObject({ status: 401, text: 'No' });
    expect(await get(`${server.origin}/bomb`, { bytes: 1e6 })).toMatchObject({ size: 1e6, truncated: true });
    for (const path of ['/half', '/silent'])
      await expect(get(server.origin + path, { stallMs: 100 })).rejects.toThrow('sent nothing for');
    await expect
      .poll(() => server.requests.every(({ url, socket }) => url !== '/silent' || socket.destroyed))
      .toBe(true);
    await expect(get(`${server.origin}/cut`)).rejects.toThrow('closed the connection early');
    await expect(get('http://unknown.test/')).rejects.toThrow('not found in DNS');
    expect(
      server.requests.filter(({ url, headers }) => headers.cookie ?? headers.authorization ?? url === `${site}/b`),
    ).toHaveLength(0);

    const answers = await app.evaluate(() => {
      const { network } = globalThis as unknown as NetworkApp;
      const proxies = ['https://docs.test/', 'https://unknown.test/'].map((url) => network.proxyFor(url));
      return Promise.all([network.resolve('docs.test'), network.resolve('[::1]'), ...proxies]);
    });
    expect(answers).toEqual([['127.0.0.1'], ['::1'], server.origin, undefined]);
    const peers = await app.evaluate(async (_, origin) => {
      const { network } = globalThis as unknown as NetworkApp;
      const peersOf = async (path: string) => (await network.get(origin + path, new AbortController().signal)).peers;
      return [await peersOf('/a|^'), await peersOf('/to?/b')];
    }, server.origin);
    expect(peers).toEqual([['127.0.0.1'], ['127.0.0.1']]);
    await server.close();
    await expect(get(`${site}/a`)).rejects.toThrow('the proxy did not connect');
    await expect(get(server.origin)).rejects.toThrow('refused the connection');
  } finally {
    await app.close();
    await server.close();
    scratch.remove();
  }
});
