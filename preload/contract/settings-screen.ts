import { z } from 'zod';
import { type Choice, savedApproval, type Verdict } from './permissions.ts';
import { assignment, type SettingSource } from './settings.ts';

/** The files that the screen can write. */
const source = z.enum(['user', 'workspace']);
export type WritableSource = z.infer<typeof source>;

const slot = z.object({ key: z.string(), entry: z.string().optional(), source });

/** Without `value`, the setting or entry is removed. `replaces` names the entry that is being edited. */
const change = slot.extend({ value: z.unknown().optional(), replaces: z.string().optional() });
export type SettingChange = z.infer<typeof change>;

/** Something that the user once said yes to, and that Belay remembers. */
const grant = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('approval'), saved: savedApproval }),
  z.object({ kind: z.literal('setting'), folder: z.string(), assignment }),
  z.object({ kind: z.literal('server'), file: z.string(), name: z.string() }),
  z.object({ kind: z.literal('domain'), pattern: z.string() }),
  /** An entry of `chat.tools.urls.autoApprove` that a card wrote. */
  z.object({ kind: z.literal('url'), pattern: z.string(), request: z.boolean(), response: z.boolean() }),
]);
export type Grant = z.infer<typeof grant>;

/** The grants that hold in one place. `name` is a folder or a chat's title. */
export interface GrantGroup {
  scope: 'always' | 'workspace' | 'chat';
  owner: string;
  name: string;
  grants: Grant[];
}

const subject = z.enum(['command', 'url', 'path']);
export type TestSubject = z.infer<typeof subject>;

/** A `revision` only makes the request another one, so that the window asks again. */
const revision = z.string();

export const settingsRequests = {
  'settings.list': revision,
  'settings.change': change,
  'settings.move': slot.extend({ entry: z.string(), by: z.union([z.literal(-1), z.literal(1)]) }),
  'settings.placeOf': slot,
  'settings.removeProvider': z.string(),
  'settings.toolNames': revision,
  'settings.test': z.object({
    subject,
    text: z.string().max(100_000, 'The tester takes 100,000 characters at most'),
    revision,
  }),
  'grants.list': revision,
  'grants.revoke': z.array(grant),
};

export interface SettingsResponses {
  'settings.list': SettingsList;
  'settings.placeOf': { path: string; line?: number };
  /** By the name that the model uses, all the names by which a setting may refer to a tool. */
  'settings.toolNames': Record<string, string[]>;
  /** With a `refusal`, the tool is off, and no call of it comes as far as the verdict. */
  'settings.test': { step: string; verdict: Verdict; refusal?: string }[];
  'grants.list': GrantGroup[];
}

export type Control =
  | { type: 'boolean' | 'number' | 'text' | 'profile' | 'json' }
  | { type: 'choice'; choices: Choice[] };

/** Why a value does not count. `by` is the entry that takes its place. */
export interface Flag {
  kind: 'dead' | 'shadowed' | 'waiting';
  text: string;
  by?: { entry: string; source: SettingSource };
}

/** What one layer says of a setting, or of one entry of it. */
export interface ShownValue {
  /** The setting that holds it, which may be a former name. */
  key: string;
  entry?: string;
  value: unknown;
  source: SettingSource;
  flag?: Flag;
  /** What a default rule warns of. */
  note?: string;
}

export type SettingsGroup =
  | 'models'
  | 'appearance'
  | 'agent'
  | 'terminal'
  | 'instructions'
  | 'levels'
  | 'commands'
  | 'sandbox'
  | 'urls'
  | 'files'
  | 'tools'
  | 'other';

export interface ShownSetting {
  key: string;
  title: string;
  /** Code stands in backticks. */
  description: string;
  group: SettingsGroup;
  /** For its value, or for that of each entry. */
  control: Control;
  table: boolean;
  /** The order of its entries decides. */
  ordered: boolean;
  inWorkspace: boolean;
  /** Of every layer. Unless it is a table, exactly one has no flag. */
  values: ShownValue[];
  /** What the user should know of the list. */
  remark?: string;
}

export interface SettingsList {
  settings: ShownSetting[];
  policyFile: string;
}
