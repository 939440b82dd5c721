import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol, type Session } from 'electron';

const SCHEME = 'belay';
export const PAGE_URL = `${SCHEME}://app/index.html`;

/** xterm writes style elements. The page and its workers have no way to the network. */
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src data:; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** The build puts all but the page itself into one folder. */
const BUILT_FILE = /^\/(index\.html|assets\/\w[\w.-]*)$/;

const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
]);

/** On `file:`, every file of the user would count as the page's own. Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built page in `folder`, and nothing else. */
export function servePage(session: Session, folder: string): void {
  session.protocol.handle(SCHEME, async ({ url }) => {
    const { host, pathname } = new URL(url);
    const isOwn = host === 'app' && BUILT_FILE.test(pathname);
    const body = isOwn ? await readFile(join(folder, pathname)).catch(() => null) : null;
    const headers = {
      'content-type': TYPES.get(extname(pathname)) ?? 'application/octet-stream',
      'content-security-policy': POLICY,
      'x-content-type-options': 'nosniff',
    };
    return new Response(body, { status: body ? 200 : 404, headers });
  });
}
