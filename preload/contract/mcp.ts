import { z } from 'zod';
import type { Content } from './content.ts';
import type { SettingsProblem } from './settings.ts';

const server = z.object({ key: z.string() });
const values = z.record(z.string(), z.string());

/** What the user has typed or pasted to add servers. `pairs` holds a variable or a header on each line. */
const serverDraft = z.object({
  text: z.string().max(100_000, 'A snippet can hold 100,000 characters at most'),
  name: z.string(),
  pairs: z.string(),
  inWorkspace: z.boolean(),
});
export type ServerDraft = z.infer<typeof serverDraft>;

export const serverRequests = {
  'mcp.watch': z.undefined(),
  'mcp.openFile': z.undefined(),
  'mcp.preview': serverDraft,
  'mcp.add': serverDraft,
  'mcp.accept': server.extend({ fingerprint: z.string() }),
  'mcp.control': server.extend({
    action: z.enum(['start', 'stop', 'restart', 'disable', 'enable', 'remove', 'signIn', 'cancelSignIn', 'signOut']),
  }),
  'mcp.setInputs': server.extend({ values }),
  'mcp.useToken': server.extend({ token: z.string().trim().min(1) }),
  'mcp.details': server.extend({ revision: z.number() }),
  'mcp.prompt': server.extend({ name: z.string(), values }),
  'mcp.resources': server,
  'mcp.read': server.extend({ uri: z.string(), values: values.optional() }),
};

export interface ServerResponses {
  'mcp.preview': { file: string; json: string; notes: string[] };
  'mcp.details': { tools: string[]; log: string };
  'mcp.prompt': Content[];
  'mcp.resources': Resource[];
  'mcp.read': Content[];
}

export interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
}

/** With `variables`, `uri` is a template. */
export interface Resource {
  uri: string;
  name: string;
  description: string;
  variables?: string[];
}

/** A value that the user is asked for, and that no file holds. */
export interface ServerInput {
  id: string;
  description: string;
  password: boolean;
  default?: string;
  options?: { label: string; value: string }[];
}

/** All that a workspace's server would run or reach. */
export interface ServerReview {
  fingerprint: string;
  rows: [label: string, text: string][];
  warnings: string[];
}

/** Why a server may not run. */
export type Obstacle = 'forbidden' | 'disabled' | 'needs-acceptance' | 'overridden' | 'needs-input';

export interface ServerView {
  key: string;
  name: string;
  place: { path: string; line: number };
  /** Its command line or address. */
  summary: string;
  remote: boolean;
  state: Obstacle | 'stopped' | 'starting' | 'needs-sign-in' | 'running' | 'failed';
  message?: string;
  signedIn: boolean;
  /** Its sign-in waits for the browser. */
  inBrowser?: true;
  toolCount?: number;
  prompts: readonly Prompt[];
  hasResources: boolean;
  inputs: (ServerInput & { given: boolean })[];
  review?: ServerReview;
}

export interface ServersView {
  /** Changes whenever a server's tools or log may have. */
  revision: number;
  list: ServerView[];
  problems: SettingsProblem[];
}

export const NO_SERVERS: ServersView = { revision: 0, list: [], problems: [] };
