import { readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { RequestOf } from '../../preload/contract/bridge.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import {
  type ExtensionsView,
  type ExtensionView,
  originIdOf,
  type Participant,
} from '../../preload/contract/extensions.ts';
import { revokeServerApprovals } from '../approvals/saved.ts';
import { attempt } from '../processes/process-table.ts';
import { fileVersion } from '../settings/file-version.ts';
import { Follower } from '../settings/follower.ts';
import { type ExternalTool, sameUntilChanged, type ToolSource } from '../tools/external.ts';
import { type Manifest, readManifest } from './manifest.ts';
import { Memory } from './memory.ts';
import { Questions } from './questions.ts';
import type { ExtensionServices } from './services.ts';
import { Session, type SessionServices } from './session.ts';

/** A folder in `extensions/`. It has a manifest or a failure. */
interface Installed {
  /** Of its package.json. */
  version: string;
  manifest?: Manifest;
  failure?: string;
  sessions: Map<string | null, Session>;
}

/** The installed extensions. Each workspace runs its own process of one, since that is told its folder when it starts. */
export class Extensions implements ToolSource {
  readonly folder: string;
  readonly questions = new Questions(() => this.#changed());
  readonly #services: SessionServices;
  readonly #installed = new Map<string, Installed>();
  readonly #memories = new Map<string, Memory>();
  readonly #steady = sameUntilChanged<ExternalTool>();
  #version: string | undefined;
  #watcher: Follower | undefined;
  #isClosed = false;

  constructor(services: ExtensionServices) {
    this.folder = join(services.userData, 'extensions');
    this.#services = { ...services, questions: this.questions, changed: () => this.#changed() };
  }

  tools(root: string | null): readonly ExternalTool[] {
    return this.#steady(
      root,
      this.#usable(root).flatMap(([, { tools }]) => tools),
    );
  }

  /** Their tools are known from the manifests. */
  async ready(): Promise<string[]> {
    return [];
  }

  absences(): [] {
    return [];
  }

  secrets(): string[] {
    return [...this.#memories.values()].flatMap(({ knownSecrets }) => knownSecrets);
  }

  /** Of two with one name, the later is addressed by its id. */
  participants(root: string | null): { key: string; session: Session; participant: Participant }[] {
    const names = new Set<string>();
    return this.#usable(root).flatMap(([key, session]) =>
      session.manifest.participants
        .filter(({ when }) => session.offers(when))
        .map(({ id, name, description, commands, isSticky }) => {
          const own = names.has(name.toLowerCase()) ? id : name;
          names.add(name.toLowerCase());
          const offered = commands.filter(({ when }) => session.offers(when));
          return { key, session, participant: { id, name: own, description, commands: offered, isSticky } };
        }),
    );
  }

