import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import type { Obstacle, ServerView } from '../../preload/contract/mcp.ts';
import type { Environment } from '../processes/environment.ts';
import { properties, readJsonc } from '../settings/jsonc-file.ts';
import type { SettingsFiles } from '../settings/settings-files.ts';
import type { Store } from '../settings/store.ts';
import type { ExternalTool } from '../tools/external.ts';
import { inBrief } from './client/failures.ts';
import type { Identified } from './identity.ts';
import { reviewOf, summaryOf } from './review.ts';
import type { ServerOptions, Target } from './server-types.ts';
import type { McpServer } from './server.ts';
import { resolveTarget } from './target.ts';
import { hide, secretsInInput, tokensIn, tokensOf } from './tokens.ts';
import { namesOf } from './variables.ts';

export interface EntryServices extends Pick<ServerOptions, 'children' | 'fetch' | 'keychain' | 'openBrowser'> {
  userData: string;
  store: Pick<Store, 'get' | 'set'>;
  settingsFiles: SettingsFiles;
  environment: Environment;
  keyVariables: () => string[];
  createServer: (options: ServerOptions) => McpServer;
}

/** Each completes a sentence that starts with the server's name. */
const REASONS: Partial<Record<ServerView['state'], string>> = {
  forbidden: 'is turned off by chat.mcp.access',
  disabled: 'is disabled',
  'needs-acceptance': 'comes from this folder and has not been accepted',
  overridden: 'gives way to another server of its name',
  'needs-input': 'waits for a value from the user',
  'needs-sign-in': 'waits for a sign-in',
  starting: 'is still starting',
  stopped: 'is stopped',
  failed: 'has failed',
};

/** By file, so that a workspace cannot reach what was entered for another file's input. */
export const inputKey = (file: string, id: string): string => `mcp-input:${JSON.stringify([file, id])}`;

/** One configuration of one server in one workspace: its client, and what that needs from the user. */
export class Entry {
  config: Identified;
  /** Set by the workspace's set of servers. `retired` means that the files no longer say this. */
  barred: Exclude<Obstacle, 'needs-input'> | 'retired' | undefined;
  /** The start that was made to learn its tools. */
  listing: Promise<void> | undefined;
  /** A request has waited for that start, and no other will. */
  awaited = false;
  readonly #services: EntryServices;
  readonly #onChange: () => void;
  #client: McpServer | undefined;
  #inputs: Map<string, string> | undefined;
  #token: string | undefined;
  #secrets: string[];
  /** A disabled server's address is still needed to find its sign-in. */
  #signingOut = false;
  /** The start that runs outside the workspace, while it lasts. */
  #preview: Promise<void> | undefined;

  constructor(config: Identified, services: EntryServices, onChange: () => void) {
    this.config = config;
    this.#services = services;
    this.#onChange = onChange;
    this.#secrets = tokensOf(config.definition);
  }

