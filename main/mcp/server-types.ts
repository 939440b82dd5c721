import type { Content } from '../../preload/contract/content.ts';
import type { Prompt, Resource } from '../../preload/contract/mcp.ts';
import type { Children } from '../processes/children.ts';
import type { ExternalTool, Origin } from '../tools/external.ts';
import type { Limits } from './client/limits.ts';

/** How to reach a server, with every variable filled in. */
export type Target =
  /** `env` is the whole environment. `command` may be a bare name, to be found on its PATH. */
  | { type: 'stdio'; command: string; args: string[]; cwd: string; env: Record<string, string> }
  /** `http` tries Streamable HTTP, and then SSE. */
  | {
      type: 'http' | 'sse';
      url: string;
      headers: Record<string, string>;
      oauth?: { clientId?: string; clientSecret?: string; scope?: string; callbackPort?: number };
    };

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

export type { Prompt, Resource };

/** One configured server. Creating it does no work; whatever needs it running starts it. */
export interface McpServer {
  readonly status: ServerStatus;
  /** From the server or its cache. Undefined if it has never been listed. */
  readonly tools: readonly ExternalTool[] | undefined;
  readonly prompts: readonly Prompt[];
  readonly hasResources: boolean;
  /** Tokens that it holds, to be masked. */
  readonly secrets: string[];
  log: () => string;
  /** Never rejects: the outcome is in `status`. It never opens the browser. */
  start: () => Promise<void>;
  stop: () => Promise<void>;
  signIn: () => Promise<void>;
  cancelSignIn: () => void;
  signOut: () => Promise<void>;
  getPrompt: (name: string, values: Record<string, string>) => Promise<Content[]>;
  listResources: () => Promise<Resource[]>;
  readResource: (uri: string, values?: Record<string, string>) => Promise<Content[]>;
}
