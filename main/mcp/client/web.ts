import { codeOf } from '../../workspace/paths.ts';
import { excerpt, reason, tooLarge, Unreachable } from './failures.ts';

/** Other schemes would start programs from the browser, or read files through Electron's `fetch`. */
export function webAddress(address: string | URL): URL {
  const url = URL.parse(address);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new Error(`"${excerpt(String(address), 100)}" is not an http or https address.`);
}

/** Names only the origin in a failure, since the rest of an address may hold a key. */
export async function reach(fetcher: typeof fetch, url: URL, init: RequestInit): Promise<Response> {
  try {
    return await fetcher(url.href, init);
  } catch (error) {
    init.signal?.throwIfAborted();
    // A name with several addresses, as `localhost` is, fails with a code and no message.
    const why = reason(error) || codeOf(error);
    // Electron's `fetch` throws at a redirect that it may not follow, and does not tell where it leads.
    if (why.includes('Redirect was cancelled')) return new Response(null, { status: 307 });
    throw new Unreachable(`The connection to ${url.origin} failed: ${why}.`);
  }
}

export function withBody(response: Response, body: BodyInit): Response {
  return new Response(body, { status: response.status, statusText: response.statusText, headers: response.headers });
}

/** Reading its body throws, and hangs up, past `limit` bytes. */
export function bounded(response: Response, limit: number, signal: AbortSignal | undefined): Response {
  if (!response.body || [204, 205, 304].includes(response.status)) return response;
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > limit) throw new Error(tooLarge(limit));
      controller.enqueue(chunk);
    },
  });
  return withBody(response, response.body.pipeThrough(counter, { signal }));
}
