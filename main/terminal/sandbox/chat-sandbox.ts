import { contains, displayPath } from '../../workspace/paths.ts';
import type { Terminals } from '../terminals.ts';
import { explainBlocks } from './blocks.ts';
import { type HostRule, Hosts } from './hosts.ts';
import type { Sandbox } from './sandbox.ts';
import type { Sandboxes } from './sandboxes.ts';
import type { Site } from './site.ts';

/** Each costs two Node processes. */
const MAX_IDLE_SANDBOXES = 3;
const MAX_NAMED = 5;

/** What the user and the model should know after a contained command. */
export interface Aftermath {
  blocked: string[];
  /** Protected files that did not exist before. */
  created: string[];
  ports: { port: number; shared: boolean }[];
}

/** A chat's sandbox. When the files to guard have changed, another takes its place for the next command. */
export class ChatSandbox {
  readonly hosts: Hosts;
  readonly #root: string | null;
  readonly #sandboxes: Sandboxes;
  readonly #terminals: Terminals;
  #current: Promise<Sandbox | undefined> = Promise.resolve(undefined);
  #known: ReadonlyMap<string, unknown> = new Map();
  #toldPorts: number[] = [];

  constructor(root: string | null, sandboxes: Sandboxes, terminals: Terminals, rule: HostRule) {
    this.#root = root;
    this.#sandboxes = sandboxes;
    this.#terminals = terminals;
    this.hosts = new Hosts(rule);
  }

  get isOn(): boolean {
    return this.#sandboxes.isOn(this.#root);
  }

  get site(): Site {
    if (this.#root === null) throw new Error('The sandbox needs an open folder');
    return this.#sandboxes.siteOf(this.#root);
  }

  /** A running sandbox. For a command it must be `fresh`: guard the files as they are now. Throws if there can be none. */
  get(fresh: boolean): Promise<Sandbox> {
    const next = this.#current.then(async (last) => {
      const { site } = this;
      const kept = last?.usable && (fresh ? await site.fits(last).catch(() => false) : site.suits(last)) && last.usable;
      const wasBusy = last && !kept && (await this.#terminals.retire(last));
      const sandbox = kept ? last : await site.start((host, port) => this.hosts.mayConnect(host, port));
      if (!kept) for (const old of site.leastUsed(MAX_IDLE_SANDBOXES)) void this.#terminals.retire(old);
      // What has come while a command went on in the background may be its work, and is still to be told.
      if (fresh && !wasBusy) this.#known = site.guarded;
      return sandbox;
    });
    this.#current = next.catch(() => undefined);
    return next;
  }

  /** `running` is the sandbox of a command that goes on. */
  async aftermath(output: string, running: Sandbox | undefined): Promise<Aftermath> {
    const { site } = this;
    const { root } = site.boundary;
    const [guarded] = await Promise.all([site.look().catch(() => site.guarded), running?.request({ type: 'look' })]);
    const hidden = [...guarded].flatMap(([path, { guard }]) => (guard === 'hidden' ? path : []));
    const created = [...guarded].flatMap(([path, { guard }]) =>
      guard === 'readOnly' && !this.#known.has(path) && contains(root, path) ? displayPath(path, root) : [],
    );
    const ports = running?.ports.filter((port) => !this.#toldPorts.includes(port)) ?? [];
    this.#known = guarded;
    this.#toldPorts = running?.ports ?? this.#toldPorts;
    return {
      blocked: [...this.hosts.takeRefusals(), ...explainBlocks(output, hidden, root)],
      created:
        created.length > MAX_NAMED ? [...created.slice(0, MAX_NAMED), `${created.length - MAX_NAMED} more`] : created,
      ports: await Promise.all(ports.map(async (port) => ({ port, shared: await site.ports.isShared(port) }))),
    };
  }

  /** What this machine or workspace lacks for any sandbox. */
  obstacle(): Promise<string | null> {
    return this.#sandboxes.obstacle(this.#root);
  }

  /** A command has run outside, with the user's leave. */
  async ranOutside(): Promise<void> {
    // A repository that could not be seen stays suspect.
    if (await this.#current) await this.site.vouch().catch(() => undefined);
  }

  async close(): Promise<void> {
    await (await this.#current)?.close();
  }
}
