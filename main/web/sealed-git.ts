import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { dirname, join } from 'node:path';
import type { Children } from '../processes/children.ts';
import type { Environment } from '../processes/environment.ts';
import { findGit, type GitResult } from '../workspace/git-process.ts';

export interface Processes {
  environment: Pick<Environment, 'login'>;
  children: Pick<Children, 'family'>;
}

interface RunOptions {
  signal: AbortSignal;
  input?: string;
  onErrors?: (text: string) => void;
  /** Called with the size of the output so far. */
  onOutput?: (size: number) => void;
}

/** Input and output are Latin-1, which carries file names byte for byte. */
export type SealedGit = (args: string[], options: RunOptions) => Promise<GitResult>;

const MAX_ERRORS = 8192;

/** What git needs to start, and to trust the certificates that the user trusts. */
const KEPT = /^(PATH|SystemRoot|DEVELOPER_DIR|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH))$/i;

const SETTINGS = [
  'http.followRedirects=false',
  // Otherwise git tries the Kerberos or Windows sign-in of the user.
  'http.emptyAuth=false',
  'http.lowSpeedLimit=1',
  'http.lowSpeedTime=60',
  'transfer.bundleURI=false',
  'core.protectHFS=true',
  'core.longpaths=true',
  // Git for Windows learns of its certificates from the system's configuration, which is not read.
  ...(process.platform === 'win32' ? ['http.sslBackend=schannel'] : []),
];

interface Route {
  url: string;
  addresses: readonly string[] | undefined;
  proxy: string | undefined;
}

/** With the addresses given, git makes no look-up of its own, which could be answered differently. */
function settingsOf({ url, addresses = [], proxy = '' }: Route): string[] {
  const { hostname, port, protocol } = new URL(url);
  const list = addresses.map((address) => (isIPv6(address) ? `[${address}]` : address)).join();
  const pin = `http.curloptResolve=${hostname}:${port || (protocol === 'https:' ? 443 : 80)}:${list}`;
  return [`http.proxy=${proxy}`, ...(list && !hostname.startsWith('[') ? [pin] : [])];
}

/**
 * Git that knows nothing of the user: `home` is an empty folder, so there is no configuration, credential or .netrc.
 * `runGit` is the opposite, made to see the user's repository as their shell does and to reach no network.
 */
export async function sealedGit(processes: Processes, home: string, route: Route): Promise<SealedGit> {
  const variables = await processes.environment.login();
  const git = findGit(home, variables);
  if (!git) throw new Error('Git is not on the PATH. Install it to read repositories.');
  const env = {
    ...Object.fromEntries(Object.entries(variables).filter(([name]) => KEPT.test(name))),
    HOME: home,
    USERPROFILE: home,
    LC_ALL: 'C',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: join(home, 'none'),
    GIT_ATTR_NOSYSTEM: '1',
    GIT_CEILING_DIRECTORIES: dirname(home),
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: 'http:https',
    // A small download can describe a huge object.
    GIT_ALLOC_LIMIT: '512m',
  };
  const settings = [...SETTINGS, ...settingsOf(route)].flatMap((setting) => ['-c', setting]);

  return async (args, { signal, input = '', onErrors, onOutput }) => {
    signal.throwIfAborted();
    const family = processes.children.family();
    const child = spawn(git, [...settings, ...args], { cwd: home, env: { ...env, ...family.env }, windowsHide: true });
    if (child.pid) family.started(child.pid);
    child.on('exit', family.exited);
    let [output, errors] = ['', ''];
    child.stdout.setEncoding('latin1').on('data', (text: string) => {
      if (signal.aborted) return;
      output += text;
      onOutput?.(output.length);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      errors = (errors + text).slice(-MAX_ERRORS);
      if (!signal.aborted) onErrors?.(text);
    });
    child.stdin.on('error', () => undefined).end(input, 'latin1');
    try {
      await once(child, 'close', { signal });
    } catch (error) {
      await family.end();
      throw signal.aborted ? signal.reason : error;
    }
    return { status: child.exitCode ?? 1, output, errors };
  };
}
