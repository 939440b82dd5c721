import { isOnThisComputer } from '../web/direct-fetch.ts';

/** A server's answer that is not the one asked for. Its body may echo the key, so it never leaves this folder. */
export class BadResponse extends Error {
  readonly status: number;
  readonly headers: Headers;
  readonly body: string;

  constructor({ status, headers }: Response, body: string) {
    super(`HTTP ${status}`);
    this.status = status;
    this.headers = headers;
    this.body = body;
  }
}

/** Where a local server has its own API, beside the one that imitates OpenAI's. */
export function serverRoot(baseUrl: string): string {
  return baseUrl.replace(/\/v1$/, '');
}

/** Follows no redirect, since `fetch` would carry `x-api-key` and its like to the new host. */
async function send(fetcher: typeof fetch, ...[url, init]: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetcher(url, { ...init, redirect: 'error' });
  if (!response.ok) throw new BadResponse(response, await response.text().catch(() => ''));
  return response;
}

/** Fetches JSON. A body that `read` throws on is a `BadResponse`. */
export async function fetchJson<T>(
  fetcher: typeof fetch,
  url: string,
  init: RequestInit,
  read: (body: unknown) => T,
): Promise<T> {
  const response = await send(fetcher, url, init);
  const body = await response.text();
  try {
    return read(JSON.parse(body));
  } catch {
    throw new BadResponse(response, body);
  }
}

/** A `Request` can lose its signal to garbage collection once it is answered, and the model would write on. */
function cancellable(response: Response, signal: AbortSignal | null | undefined): Response {
  if (!response.body || !signal) return response;
  return new Response(response.body.pipeThrough(new TransformStream(), { signal }), response);
}

/** A `fetch` for event streams. The SDK would read any other answer as an empty stream, and so as a dropped one. */
export function streamFetch(fetcher: typeof fetch): typeof fetch {
  return async (url, init) => {
    const response = await send(fetcher, url, init);
    if (!/html|(?<!nd)json/.test(response.headers.get('content-type') ?? ''))
      return isOnThisComputer(url) ? response : cancellable(response, init?.signal);
    const body = await response.text();
    // Some servers label their events wrongly.
    if (/^\s*(data|event):/.test(body)) return new Response(body);
    throw new BadResponse(response, body);
  };
}
