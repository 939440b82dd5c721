import { z } from 'zod';

/** What approvals for an extension's tools are saved for. */
export const originIdOf = (id: string): string => `extension:${id}/`;

export interface Participant {
  id: string;
  /** What follows `@`. */
  name: string;
  description: string;
  commands: { name: string; description: string }[];
  /** The next message starts with its name too. */
  isSticky: boolean;
}

/** What an extension's manifest says. */
export interface ExtensionInfo {
  /** `publisher.name`, in lower case. */
  id: string;
  title: string;
  version: string;
  description: string;
  tools: { name: string; description: string }[];
  participants: Participant[];
  commands: { id: string; title: string }[];
  /** Sentences on what Belay will not use of it. */
  caveats: string[];
}

export interface ExtensionView extends ExtensionInfo {
  /** The name of its folder. */
  key: string;
  state: 'idle' | 'running' | 'failed' | 'disabled' | 'forbidden' | 'broken';
  failure?: string;
  mayUseModels: boolean;
}

/** What an extension says or asks. Without `input` and `choices` it only informs. */
export interface ExtensionQuestion {
  title: string;
  detail?: string;
  severity?: 'warning' | 'error';
  input?: { value: string; placeholder?: string; password: boolean };
  choices?: { label: string; description?: string; picked?: boolean }[];
  /** The choices are a list to pick from, and not buttons. */
  pick?: 'one' | 'many';
}

/** Null if the user closed the question. */
const extensionReply = z.object({ text: z.string().optional(), chosen: z.array(z.int()).optional() }).nullable();
export type ExtensionReply = z.infer<typeof extensionReply>;

export interface ExtensionsView {
  /** Changes whenever their tools may have. */
  revision: number;
  list: ExtensionView[];
  /** Those that can be used now. */
  participants: Participant[];
  commands: { key: string; id: string; title: string }[];
  questions: (ExtensionQuestion & { id: string; from: string })[];
}

export const NO_EXTENSIONS: ExtensionsView = { revision: 0, list: [], participants: [], commands: [], questions: [] };

/** What a message asks of a participant. */
export interface ParticipantAsk {
  id: string;
  name: string;
  command?: string;
  /** Where the words for it start in the message. */
  start: number;
  /** Absolute paths. */
  files: string[];
}

/** What follows a participant's reply. */
export interface ParticipantAnswer {
  participant: string;
  /** Paths of files, or addresses. */
  references: { target: string; line?: number }[];
  /** `message` is sent as it is. */
  followUps: { label: string; message: string }[];
  buttons: { title: string; key: string; command: string; arguments: string }[];
}

export interface Installation extends ExtensionInfo {
  /** Stands for the copy that was looked at, which is the one that gets installed. */
  token: string;
  /** The version that it takes the place of. */
  replaces?: string;
}

const extension = z.object({ key: z.string() });

export const extensionRequests = {
  'extensions.choose': z.enum(['vsix', 'folder']),
  'extensions.preview': z.string().trim().min(1),
  /** The token of the preview, or null to drop its copy. */
  'extensions.install': z.string().nullable(),
  'extensions.control': extension.extend({ action: z.enum(['enable', 'disable', 'reload', 'remove', 'denyModels']) }),
  'extensions.log': extension,
  /** `arguments` is a JSON array. */
  'extensions.run': extension.extend({ command: z.string(), arguments: z.string().optional() }),
  'extensions.reply': z.object({ id: z.string(), reply: extensionReply }),
};

export interface ExtensionResponses {
  /** A path. */
  'extensions.choose': string | undefined;
  'extensions.preview': Installation;
  'extensions.log': string;
}
