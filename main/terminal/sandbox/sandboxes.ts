import { messageOf } from '../../../preload/contract/errors.ts';
import type { SandboxState } from '../../../preload/contract/sandbox.ts';
import type { Settings } from '../../settings/resolve.ts';
import type { Store } from '../../settings/store.ts';
import { isSandboxOn } from './boundary.ts';
import { findPrograms } from './obstacle.ts';
import { Site, type SiteOptions } from './site.ts';

interface Options extends Omit<SiteOptions, 'settings'> {
  store: Pick<Store, 'get' | 'set'>;
  settings: (root: string | null) => Settings;
}

/** The Sandbox level of every workspace. */
export class Sandboxes {
  readonly #options: Options;
  readonly #sites = new Map<string, Site>();

  constructor(options: Options) {
    this.#options = options;
  }

  isOn(root: string | null): boolean {
    return isSandboxOn(root, this.#options.settings(root), this.#options.store);
  }

  siteOf(root: string): Site {
    const site = this.#sites.get(root) ?? new Site(root, this.#options);
    this.#sites.set(root, site);
    return site;
  }

  stateOf(root: string | null): SandboxState {
    const { settings, store } = this.#options;
    const locked = settings(root)['chat.agent.sandbox.enabled'].source === 'policy';
    const on = this.isOn(root);
    return { on, locked, offered: !on && !locked && root !== null && !Object.hasOwn(store.get('sandboxed'), root) };
  }

  /** What keeps the sandbox from working here. */
  async obstacle(root: string | null): Promise<string | null> {
    return findPrograms(root, await this.#options.environment.login()).then(() => null, messageOf);
  }

  choose(root: string, on: boolean | null): Promise<void> {
    const { store } = this.#options;
    return store.set('sandboxed', { ...store.get('sandboxed'), [root]: on });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sites.values()].map((site) => site.close()));
  }
}
