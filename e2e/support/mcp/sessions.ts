import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type Handler, json } from './listen.ts';

export const packageFile = (path: string) => createRequire(import.meta.url).resolve(`@modelcontextprotocol/${path}`);

/** Serves server-everything at /mcp and /sse. Its own command line would listen on every interface. */
export async function everythingSessions() {
  const { createServer } = await import(pathToFileURL(packageFile('server-everything/dist/server/index.js')).href);
  const sessions = new Map<string, { transport: Transport; end: () => Promise<void> }>();
  const open = async (id: string, transport: Transport) => {
    const { server, cleanup } = createServer();
    const end = async () => {
      cleanup(id);
      await server.close();
    };
    sessions.set(id, { transport, end });
    await server.connect(transport);
    return transport;
  };

  const handle: Handler = async (request, response, body) => {
    const url = new URL(request.url ?? '', 'http://127.0.0.1');
    const route = `${request.method} ${url.pathname}`;
    if (route === 'GET /sse') {
      const transport = new SSEServerTransport('/message', response);
      return open(transport.sessionId, transport);
    }
    const id = url.searchParams.get('sessionId') ?? request.headers['mcp-session-id'];
    let transport = sessions.get(String(id))?.transport;
    if (!id && route === 'POST /mcp') {
      const fresh = randomUUID();
      transport = await open(fresh, new StreamableHTTPServerTransport({ sessionIdGenerator: () => fresh }));
    }
    const message = body ? JSON.parse(body) : undefined;
    if (transport instanceof SSEServerTransport) return transport.handlePostMessage(request, response, message);
    if (transport instanceof StreamableHTTPServerTransport) return transport.handleRequest(request, response, message);
    json(response, 404, { error: 'Not found' });
  };

  const endSessions = async () => {
    const all = [...sessions.values()];
    sessions.clear();
    await Promise.all(all.map(({ end }) => end()));
  };
  return { handle, endSessions };
}
