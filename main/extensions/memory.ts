import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../preload/contract/errors.ts';
import { atomicWriter } from '../settings/atomic-write.ts';
import type { Start } from './protocol.ts';

export interface Keychain {
  get(id: string): Promise<string | undefined>;
  set(id: string, secret: string): Promise<void>;
}

const values = z.record(z.string(), z.unknown());

const remembered = z.object({
  version: z.literal(1).default(1),
  disabled: z.boolean().default(false),
  mayUseModels: z.boolean().default(false),
  /** The values in workspaces' settings that the user has accepted, by folder. */
  accepted: z.record(z.string(), values).default({}),
  /** The extension's own state, by folder. That of no folder is under `none`, and the global one under `global`. */
  state: z.record(z.string(), values).default({}),
});
type Remembered = z.infer<typeof remembered>;

/** These say whose a secret is and what it is for. Masked, they would vanish from every file that the model reads. */
const DESCRIBING = /\.(account(\.id)?|label|scopes?(\.\d+)?|(display|user|host)?name|user|email|host)$/i;

/** Sessions are stored as JSON. Their values would show by themselves, and their structure is no secret. */
function secretsIn(stored: string): string[] {
  const stringsOf = (value: unknown, path: string): string[] => {
    if (typeof value === 'string') return DESCRIBING.test(path) ? [] : [value];
    return Object.entries(value ?? {}).flatMap(([key, inner]) => stringsOf(inner, `${path}.${key}`));
  };
  try {
    return /^\s*[[{]/.test(stored) ? stringsOf(JSON.parse(stored), '') : [stored];
  } catch {
    return [stored];
  }
}

/** What is kept for one extension, across its versions. */
export class Memory {
  readonly #id: string;
  readonly #folder: string;
  readonly #keychain: Keychain;
  readonly #known = new Set<string>();
  #data: Remembered;
  #secrets: Promise<Record<string, string>> | undefined;

  constructor(userData: string, id: string, keychain: Keychain) {
    this.#id = `extension:${id}`;
    this.#folder = join(userData, 'extension-data', id);
    this.#keychain = keychain;
    try {
      this.#data = remembered.parse(existsSync(this.#file) ? JSON.parse(readFileSync(this.#file, 'utf8')) : {});
    } catch (error) {
      throw new Error(`${this.#file} cannot be read. Mend or delete it. ${messageOf(error)}`, { cause: error });
    }
  }

  get data(): Readonly<Remembered> {
    return this.#data;
  }

  /** Every secret that the extension has had in this run. */
  get knownSecrets(): string[] {
    return [...this.#known];
  }

  get #file(): string {
    return join(this.#folder, 'state.json');
  }

  storageIn(root: string | null): Start['storage'] {
    const workspace = join(this.#folder, 'workspaces', hash('sha256', root ?? '').slice(0, 16));
    return { global: join(this.#folder, 'global'), workspace, logs: join(this.#folder, 'logs') };
  }

  async set(change: Partial<Remembered>): Promise<void> {
    this.#data = { ...this.#data, ...change };
    (await atomicWriter())(this.#file, JSON.stringify(this.#data));
  }

  setIn(table: 'accepted' | 'state', place: string, change: Record<string, unknown>): Promise<void> {
    return this.set({ [table]: { ...this.#data[table], [place]: { ...this.#data[table][place], ...change } } });
  }

  secrets(): Promise<Record<string, string>> {
    return (this.#secrets ??= this.#keychain.get(this.#id).then((stored) => {
      const secrets = JSON.parse(stored || '{}') as Record<string, string>;
      for (const secret of Object.values(secrets)) this.conceal(secret);
      return secrets;
    }));
  }

  async setSecret(key: string, value: string | undefined): Promise<void> {
    const secrets = await this.secrets();
    if (value === undefined) delete secrets[key];
    else this.conceal((secrets[key] = value));
    await this.#keychain.set(this.#id, JSON.stringify(secrets));
  }

  conceal(secret: string): void {
    for (const piece of secretsIn(secret)) this.#known.add(piece);
  }

  async forget(): Promise<void> {
    this.#data = remembered.parse({});
    this.#secrets = undefined;
    await this.#keychain.set(this.#id, '');
    await rm(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