  session(key: string, root: string | null): Session {
    const session = this.#sessions(root).find(([own]) => own === key)?.[1];
    if (!session) throw new Error(this.#installed.get(key)?.failure ?? 'That extension is no longer installed.');
    return session;
  }

  /** The folders that hold an extension, with its version in each. */
  copiesOf(id: string): { key: string; version: string }[] {
    return [...this.#scan()].flatMap(([key, { manifest }]) =>
      manifest?.info.id === id ? [{ key, version: manifest.info.version }] : [],
    );
  }

  async control(root: string | null, { key, action }: RequestOf<'extensions.control'>): Promise<void> {
    const installed = this.#scan().get(key);
    if (!installed) throw new Error('That extension is no longer installed.');
    const id = installed.manifest?.info.id;
    if (action === 'denyModels') await this.session(key, root).memory.set({ mayUseModels: false });
    else if (action === 'enable' || action === 'disable')
      await this.session(key, root).memory.set({ disabled: action === 'disable' });
    if (action !== 'denyModels') await this.unload(key);
    if (action === 'remove') {
      await rm(join(this.folder, key), { recursive: true, force: true, maxRetries: 5 });
      if (id && this.copiesOf(id).length === 0) {
        await this.revoke(id);
        await this.#memories.get(id)?.forget();
      }
    }
    this.#changed();
  }

  /** Takes back every yes to its tools and to its use of models. */
  async revoke(id: string): Promise<void> {
    await revokeServerApprovals(this.#services.store, originIdOf(id));
    const memory = this.#memoryOf(id);
    if (memory.data.mayUseModels) await memory.set({ mayUseModels: false });
  }

  /** Ends its processes, and has its folder read again. */
  async unload(key: string): Promise<void> {
    const sessions = [...(this.#installed.get(key)?.sessions.values() ?? [])];
    this.#installed.delete(key);
    this.#version = undefined;
    await Promise.all(sessions.map((session) => session.retire()));
    this.#changed();
  }

  view(root: string | null): ExtensionsView {
    const sessions = new Map(this.#sessions(root));
    const list = [...this.#installed].map(([key, { manifest, failure }]): ExtensionView => {
      const session = sessions.get(key);
      const blank = {
        id: key,
        title: key,
        version: '',
        description: '',
        tools: [],
        participants: [],
        commands: [],
        caveats: [],
      };
      const info = { ...(manifest?.info ?? blank), key, mayUseModels: session?.memory.data.mayUseModels ?? false };
      if (!session)
        return { ...info, state: 'broken', failure: failure ?? 'Another folder holds a later version of it.' };
      const state = session.barred ?? (session.isRunning ? 'running' : session.failure ? 'failed' : 'idle');
      return { ...info, state, failure: session.failure };
    });
    return {
      revision: performance.now(),
      list: list.toSorted((a, b) => a.title.localeCompare(b.title)),
      participants: this.participants(root).map(({ participant }) => participant),
      commands: this.#usable(root).flatMap(([key, session]) =>
        session.manifest.commands
          .filter(({ when }) => when.every((clause) => session.offers(clause)))
          .map(({ id, title }) => ({ key, id, title })),
      ),
      questions: this.questions.list,
    };
  }

  /** Follows the workspace on screen. The processes of folders that are not `busy` end. */
  watch(root: string | null, busy: (string | null)[], show: (view: ExtensionsView) => void): void {
    this.#watcher?.stop();
    for (const { sessions } of this.#installed.values())
      for (const [folder, session] of sessions) if (folder !== root && !busy.includes(folder)) void session.stop();
    const update = (): void => {
      for (const [, session] of this.#sessions(root)) if (session.barred) void session.stop();
      show(this.view(root));
    };
    this.#watcher = new Follower(update);
    this.#watcher.add([this.folder, ...this.#services.settingsFiles.files(root)]);
    update();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#watcher?.stop();
    this.#watcher = undefined;
    await Promise.all([...this.#installed.keys()].map((key) => this.unload(key)));
  }

  #changed(): void {
    this.#watcher?.changed();
  }

  #usable(root: string | null): [key: string, Session][] {
    const enabled = this.#sessions(root).filter(([, { memory }]) => !memory.data.disabled);
    // The setting holds for all, and asking for it looks at files.
    return enabled[0]?.[1].barred ? [] : enabled;
  }

  /** Of several folders with one extension, as VS Code leaves them after an update, the latest version counts. */
  #sessions(root: string | null): [key: string, Session][] {
    const latest = new Map<string, [string, Session]>();
    for (const [key, { manifest, sessions }] of this.#scan()) {
      if (!manifest) continue;
      const { id, version } = manifest.info;
      const session = sessions.get(root) ?? new Session(manifest, this.#memoryOf(id), root, this.#services);
      sessions.set(root, session);
      const other = latest.get(id)?.[1].manifest.info.version;
      if (other === undefined || version.localeCompare(other, 'en', { numeric: true }) > 0)
        latest.set(id, [key, session]);
    }
    return [...latest.values()].toSorted(([a], [b]) => (a < b ? -1 : 1));
  }

  #memoryOf(id: string): Memory {
    const memory = this.#memories.get(id) ?? new Memory(this.#services.userData, id, this.#services.keychain);
    this.#memories.set(id, memory);
    return memory;
  }

  /** A folder that could not be read is looked at each time, since it may still be being copied. */
  #scan(): ReadonlyMap<string, Installed> {
    const version = fileVersion(this.folder);
    const isWhole = [...this.#installed.values()].every(({ manifest }) => manifest);
    if (this.#isClosed || (version === this.#version && isWhole)) return this.#installed;
    // Every request to the model asks for the tools, so a folder that cannot be listed counts as empty.
    const entries = attempt(() => readdirSync(this.folder, { withFileTypes: true })) ?? [];
    const keys = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.')).map(({ name }) => name);
    const versionOf = (key: string): string => fileVersion(join(this.folder, key, 'package.json'));
    for (const [key, installed] of this.#installed)
      if (!keys.includes(key) || installed.version !== versionOf(key)) void this.unload(key);
    for (const key of keys.filter((each) => !this.#installed.has(each))) {
      const installed: Installed = { version: versionOf(key), sessions: new Map() };
      try {
        const manifest = readManifest(join(this.folder, key));
        this.#memoryOf(manifest.info.id);
        installed.manifest = manifest;
      } catch (error) {
        installed.failure = messageOf(error);
      }
      this.#installed.set(key, installed);
    }
    this.#version = version;
    return this.#installed;
  }
}
