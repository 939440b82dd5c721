import { extractWWWAuthenticateParams } from '@modelcontextprotocol/sdk/client/auth.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { type FetchLike, isWithinOrigin, type Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Remote } from '../server-types.ts';
import type { Account } from './account.ts';
import { watchEvents } from './event-stream.ts';
import { Exchange } from './exchange.ts';
import { HttpFailure, reason, SessionLost, SignInNeeded } from './failures.ts';
import { bounded, reach, webAddress, withBody } from './web.ts';

interface HttpOptions {
  fetch: typeof fetch;
  account: Account | undefined;
  messageBytes: number;
  handshake: Exchange;
  onLost: (error: Error) => void;
}

const ERROR_BYTES = 2 ** 20;

/**
 * The SDK's transport over a `fetch` that adds headers and tokens itself. Given those, the SDK would send the headers
 * to the authorization server too, and register a client and open the browser at any 401.
 */
export function createHttpTransport(remote: Remote, options: HttpOptions): Transport {
  const { account, messageBytes, handshake, onLost } = options;
  const address = webAddress(remote.url);
  const hasOwnToken = new Headers(remote.headers).has('authorization');

  async function authorised(url: URL, init: RequestInit, mayRefresh = true): Promise<Response> {
    if (!isWithinOrigin(address, url)) throw new Error(`The server points to ${url.origin}, which is another site.`);
    const headers = new Headers(remote.headers);
    new Headers(init.headers).forEach((value, name) => headers.set(name, value));
    const token = hasOwnToken ? undefined : account?.accessToken;
    if (token) headers.set('authorization', `Bearer ${token}`);
    const response = await reach(options.fetch, url, { ...init, headers });
    if (response.status === 307 && !response.headers.has('location')) return guessRedirect(url);
    if (response.status !== 401 && response.status !== 403) return response;
    const { error, ...challenge } = extractWWWAuthenticateParams(response);
    if (response.status === 403 && (hasOwnToken || error !== 'insufficient_scope')) return response;
    await response.body?.cancel();
    if (hasOwnToken) throw new Error('The server refused the token in the Authorization header (HTTP 401).');
    if (response.status === 403) {
      throw new SignInNeeded(`Sign in again to allow more${challenge.scope ? `: ${challenge.scope}` : ''}.`, challenge);
    }
    if (mayRefresh && (await account?.refresh(token))) return authorised(url, init, false);
    throw new SignInNeeded(
      token ? 'The sign-in has expired. Sign in again.' : 'Sign in to use this server.',
      challenge,
    );
  }

  async function send(url: URL, init: RequestInit, exchange: Exchange | undefined): Promise<Response> {
    const signal = AbortSignal.any([init.signal, exchange?.signal].filter((each) => !!each));
    const response = await authorised(url, { ...init, signal });
    const isLegacyStream = remote.type === 'sse' && init.method !== 'POST';
    if (response.status >= 400 && (init.method === 'POST' || exchange || isLegacyStream)) {
      const body = await bounded(response, ERROR_BYTES, signal).text().catch(reason);
      const inSession = remote.type === 'sse' ? !isLegacyStream : new Headers(init.headers).has('mcp-session-id');
      // The specification says 404, but servers modelled on the SDK's examples say 400.
      const isLost = response.status === 404 || (response.status === 400 && /session/i.test(body));
      if (inSession && isLost) throw new SessionLost('The server has ended the session.');
      throw new HttpFailure(response.status, body);
    }
    const mayStream = response.ok && (remote.type === 'http' || isLegacyStream);
    const isStream = mayStream && response.headers.get('content-type')?.includes('text/event-stream');
    if (!isStream || !response.body) return bounded(response, messageBytes, signal);
    const onEnd = (error: Error, canResume: boolean): void => {
      // The SDK would reconnect to a new session without a handshake.
      if (isLegacyStream) onLost(error);
      else if (!canResume && !(exchange === handshake && isGreeted())) exchange?.fail(error);
    };
    return withBody(response, watchEvents(response.body, { limit: messageBytes, signal, isShared: !exchange, onEnd }));
  }

  const fetch: FetchLike = async (url, init = {}) => {
    if (typeof init.body === 'string') {
      const { method, id } = JSON.parse(init.body) as { method?: string; id?: unknown };
      const isRequest = method !== undefined && id !== undefined;
      const exchange = method === 'initialize' ? handshake : Exchange.current;
      return send(new URL(url), init, isRequest ? exchange : undefined);
    }
    // During an exchange, a GET resumes its stream. With 405, the SDK stops trying.
    const resumed = init.method === 'GET' ? Exchange.current : undefined;
    if (resumed?.isOver) return new Response(null, { status: 405 });
    return send(new URL(url), init, resumed).catch((error: unknown) => {
      // A plain error, since the request has been sent and must not be repeated.
      resumed?.fail(new Error(`The answer was lost, and the call may have run. ${reason(error)}`));
      // The SDK would keep only its text.
      if (remote.type === 'sse') handshake.fail(error);
      throw error;
    });
  };
  const transport = new (remote.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(address, {
    fetch,
  });
  // The handshake goes on after its one request has been answered.
  const isGreeted = (): boolean => 'protocolVersion' in transport && transport.protocolVersion !== undefined;
  return transport;
}

/** Nearly every redirect from an MCP address is that of Python's servers, from `/mcp` to `/mcp/`. */
function guessRedirect({ origin, pathname, search }: URL): Response {
  if (pathname.endsWith('/')) throw new Error(`${origin} redirects elsewhere. Use the address that it leads to.`);
  return Response.redirect(`${origin}${pathname}/${search}`, 307);
}
