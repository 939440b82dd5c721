import { createHash, randomUUID } from 'node:crypto';
import { json, listen } from './listen.ts';

/** An OAuth authorization server whose user agrees at once. Refresh tokens work once. */
export async function startAuthority({ registration = true }) {
  const codes = new Map<string, URLSearchParams>();
  /** Tokens, with their scopes. */
  const [access, refresh] = [new Map<string, string>(), new Map<string, string>()];
  const state = { isDown: false, metadata: {} };

  const grantedScope = (form: URLSearchParams) => {
    const [code, token] = [form.get('code') ?? '', form.get('refresh_token') ?? ''];
    const [asked, scope] = [codes.get(code), refresh.get(token)];
    codes.delete(code);
    refresh.delete(token);
    const proof = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    return asked?.get('code_challenge') === proof ? (asked.get('scope') ?? '') : scope;
  };

  const server = await listen((request, response, body) => {
    const { pathname, searchParams: query } = new URL(request.url ?? '', server.origin);
    if (state.isDown) return json(response, 503, {});
    if (pathname === '/.well-known/oauth-authorization-server') {
      return json(response, 200, {
        issuer: server.origin,
        authorization_endpoint: `${server.origin}/authorize`,
        token_endpoint: `${server.origin}/token`,
        ...(registration && { registration_endpoint: `${server.origin}/register` }),
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        ...state.metadata,
      });
    }
    if (pathname === '/register') return json(response, 201, { ...JSON.parse(body), client_id: randomUUID() });
    if (pathname === '/authorize') {
      const code = randomUUID();
      codes.set(code, query);
      const back = new URLSearchParams({ code, state: query.get('state') ?? '' });
      return response.writeHead(302, { location: `${query.get('redirect_uri')}?${back}` }).end();
    }
    if (pathname !== '/token') return json(response, 404, {});
    const scope = grantedScope(new URLSearchParams(body));
    if (scope === undefined) return json(response, 400, { error: 'invalid_grant' });
    const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
    access.set(tokens.access_token, scope);
    refresh.set(tokens.refresh_token, scope);
    json(response, 200, { ...tokens, token_type: 'Bearer', expires_in: 3600 });
  });
  return { ...server, access, refresh, state };
}
