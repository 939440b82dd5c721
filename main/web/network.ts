export interface Reply {
  status: number;
  /** The Location header, which may be relative. */
  location: string | undefined;
  /** Empty if the server names none. */
  contentType: string;
  /** The IP addresses that have answered for this server during the request. Through a proxy, they are the proxy's. */
  peers?: string[];
  /** Decompressed as it is read. The connection stays open until this ends or the request's signal aborts. */
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface Network {
  /** One GET that follows no redirect and sends no cookie or stored credential. */
  get(url: string, signal: AbortSignal): Promise<Reply>;
  /** The addresses of a host name. */
  resolve(host: string): Promise<string[]>;
  /** The system's proxy for an address, in the form that git takes. */
  proxyFor(url: string): Promise<string | undefined>;
}

const PROXY_SCHEMES: Partial<Record<string, string>> = {
  PROXY: 'http',
  HTTPS: 'https',
  SOCKS: 'socks4',
  SOCKS5: 'socks5h',
};

/** The first choice in a proxy script's answer, such as `PROXY host:8080; DIRECT`, as a URL. */
export function proxyUrl(answer: string): string | undefined {
  const [kind = '', address] = answer.trim().split(/[\s;]+/);
  if (kind === 'DIRECT' || !kind) return undefined;
  const scheme = PROXY_SCHEMES[kind];
  if (!scheme) throw new Error(`Git cannot use the system's ${kind} proxy.`);
  return `${scheme}://${address}`;
}
