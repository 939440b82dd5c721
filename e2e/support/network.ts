import { isIP } from 'node:net';
import { Agent, fetch } from 'undici';
import type { Network } from '../../main/web/network.ts';

const LOOPBACK = /^(127(\.\d+){3}|::1)$/;

/** The network for tests without a window. `hosts` maps made-up names to addresses. Only loopback is ever contacted. */
export function nodeNetwork(hosts: Record<string, string> = {}): Network {
  const names = new Map(Object.entries({ localhost: '127.0.0.1', ...hosts }));
  const addressOf = (host: string) => {
    const bare = host.replace(/^\[(.*)\]$/, '$1');
    const address = isIP(bare) ? bare : names.get(host);
    if (!address) throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: 'ENOTFOUND' });
    return address;
  };
  const loopbackOf = (host: string) => {
    const address = addressOf(host);
    if (!LOOPBACK.test(address)) throw new Error(`Tests do not contact ${address}.`);
    return address;
  };
  const dispatcher = new Agent({
    pipelining: 0,
    connect: {
      autoSelectFamily: true,
      lookup: (host, _options, found) => found(null, [{ address: loopbackOf(host), family: isIP(loopbackOf(host)) }]),
    },
  });

  return {
    get: async (url, signal) => {
      loopbackOf(new URL(url).hostname);
      const { status, headers, body } = await fetch(url, { signal, dispatcher, redirect: 'manual' });
      const location = headers.get('location') ?? undefined;
      return { status, location, contentType: headers.get('content-type') ?? '', body: body ?? [] };
    },
    resolve: async (host) => [addressOf(host)],
    // Git would look a made-up name up. With the server as its own proxy, it does not.
    proxyFor: async (url) => {
      const { hostname, port } = new URL(url);
      const address = loopbackOf(hostname);
      if (!names.has(hostname)) return undefined;
      return `http://${isIP(address) === 6 ? `[${address}]` : address}:${port || 80}`;
    },
  };
}
