import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { anthropic } from './anthropic.ts';
import { chatCompletions } from './chat-completions.ts';
import { Rejection, type Conversation, type Format, type Writer } from './format.ts';
import { gemini } from './gemini.ts';
import { responses } from './responses.ts';

interface ReplyStep {
  reasoning?: string;
  text?: string | AsyncIterable<string> | string[];
  calls?: [name: string, input: object | string][];
  /** Instead of finishing: stay open, cut the connection, hit the output limit, or send an error event. */
  end?: 'hang' | 'drop' | 'length' | 'overloaded';
}

export type Step = ReplyStep | { status: number; message?: string; headers?: Record<string, string> };

interface Received extends Conversation {
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  model: string;
  /** `performance.now()` when the body was fully read. */
  arrived: number;
  /** `performance.now()` when the response was written. */
  finished?: number;
  /** The response has ended, or the client hung up. */
  closed: boolean;
}

type Scripted = Step | ((request: Received) => Step | Promise<Step>);

export interface ModelServer {
  /** The base URL for every type of provider. */
  url: string;
  /** Appends to the queue of answers. With an empty queue, the answer is "Done.". */
  script(...steps: Scripted[]): void;
  /** The requests for a reply that were accepted. */
  requests: Received[];
  /** Why each of the others was not. A rejected request takes no step from the queue. */
  rejections: string[];
  /** What it says about its models, by path. */
  reports: Record<string, object>;
  close(): Promise<void>;
}

type Route = [path: RegExp, format: Format];

const routes: Route[] = [
  [/^\/v1\/chat\/completions$/, chatCompletions],
  [/^\/v1\/responses$/, responses],
  [/^\/v1\/messages$/, anthropic],
  [/^\/v1\/models\/(?<model>.+):streamGenerateContent$/, gemini],
];

const INSPECTION = /^\/(api\/(show|v0\/models)|props|v1\/models\/[^:]+)$/;

/** All providers list models at the same path, so only the headers tell them apart. */
function listFormat(headers: IncomingHttpHeaders): Format {
  if (headers['anthropic-version']) return anthropic;
  return headers['x-goog-api-key'] ? gemini : chatCompletions;
}

function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => resolve(Buffer.concat(chunks).toString()));
    request.on('error', reject);
  });
}

function sendJson(response: ServerResponse, status: number, body: object, headers?: Record<string, string>): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

async function sendReply(response: ServerResponse, writer: Writer, step: ReplyStep): Promise<void> {
  const { reasoning, text = [], calls = [], end } = step;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(writer.start() + (reasoning === undefined ? '' : writer.reasoning(reasoning)));
  for await (const delta of typeof text === 'string' ? [text] : text) {
    if (response.destroyed) return;
    response.write(writer.text(delta));
  }
  for (const [name, input] of calls) {
    response.write(writer.call(name, typeof input === 'string' ? input : JSON.stringify(input)));
  }
  if (end === 'drop') response.write(':\n\n', () => response.destroy());
  else if (end === 'overloaded') response.end(writer.overloaded());
  else if (end !== 'hang') response.end(writer.finish(end === 'length'));
}

/**
 * A scripted model on a loopback port that speaks all four wire formats. With `key` it demands that key. Unless
 * `strict` is false, it rejects unknown models and the requests that the real provider is known to reject.
 */
export async function startModelServer(
  options: { key?: string; models?: string[]; strict?: boolean } = {},
): Promise<ModelServer> {
  const { key, models = ['scripted'], strict = true } = options;
  const queue: Scripted[] = [];
  const requests: Received[] = [];
  const rejections: string[] = [];
  const reports: Record<string, object> = {};

  async function serve(request: IncomingMessage, response: ServerResponse, url: URL, route?: Route): Promise<void> {
    const { headers } = request;
    const raw = await readBody(request);
    const arrived = performance.now();
    const format = route?.[1] ?? listFormat(headers);
    // Belay asks every server whether it is one of the local ones, and hosted ones about a model.
    if (!route && INSPECTION.test(url.pathname)) {
      const report = reports[url.pathname];
      return sendJson(response, report ? 200 : 404, report ?? {});
    }
    if (!route && url.pathname !== '/v1/models') throw new Rejection(`Unknown path ${url.pathname}`, 404);
    if (key !== undefined && format.key(headers) !== key) throw format.wrongKey(String(format.key(headers)));
    if (!route) return sendJson(response, 200, reports[url.pathname] ?? format.list(models, url.searchParams));

    const body = JSON.parse(raw) as Record<string, unknown>;
    const model = route[0].exec(url.pathname)?.groups?.model ?? String(body.model);
    if (strict && !models.includes(model)) throw new Rejection(`The model \`${model}\` does not exist`, 404);
    if (strict) format.check(body, model);
    const received: Received = { ...format.read(body), body, headers, model, arrived, closed: false };
    requests.push(received);
    response.on('close', () => (received.closed = true));

    const next = queue.shift() ?? { text: 'Done.' };
    const step = typeof next === 'function' ? await next(received) : next;
    if ('status' in step) {
      sendJson(response, step.status, format.error(step.status, step.message ?? 'Scripted failure'), step.headers);
    } else {
      await sendReply(response, format.writer(body, model), step);
    }
    received.finished = performance.now();
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url ?? '/', 'http://127.0.0.1');
    const route = routes.find(([path]) => path.test(url.pathname));
    serve(request, response, url, route).catch((error: Error) => {
      // A client that died while sending has not been rejected.
      if (!request.complete) return;
      rejections.push(error.message);
      const status = error instanceof Rejection ? error.status : 400;
      if (response.headersSent) response.destroy();
      else sendJson(response, status, (route?.[1] ?? listFormat(request.headers)).error(status, error.message));
    });
  });
  // An idle connection that closes just as it is reused would look like a dropped one.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    script: (...steps) => void queue.push(...steps),
    requests,
    rejections,
    reports,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
