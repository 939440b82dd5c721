import { existsSync, readFileSync, renameSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { isRecord } from '../../preload/contract/json-schema.ts';
import { savedApproval } from '../../preload/contract/permissions.ts';
import { assignment, notice } from '../../preload/contract/settings.ts';
import { toolChoice } from '../../preload/contract/tool-requests.ts';
import { urlRule } from './url-patterns.ts';

const VERSION = 1;
const SOON_MS = 1000;

const storedState = z.object({
  version: z.int().default(VERSION),
  approvals: z.array(savedApproval).default([]),
  /** By workspace folder: whether the user wants the Sandbox level there. Null: they passed over the offer. */
  sandboxed: z.record(z.string(), z.boolean().nullable()).default({}),
  trustedDomains: z.array(z.string()).default([]),
  /** The entries of `chat.tools.urls.autoApprove` that a card wrote, as it wrote them. */
  savedUrlRules: z.record(z.string(), urlRule).default({}),
  /** By workspace folder. */
  acceptedSettings: z.record(z.string(), z.array(assignment)).default({}),
  /** The fingerprint of what was accepted, by a server's file and name. */
  acceptedServers: z.record(z.string(), z.string()).default({}),
  disabledServers: z.array(z.string()).default([]),
  /** What was entered for servers' inputs that are no secrets. */
  serverInputs: z.record(z.string(), z.string()).default({}),
  defaultTools: toolChoice.default({}),
  /** Encrypted by the system's keychain, in base64. */
  secrets: z.record(z.string(), z.string()).default({}),
  workspace: z.string().nullable().default(null),
  recentFolders: z.array(z.string()).default([]),
  /** By workspace folder, which is empty for none. */
  lastChats: z.record(z.string(), z.string().nullable()).default({}),
  /** By chat. */
  unsent: z.record(z.string(), z.string()).default({}),
  acknowledged: z.array(notice).default([]),
  window: z
    .object({
      x: z.number().optional(),
      y: z.number().optional(),
      width: z.number(),
      height: z.number(),
      maximized: z.boolean(),
    })
    .default({ width: 1280, height: 820, maximized: false }),
});
export type StoredState = z.infer<typeof storedState>;

/** What Belay remembers apart from chats and settings. Reads come from memory. */
export interface Store {
  get: <Key extends keyof StoredState>(key: Key) => StoredState[Key];
  /** Takes effect at once, and resolves when it is on disk. */
  set: <Key extends keyof StoredState>(key: Key, value: StoredState[Key]) => Promise<void>;
  /** For what changes with each keystroke: such changes share one write, a second later. */
  setSoon: Store['set'];
  onChange: (listener: (key: keyof StoredState) => void) => void;
  /** Set when the file was damaged and put aside. */
  warning?: string;
}

/** Of a damaged file, each key that is still whole counts. */
function readState(file: string): { state: StoredState; damaged: boolean } {
  const stored = existsSync(file) ? parseJson(readFileSync(file, 'utf8')) : {};
  if (isRecord(stored) && Number(stored.version) > VERSION) {
    throw new Error(`${file} was written by a newer Belay. Update Belay to open it.`);
  }
  // Compiling a parser would take longer than this one use of it.
  const { data, error } = storedState.safeParse(stored, { jitless: true });
  if (data) return { state: data, damaged: false };
  const entries = Object.entries(isRecord(stored) ? stored : {});
  const whole = entries.filter(([key]) => !error.issues.some(({ path }) => path[0] === key));
  return { state: storedState.parse(Object.fromEntries(whole)), damaged: true };
}

/** For a program beside the app, which leaves the file to the app. */
export function readOnlyStore(file: string): Pick<Store, 'get' | 'set' | 'warning'> {
  const { state, damaged } = readState(file);
  return {
    get: (key) => state[key],
    set: () => Promise.reject(new Error(`${file} is open for reading only.`)),
    warning: damaged ? `${file} is damaged, so saved approvals may not count.` : undefined,
  };
}

export function openStore(file: string, write: (state: StoredState) => Promise<void>): Store {
  const found = readState(file);
  let warning: string | undefined;
  if (found.damaged) {
    const copy = `${file}.damaged-${Date.now()}`;
    renameSync(file, copy);
    warning = `Saved approvals and keys could not all be read, so Belay may ask again. The file is kept as ${copy}.`;
    write(found.state).catch(console.error);
  }
  let { state } = found;
  const listeners: ((key: keyof StoredState) => void)[] = [];
  let soon: Promise<void> | undefined;
  const change = <Key extends keyof StoredState>(key: Key, value: StoredState[Key]): void => {
    state = { ...state, [key]: value };
    for (const listener of listeners) listener(key);
  };
  return {
    warning,
    get: (key) => state[key],
    set: (key, value) => {
      change(key, value);
      return write(state);
    },
    setSoon: (key, value) => {
      change(key, value);
      return (soon ??= setTimeout(SOON_MS).then(() => {
        soon = undefined;
        return write(state);
      }));
    },
    onChange: (listener) => void listeners.push(listener),
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
