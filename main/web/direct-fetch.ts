import { addAbortListener } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { onFirstUse } from '../processes/first-use.ts';

/** Servers such as uvicorn close an idle connection after five seconds, without saying so. */
const IDLE_MS = 4000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const WITHOUT_BODY = new Set([204, 205, 304]);

export function isOnThisComputer(input: Parameters<typeof fetch>[0]): input is string | URL {
  const url = input instanceof Request ? null : URL.parse(input);
  return url?.protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}

// An import of node:http would load all of Node's fetch at launch.
const http = onFirstUse(() => process.getBuiltinModule('node:http'));
const agent = onFirstUse(() => new (http().Agent)({ keepAlive: true, timeout: IDLE_MS }));

/** `ReadableStream.from` would not hang up while the server is silent. */
function bodyOf(answer: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = answer[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
  return new ReadableStream({
    async pull(controller) {
      const { value } = await chunks.next();
      if (value) controller.enqueue(value);
      else controller.close();
    },
    cancel: () => void answer.destroy(),
  });
}

async function send(
  url: string | URL,
  { method, headers, signal, redirect }: RequestInit,
  body?: string,
): Promise<Response> {
  signal?.throwIfAborted();
  const request = http().request(url, { method, headers: Object.fromEntries(new Headers(headers)), agent: agent() });
  let answer: IncomingMessage | undefined;
  // Node's own `signal` option throws uncaught if it fires as an answer ends.
  const listener = signal && addAbortListener(signal, () => (answer ?? request).destroy(signal.reason as Error));
  request.once('close', () => listener?.[Symbol.dispose]());
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    // A failure that comes later is the body's to report.
    request
      .on('error', reject)
      .once('response', (given) => resolve((answer = given)))
      .end(body && Buffer.from(body)),
  );
  const { statusCode: status = 0, statusMessage: statusText, headersDistinct } = response;
  const isEmpty = WITHOUT_BODY.has(status) || REDIRECTS.has(status);
  if (isEmpty) response.resume();
  if (REDIRECTS.has(status) && redirect === 'error') throw new Error('Unexpected redirect');
  return new Response(isEmpty ? null : bodyOf(response), {
    status,
    statusText,
    headers: Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')]),
  });
}

/**
 * Sends what models and servers on this computer are asked straight to them, and the rest through `other`. Node's own
 * `fetch` gives up after five minutes, which a slow local model can exceed.
 */
export function directFetch(other: typeof fetch): typeof fetch {
  return (input, init = {}) => {
    const { body = null, redirect = 'follow' } = init;
    const isPlain = redirect !== 'follow' && (body === null || typeof body === 'string');
    return isPlain && isOnThisComputer(input) ? send(input, init, body ?? undefined) : other(input, init);
  };
}
