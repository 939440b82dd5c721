import { z } from 'zod';
import type { SettingSource } from './settings.ts';

export type ShellKind = 'bash' | 'zsh' | 'fish' | 'pwsh' | 'other';

/** A tool that is not built in. `definition` is a hash of all that its source says of it. */
export interface ToolFacts {
  name: string;
  definition: string;
  claimsReadOnly: boolean;
  openWorld: boolean;
}

/** Calling such a tool, or passing its response to the model. `siblings` are all the tools of its origin. */
export interface ToolEffect {
  kind: 'call' | 'response';
  subject: string;
  origin: { id: string; name: string };
  tool: ToolFacts;
  siblings: readonly ToolFacts[];
}

/** Starting a language server in the workspace. `subject` is its name. */
export interface LanguageServerEffect {
  kind: 'language-server';
  subject: string;
  commandLine: string;
  /** The command line as an approval keeps it. */
  savedAs: string;
  inWorkspace: boolean;
}

export const urlStep = z.enum(['request', 'response']);
export type UrlStep = z.infer<typeof urlStep>;

/** Sending a request to the address `subject`, or passing its response to the model. */
export interface UrlEffect {
  kind: 'fetch';
  step: UrlStep;
  subject: string;
  redirectedFrom?: string;
  /** The private address that its name has turned out to lead to. */
  resolvesTo?: string;
  /** The chat still has the answer, so the request is not sent. */
  kept?: true;
}

/** What a tool call would do. */
export type Effect =
  /** Touches nothing but the chat itself. */
  | { kind: 'chat'; subject: string }
  | { kind: 'read' | 'write'; path: string }
  /** `outside`: the model wants it run outside the sandbox. */
  | { kind: 'run'; commandLine: string; shell: ShellKind; cwd: string; background?: boolean; outside?: boolean }
  /** A contained command wants this host. */
  | { kind: 'connect'; subject: string }
  | { kind: 'input'; terminal: string; program: string; text: string }
  | { kind: 'terminal'; owner: 'chat' | 'user'; subject: string }
  | ToolEffect
  | LanguageServerEffect
  | UrlEffect
  /** A server has the chat's model asked. */
  | { kind: 'sample'; subject: string };

/** What a chat can choose. The Sandbox level is the workspace's, and takes the place of `ask` in all its chats. */
export const level = z.enum(['ask', 'all']);
export type Level = z.infer<typeof level>;

export const scope = z.enum(['chat', 'workspace', 'always']);
export type Scope = z.infer<typeof scope>;

const toolApproval = z.object({
  kind: z.literal('tools'),
  origin: z.object({ id: z.string(), name: z.string() }),
  extent: z.enum(['tool', 'read-only', 'server']),
  steps: z.array(z.enum(['call', 'response'])),
  /** Each tool that it covers, by name, as it was defined then. */
  definitions: z.array(z.tuple([z.string(), z.string()])),
});
export type ToolApproval = z.infer<typeof toolApproval>;

const urlApproval = z.object({
  kind: z.literal('urls'),
  extent: z.enum(['url', 'domain']),
  steps: z.array(urlStep),
  /** As in `chat.tools.urls.autoApprove`. */
  patterns: z.array(z.string()),
});
export type UrlApproval = z.infer<typeof urlApproval>;

const approval = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('command'), line: z.string(), cwd: z.string() }),
  /** The leading words of one or more commands. */
  z.object({ kind: z.literal('prefix'), prefixes: z.array(z.array(z.string()).min(1)) }),
  /** The settings by which a repository's own git configuration runs programs. */
  z.object({ kind: z.literal('repository'), path: z.string(), settings: z.array(z.string()) }),
  z.object({ kind: z.enum(['file', 'folder']), access: z.enum(['read', 'write']), path: z.string() }),
  z.object({ kind: z.literal('host'), host: z.string() }),
  toolApproval,
  urlApproval,
  z.object({ kind: z.literal('language-servers'), commandLines: z.array(z.string()) }),
]);
export type Approval = z.infer<typeof approval>;

/** One entry of the Allow options menu: what would be saved, and for how long. */
export const offer = z.object({ scope, approval });
export type Offer = z.infer<typeof offer>;

/** `owner` is the chat's id or the workspace's folder, and empty for an approval that always holds. */
export const savedApproval = offer.extend({ owner: z.string() });
export type SavedApproval = z.infer<typeof savedApproval>;

/** A command rule, by its key in the settings. */
export interface RuleName {
  key: string;
  source: SettingSource;
}

export interface ListedRule extends RuleName {
  approve: boolean;
  /** It is matched against the whole line. */
  line: boolean;
  /** What a default rule warns of, or why a written one cannot work. */
  note?: string;
}

export interface Reason {
  /** The path, command or tool that was judged. */
  subject: string;
  /** `flagged`: a rule or list says to ask. `uncovered`: nothing says that it may run. */
  outcome: 'allowed' | 'flagged' | 'uncovered';
  text: string;
  /** The rule behind it, which `text` names too. */
  rule?: RuleName;
  /** What allowed it, unless a default or a rule did. */
  by?: 'approval' | 'allow-all';
  /** Where its subject stands in the command line. */
  span?: [start: number, end: number];
}

export interface Verdict {
  /** `sandbox` runs unasked, and contained. */
  decision: 'allow' | 'sandbox' | 'ask';
  /** At the Sandbox level, where its command runs. This, and nothing else, picks the shell. */
  runs?: 'inside' | 'outside';
  reasons: Reason[];
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each starts with a space, `+`, `-` or, for a note on the line before, `\`. */
  lines: string[];
}

export interface FileDiff {
  path: string;
  diff: Hunk[];
}

export type Preview =
  | { kind: 'files'; files: FileDiff[] }
  | { kind: 'command'; commandLine: string; shell: string; cwd: string }
  | { kind: 'text'; text: string }
  /** `written` is its item in the parameter `urls`, and `from` the address that redirects to it. */
  | { kind: 'urls'; urls: { url: string; written?: string; from?: string }[] }
  | {
      kind: 'call';
      subject: string;
      description: string;
      claimsReadOnly: boolean;
      input: ToolInput;
      confirmation?: { title: string; message: string };
    }
  | { kind: 'file'; path: string; diff?: Hunk[] };

/** What a confirmation card shows for one set of parameters. */
export interface Review {
  question: string;
  explanation?: string;
  preview: Preview;
  verdict: Verdict;
  offers: Offer[];
  /** Stands for the facts behind this review. A yes counts only while they hold. */
  fingerprint: string;
}

export const toolInput = z.record(z.string(), z.unknown());
export type ToolInput = z.infer<typeof toolInput>;

export interface Choice {
  value: unknown;
  label: string;
}

/** A field of a form. `json` is for a value that no other control fits. */
export type Parameter = {
  name: string;
  required: boolean;
  title?: string;
  description?: string;
  format?: string;
  default?: unknown;
} & (
  | { type: 'string' | 'number' | 'boolean' | 'json' }
  | { type: 'choice'; choices: Choice[] }
  | { type: 'list'; item: Parameter }
  | { type: 'object'; fields: Parameter[] }
);

export interface Confirmation {
  id: string;
  callId: string;
  input: ToolInput;
  parameters: Parameter[];
  review: Review;
}

export const answer = z.discriminatedUnion('type', [
  z.object({ type: z.literal('allow'), input: toolInput, fingerprint: z.string(), save: offer.optional() }),
  z.object({ type: z.literal('skip'), instead: z.string() }),
]);
export type Answer = z.infer<typeof answer>;
