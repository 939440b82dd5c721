import type { Children } from '../processes/children.ts';
import type { Origin } from '../tools/external.ts';
import type { Limits } from './client/limits.ts';

export interface Remote {
  /** `http` tries Streamable HTTP, and then SSE. */
  type: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  oauth?: { clientId?: string; clientSecret?: string; scope?: string; callbackPort?: number };
}

/** `env` is the whole environment. `command` may be a bare name, to be found on its PATH. */
export interface Command {
  type: 'stdio';
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** How to reach a server, with every variable filled in. */
export type Target = Command | Remote;

export interface ServerOptions {
  origin: Origin;
  /** Called at each start. Its error is the reason that the start failed. */
  target: () => Promise<Target>;
  /** The workspace, which is the server's root unless its arguments name others. */
  root: string | null;
  /** Where its lists are kept between runs. The name changes with the configuration. */
  cacheFile: string;
  children: Children;
  fetch: typeof fetch;
  /** An empty secret is none. */
  keychain: { get: (id: string) => Promise<string | undefined>; set: (id: string, secret: string) => Promise<void> };
  openBrowser: (url: string) => Promise<void>;
  /** Takes the server's own secrets out of a text. */
  hide?: (text: string) => string;
  /** Its status, lists or log have changed. */
  onChange: () => void;
  limits?: Partial<Limits>;
}

export interface ServerStatus {
  state: 'stopped' | 'starting' | 'needs-sign-in' | 'running' | 'failed';
  /** While it starts, its last line of output. After a failure, the reason and the next step. */
  message?: string;
  signedIn: boolean;
  /** The sign-in that `signIn` began waits for the browser. */
  inBrowser?: true;
}
