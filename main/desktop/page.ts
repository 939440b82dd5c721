import { join } from 'node:path';
import { protocol, type Session } from 'electron';

const SCHEME = 'belay';
export const PAGE_URL = `${SCHEME}://app/index.html`;

/** xterm writes style elements. The page and its workers have no way to the network. */
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src data:; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** The build puts all but the page itself into one folder. */
const BUILT_FILE = /^\/(index\.html|assets\/\w[\w.-]*)$/;

const HEADERS = { 'content-security-policy': POLICY, 'x-content-type-options': 'nosniff' };

/** Chromium's number for it. */
const FILE_NOT_FOUND = -6;

/** On `file:`, every file of the user would count as the page's own. Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built page in `folder`, and nothing else. */
export function servePage(session: Session, folder: string): void {
  // Its successor, `handle`, loads Node's fetch, which adds 50 ms to a launch.
  session.protocol.registerFileProtocol(SCHEME, ({ url }, respond) => {
    const { host, pathname } = new URL(url);
    if (host !== 'app' || !BUILT_FILE.test(pathname)) return respond({ error: FILE_NOT_FOUND });
    respond({ path: join(folder, pathname), headers: HEADERS });
  });
}
