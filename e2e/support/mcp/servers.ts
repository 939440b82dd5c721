import { fileURLToPath } from 'node:url';
import { startAuthority } from './authority.ts';
import { json, listen } from './listen.ts';
import { everythingSessions, packageFile } from './sessions.ts';

/** An entry of mcp.json. Under Vitest, the Node that runs the tests is Electron's. */
const node = (...args: string[]) => ({ command: process.execPath, args, env: { ELECTRON_RUN_AS_NODE: '1' } });

export const everythingOverStdio = () => node(packageFile('server-everything/dist/index.js'), 'stdio');

export const filesystem = (...folders: string[]) => node(packageFile('server-filesystem/dist/index.js'), ...folders);

/** Starts in a few milliseconds, and misbehaves on request. Its file lists the tools and modes. */
export const unruly = (mode = '') => node(fileURLToPath(new URL('unruly.mjs', import.meta.url)), mode);

/** Has this many tools, such as `archive_invoice_7`, each of which repeats its name and `id`. */
export const manyTools = (count: number) => node(fileURLToPath(new URL('many-tools.mjs', import.meta.url)), `${count}`);

/** server-everything over Streamable HTTP or SSE. `config` is its entry of mcp.json. */
export async function startEverything(type: 'http' | 'sse') {
  const { handle, endSessions } = await everythingSessions();
  const { origin, requests, close } = await listen(handle);
  return {
    config: { type, url: `${origin}/${type === 'http' ? 'mcp' : 'sse'}` },
    requests,
    endSessions,
    close: () => endSessions().then(close),
  };
}

/** server-everything behind OAuth. `get-sum` needs the scope `write` besides `read`. */
export async function startProtected({ registration = true, type = 'http' } = {}) {
  const authority = await startAuthority({ registration });
  const { handle, endSessions } = await everythingSessions();
  const server = await listen((request, response, body) => {
    if (request.url === '/metadata') {
      return json(response, 200, { resource: server.origin, authorization_servers: [authority.origin] });
    }
    const scopes = authority.access.get(request.headers.authorization?.replace('Bearer ', '') ?? '');
    const needed = body.includes('"get-sum"') ? 'write' : 'read';
    if (scopes?.split(' ').includes(needed)) return handle(request, response, body);
    const [status, error] = scopes === undefined ? [401, 'invalid_token'] : [403, 'insufficient_scope'];
    const challenge = `Bearer error="${error}", scope="${needed}", resource_metadata="${server.origin}/metadata"`;
    json(response, status, { error }, { 'www-authenticate': challenge });
  });
  return {
    config: { type, url: `${server.origin}/${type === 'http' ? 'mcp' : 'sse'}` },
    requests: server.requests,
    authority,
    expireAccessTokens: () => authority.access.clear(),
    close: () => endSessions().then(() => Promise.all([server.close(), authority.close()])),
  };
}

/** What the user's browser does with the address of a sign-in. */
export async function visit(url: string) {
  await (await fetch(url)).text();
}
