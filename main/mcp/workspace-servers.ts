import { setTimeout as delay } from 'node:timers/promises';
import type { SettingsProblem } from '../../preload/contract/settings.ts';
import { fileVersion } from '../settings/file-version.ts';
import { type ExternalTool, sameUntilChanged } from '../tools/external.ts';
import { isBroadFolder } from '../workspace/paths.ts';
import { configFiles, readConfig } from './config-file.ts';
import { Entry, type EntryServices } from './entry.ts';
import { identify } from './identity.ts';

const STARTS_AT_ONCE = 3;
/** A server that takes longer, as a cold npx does, no longer holds up the next. */
const TURN_MS = 3000;

/** The servers of one workspace: the user's and its own, kept in step with their files. */
export class WorkspaceServers {
  entries: Entry[] = [];
  problems: SettingsProblem[] = [];
  /** The user has sent a message here. Until then the folder has only been looked at. */
  inUse = false;
  readonly #root: string | null;
  readonly #services: EntryServices;
  readonly #configFiles: string[];
  readonly #onChange: () => void;
  readonly #stopping = new Set<Promise<void>>();
  readonly #steady = sameUntilChanged<ExternalTool>();
  #versions: string | undefined;
  #rules: unknown[] = [];
  #tools: readonly ExternalTool[] = [];
  #toolsAreStale = true;
  #starters = 0;

  constructor(root: string | null, services: EntryServices, onChange: () => void) {
    this.#root = root;
    this.#services = services;
    this.#configFiles = configFiles(services.userData, root);
    this.#onChange = () => {
      this.#toolsAreStale = true;
      onChange();
    };
  }

  get files(): string[] {
    return [...this.#configFiles, ...this.entries.flatMap(({ config }) => config.envFile?.path ?? [])];
  }

  get tools(): readonly ExternalTool[] {
    if (!this.#toolsAreStale) return this.#tools;
    const tools = this.entries.flatMap((entry) => entry.tools ?? []);
    this.#toolsAreStale = false;
    return (this.#tools = this.#steady(this.#root, tools));
  }

  /** Those that may run, and whose tools are not known. */
  get unlisted(): Entry[] {
    return this.entries.filter((entry) => !entry.obstacle && !entry.tools);
  }

  /** Looks at the files on every call, so that a change holds from the moment it is saved. */
  refresh(): this {
    const { settingsFiles, store } = this.#services;
    const versions = this.files.map(fileVersion).join();
    const access = settingsFiles.read(this.#root)['chat.mcp.access'].value;
    const rules = [access, store.get('acceptedServers'), store.get('disabledServers')];
    if (versions === this.#versions && rules.every((rule, index) => rule === this.#rules[index])) return this;
    if (versions !== this.#versions) this.#read();
    [this.#versions, this.#rules] = [versions, rules];
    this.#bar(access === 'all');
    this.#onChange();
    return this;
  }

  async loadInputs(): Promise<void> {
    await Promise.all(this.entries.filter(({ barred }) => !barred).map((entry) => entry.loadInputs()));
  }

  /** Learns unknown tools in the background. What would run the folder's files unaccepted waits for a message. */
  async connect(): Promise<void> {
    await this.loadInputs();
    const root = this.#root;
    const mustKeepOut = ({ config: { definition, inWorkspace } }: Entry): boolean =>
      root !== null && !this.inUse && !inWorkspace && definition.type === 'stdio' && !definition.cwd;
    // The home folder is no way out of a workspace that holds it.
    const mustWait = (entry: Entry): boolean =>
      entry.config.usesFolder || (root !== null && mustKeepOut(entry) && isBroadFolder(root));
    const next = (): Entry | undefined => this.unlisted.find((entry) => !entry.listing && !mustWait(entry));
    const work = async (): Promise<void> => {
      this.#starters++;
      for (let entry = next(); entry; entry = next())
        await Promise.race([
          mustKeepOut(entry) ? entry.listOutsideWorkspace() : entry.list(),
          delay(TURN_MS, undefined, { ref: false }),
        ]);
      this.#starters--;
    };
    while (this.#starters < STARTS_AT_ONCE && next()) void work();
  }

  async close(): Promise<void> {
    for (const entry of this.entries.splice(0)) this.#setBar(entry, 'retired');
    await Promise.all(this.#stopping);
  }

  #read(): void {
    const before = new Map(this.entries.map((entry) => [entry.config.fingerprint, entry]));
    const files = this.#configFiles.map((file) => readConfig(file));
    this.problems = files.flatMap(({ problems }) => problems);
    this.entries = files
      .flatMap(({ servers, inputs }) =>
        servers.map((server) => identify(server, inputs, this.#root, server.file !== this.#configFiles.at(-1))),
      )
      .map((config) => {
        const entry = before.get(config.fingerprint) ?? new Entry(config, this.#services, this.#onChange);
        before.delete(config.fingerprint);
        return Object.assign(entry, { config });
      })
      .toSorted((a, b) => Number(a.config.name > b.config.name) - Number(a.config.name < b.config.name));
    for (const entry of before.values()) this.#setBar(entry, 'retired');
  }

  /** Only a server that may run takes a name, so an unaccepted folder cannot hide one of the user's. */
  #bar(allowed: boolean): void {
    const { store } = this.#services;
    const taken = new Set<string>();
    const barOf = ({ key, name, definition, inWorkspace, fingerprint }: Entry['config']): Entry['barred'] => {
      if (!allowed) return 'forbidden';
      if (definition.disabled || store.get('disabledServers').includes(key)) return 'disabled';
      if (taken.has(name)) return 'overridden';
      if (inWorkspace && store.get('acceptedServers')[key] !== fingerprint) return 'needs-acceptance';
      taken.add(name);
      return undefined;
    };
    for (const entry of this.entries) this.#setBar(entry, barOf(entry.config));
  }

  #setBar(entry: Entry, barred: Entry['barred']): void {
    if (barred === entry.barred) return;
    Object.assign(entry, { barred, listing: undefined, awaited: false });
    if (!barred) return;
    const stopped: Promise<void> = entry.stop().finally(() => this.#stopping.delete(stopped));
    this.#stopping.add(stopped);
  }
}
