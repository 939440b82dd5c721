import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { excerpt } from './failures.ts';

export interface Loopback {
  url: string;
  port: number;
  state: string;
  /** The query with which the browser came back. */
  answer: Promise<URLSearchParams>;
  close: () => void;
}

/** Listens for the browser's return from a sign-in. Port 0 is any free one. */
export async function listen(wanted: number): Promise<Loopback> {
  const state = randomUUID();
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>();
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    // Any page can send the browser here, so a stranger's request neither ends the sign-in nor supplies its code.
    const isOurs = url?.pathname === '/callback' && url.searchParams.get('state') === state;
    response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
    response.end(isOurs ? 'You can close this tab and return to Belay.' : 'Belay is not waiting for this sign-in.');
    if (isOurs) resolve(url.searchParams);
  });
  await once(server.listen(wanted, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/callback`, port, state, answer, close: () => void server.close() };
}

export function codeIn(answer: URLSearchParams): string {
  const code = answer.get('code');
  if (code) return code;
  const why = answer.get('error_description') ?? answer.get('error') ?? 'no reason was given';
  throw new Error(`The sign-in was refused: ${excerpt(why)}`);
}
