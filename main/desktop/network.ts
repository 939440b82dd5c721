import { isIP } from 'node:net';
import type { Readable } from 'node:stream';
import { app, net, session } from 'electron';
import { type Network, proxyUrl, type Reply } from '../web/network.ts';

const ACCEPT = 'text/markdown, text/html;q=0.9, */*;q=0.8';

/** Chromium's network, which knows the system's proxy and certificates, in a session that shares and stores nothing. */
export function createNetwork(): Network {
  const waiting = new Set<{ server: string; peers: string[] }>();
  // Electron gives `ip` with both events, though it documents it only for redirects.
  const notePeer = ({ url, ip }: { url: string; ip?: string }): void => {
    for (const { server, peers } of waiting) if (ip && server === serverOf(url)) peers.push(ip);
  };
  let made: Electron.Session | undefined;
  const own = (): Electron.Session => {
    if (made) return made;
    made = session.fromPartition('web', { cache: false });
    made.webRequest.onBeforeRedirect(notePeer);
    made.webRequest.onResponseStarted(notePeer);
    return made;
  };

  // Electron would offer the first certificate in the store. The event names the server but not the session.
  app.on('select-client-certificate', (event, contents, server, _certificates, choose) => {
    if (contents || ![...waiting].some((request) => request.server === serverOf(server))) return;
    event.preventDefault();
    choose();
  });

  return {
    get: async (url, signal) => {
      const request = { server: serverOf(url), peers: [] };
      waiting.add(request);
      return { ...(await get(own(), url, signal).finally(() => waiting.delete(request))), peers: request.peers };
    },
    resolve: async (host) => {
      const bare = host.replace(/^\[(.*)\]$/, '$1');
      return isIP(bare) ? [bare] : (await own().resolveHost(host)).endpoints.map(({ address }) => address);
    },
    proxyFor: async (url) => proxyUrl(await own().resolveProxy(url)),
  };
}

/** Takes a URL or `host:port`. */
function serverOf(address: string): string {
  return URL.parse(address.includes('://') ? address : `https://${address}`)?.host ?? address;
}

/** `net.fetch` would not tell where a redirect leads. */
function get(session: Electron.Session, url: string, signal: AbortSignal): Promise<Reply> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = net.request({
      url,
      session,
      headers: { accept: ACCEPT },
      credentials: 'omit',
      redirect: 'manual',
      cache: 'no-store',
      bypassCustomProtocolHandlers: true,
    });
    const abort = (): void => {
      reject(signal.reason);
      request.abort();
    };
    signal.addEventListener('abort', abort, { once: true });
    request.on('error', reject);
    request.on('redirect', (status, _method, location) => {
      resolve({ status, location, contentType: '', body: [] });
      request.abort();
    });
    request.on('response', (response) => {
      const header = (name: string): string | undefined => [response.headers[name]].flat()[0];
      // It is a stream, though not typed as one. Whoever reads it gets its error, however early that came.
      const body = (response as unknown as Readable).on('error', () => undefined);
      resolve({
        status: response.statusCode,
        location: header('location'),
        contentType: header('content-type') ?? '',
        body,
      });
    });
    request.end();
  });
}
