import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { ReadableStream } from 'node:stream/web';
import { onFirstUse } from '../processes/first-use.ts';

/** Servers such as uvicorn close an idle connection after five seconds, without saying so. */
const IDLE_MS = 4000;
const THIS_COMPUTER = /^http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?\//;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const WITHOUT_BODY = new Set([204, 205, 304]);

// An import of node:http would load all of Node's fetch at launch.
const http = onFirstUse(() => process.getBuiltinModule('node:http'));
const agent = onFirstUse(() => new (http().Agent)({ keepAlive: true, timeout: IDLE_MS }));

async function send(url: string, { method, headers, signal, redirect }: RequestInit, body?: string): Promise<Response> {
  const request = http().request(url, {
    method,
    headers: Object.fromEntries(new Headers(headers)),
    agent: agent(),
    signal: signal ?? undefined,
  });
  const [answer] = (await once(request.end(body), 'response')) as [IncomingMessage];
  // From here on, the body reports a failure.
  request.on('error', (error) => answer.destroy(error));
  const { statusCode: status = 0, statusMessage: statusText, headersDistinct } = answer;
  const isEmpty = WITHOUT_BODY.has(status) || REDIRECTS.has(status);
  if (isEmpty) answer.resume();
  if (REDIRECTS.has(status) && redirect === 'error') throw new Error('Unexpected redirect');
  return new Response(isEmpty ? null : (ReadableStream.from(answer) as BodyInit), {
    status,
    statusText,
    headers: Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')]),
  });
}

/**
 * Sends what models and servers on this computer are asked straight to them, and the rest through `other`. Node's own
 * `fetch` gives up after five minutes, which a slow local model can exceed, and takes a third of a tool step.
 */
export function directFetch(other: typeof fetch): typeof fetch {
  return (input, init = {}) => {
    const url = input instanceof Request ? '' : new URL(input).href;
    const { body = null, redirect = 'follow' } = init;
    const isPlain = redirect !== 'follow' && (body === null || typeof body === 'string');
    return isPlain && THIS_COMPUTER.test(url) ? send(url, init, body ?? undefined) : other(input, init);
  };
}