  get obstacle(): Obstacle | undefined {
    if (this.barred) return this.barred === 'retired' ? 'overridden' : this.barred;
    return this.config.inputs.some(({ id }) => this.#inputs?.has(id) === false) ? 'needs-input' : undefined;
  }

  get client(): McpServer {
    const { children, fetch, keychain, openBrowser, userData, createServer } = this.#services;
    const { id, name, root, fingerprint } = this.config;
    return (this.#client ??= createServer({
      origin: { id, name },
      root,
      cacheFile: join(userData, 'mcp-cache', `${fingerprint.slice(0, 32)}.json`),
      target: () => this.#target(),
      onChange: this.#onChange,
      hide: (text) => this.hide(text),
      children,
      fetch,
      keychain,
      openBrowser,
    }));
  }

  /** Undefined if it may not run, or has never been listed. */
  get tools(): readonly ExternalTool[] | undefined {
    const all = this.obstacle ? undefined : this.client.tools;
    const wanted = this.config.definition.tools;
    return wanted ? all?.filter(({ name }) => wanted.includes(name)) : all;
  }

  get state(): ServerView['state'] {
    return this.obstacle ?? this.client.status.state;
  }

  get reason(): string {
    return REASONS[this.state] ?? 'has not listed its tools';
  }

  /** Why it has failed, in one line. */
  get failure(): string | undefined {
    return this.state === 'failed' ? inBrief(this.hide(this.client.status.message ?? '')) : undefined;
  }

  /** What an unaccepted file calls a secret could hide any text from the user and the model. */
  get secrets(): string[] {
    return this.barred && this.config.inWorkspace ? [] : [...this.#secrets, ...(this.#client?.secrets ?? [])];
  }

  hide(text: string): string {
    return hide(text, this.secrets);
  }

  log(): string {
    return this.hide(this.#client?.log() ?? '');
  }

  /** Reads what the user has entered. Says whether that differs from what it had. */
  async loadInputs(): Promise<boolean> {
    const { file, inputs } = this.config;
    const found = new Map<string, string>();
    for (const input of inputs) {
      const key = inputKey(file, input.id);
      const value = this.#services.store.get('serverInputs')[key] ?? (await this.#stored(key));
      if (value === undefined) continue;
      found.set(input.id, value);
      this.#keepSecret(secretsInInput(input, value));
    }
    const changed = JSON.stringify([...found]) !== JSON.stringify([...(this.#inputs ?? [])]);
    const first = !this.#inputs;
    this.#inputs = found;
    if (inputs.length > 0 && (first || changed)) this.#onChange();
    return changed;
  }

  /** An empty token is none. */
  async setToken(token: string): Promise<void> {
    await this.#services.keychain.set(this.#tokenKey, token);
    this.#token = token;
    this.#onChange();
  }

  async signOut(): Promise<void> {
    if (this.config.definition.type === 'stdio') return;
    await this.setToken('');
    this.#signingOut = true;
    await this.client.signOut().finally(() => (this.#signingOut = false));
  }

  /** Starts it to learn its tools, unless a start that has not failed has been made for that. */
  list(): Promise<void> {
    if (this.state === 'failed') this.listing = undefined;
    return (this.listing ??= this.client.start());
  }

  /** Learns its tools in the home folder and ends it, since a launcher may run the code of its working directory. */
  listOutsideWorkspace(): Promise<void> {
    const preview: Promise<void> = this.client.start().then(async () => {
      if (this.#preview !== preview) return;
      this.#preview = undefined;
      if (this.state === 'running') await this.stop();
    });
    return (this.listing = this.#preview = preview);
  }

  async stop(): Promise<void> {
    this.#preview = undefined;
    await this.#client?.stop();
  }

  async restart(): Promise<void> {
    await (this.listing = this.stop().then(() => (this.obstacle ? undefined : this.client.start())));
  }

  view(): ServerView {
    const { key, name, file, line, definition, inputs } = this.config;
    const client = this.obstacle ? undefined : this.client;
    const message = client?.status.message;
    return {
      key,
      name,
      place: { path: file, line },
      summary: summaryOf(definition),
      remote: definition.type !== 'stdio',
      state: this.state,
      message: message && this.hide(message),
      signedIn: Boolean(this.#token) || (client?.status.signedIn ?? false),
      inBrowser: client?.status.inBrowser,
      toolCount: this.tools?.length,
      prompts: client?.prompts.map((prompt) => ({ ...prompt, description: this.hide(prompt.description) })) ?? [],
      hasResources: client?.hasResources ?? false,
      inputs: inputs.map((input) => ({ ...input, given: this.#inputs?.has(input.id) ?? false })),
      review: this.barred === 'needs-acceptance' ? reviewOf(this.config) : undefined,
    };
  }

  get #tokenKey(): string {
    return `mcp-token:${this.config.programId}`;
  }

  /** A secret that can no longer be decrypted is asked for again. */
  async #stored(key: string): Promise<string | undefined> {
    return (await this.#services.keychain.get(key).catch(() => undefined)) || undefined;
  }

  #keepSecret(secrets: string[]): void {
    this.#secrets = [...new Set([...this.#secrets, ...secrets.filter(Boolean)])];
  }

  /** Every start passes here, also one by a tool that a turn took before the server was barred. */
  async #target(): Promise<Target> {
    const { environment, keyVariables, settingsFiles } = this.#services;
    const { definition, root, envFile, name } = this.config;
    const remote = definition.type !== 'stdio';
    const variables = namesOf(definition, 'env');
    const login = remote && variables.length === 0 ? {} : await environment.login();
    await this.loadInputs();
    if (remote) this.#token = await this.#stored(this.#tokenKey);
    if (this.barred === 'retired')
      throw new Error(
        `The configuration of ${name} has changed, so nothing was run. Call the tool again if it is still offered.`,
      );
    if (this.obstacle && !(this.#signingOut && this.barred === 'disabled')) throw new Error(`${name} ${this.reason}.`);
    if (envFile && !envFile.variables)
      throw new Error(`Its envFile ${envFile.path} ${existsSync(envFile.path) ? 'cannot be read' : 'does not exist'}.`);

    const target = resolveTarget(definition, {
      root,
      login,
      withheld: keyVariables(),
      fromFile: envFile?.variables,
      input: (id) => this.#inputs?.get(id),
      config: (key) => settingIn(settingsFiles.userFile, key),
    });
    const named = [
      ...variables.map((variable) => [variable, login[variable]]),
      ...Object.entries(envFile?.variables ?? {}),
    ];
    this.#keepSecret(named.flatMap(([variable = '', value = '']) => tokensIn(value, variable)));
    if (target.type === 'stdio') {
      const own = Object.entries(target.env).filter(([variable, value]) => value !== login[variable]);
      this.#keepSecret(own.flatMap(([variable, value]) => tokensIn(value, variable)));
      return this.#preview ? { ...target, cwd: homedir() } : target;
    }
    this.#keepSecret([...tokensOf(target), this.#token ?? '']);
    if (!this.#token) return target;
    const others = Object.entries(target.headers).filter(([header]) => header.toLowerCase() !== 'authorization');
    return { ...target, headers: { ...Object.fromEntries(others), Authorization: `Bearer ${this.#token}` } };
  }
}

/** Only the user's file counts: a workspace's could change a command after it was accepted. */
function settingIn(file: string, key: string): string | undefined {
  const node = properties(readJsonc(file).root).findLast(([name]) => name === key)?.[1];
  return node && ['string', 'number', 'boolean'].includes(node.type) ? String(getNodeValue(node)) : undefined;
}
