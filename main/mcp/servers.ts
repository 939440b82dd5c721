import { setTimeout as delay } from 'node:timers/promises';
import type { ServersView } from '../../preload/contract/mcp.ts';
import { Follower } from '../settings/follower.ts';
import type { ExternalTool, ToolSource } from '../tools/external.ts';
import type { EntryServices } from './entry.ts';
import { WorkspaceServers } from './workspace-servers.ts';

const WAIT_MS = 8000;

/** All MCP servers. Each workspace runs its own, since a server is told its folder when it starts. */
export class Servers implements ToolSource {
  readonly services: EntryServices;
  readonly #workspaces = new Map<string | null, WorkspaceServers>();
  #watcher: { root: string | null; follower: Follower } | undefined;
  #closed = false;

  constructor(services: EntryServices) {
    this.services = services;
  }

  of(root: string | null): WorkspaceServers {
    let servers = this.#workspaces.get(root);
    if (!servers) {
      servers = new WorkspaceServers(
        root,
        this.services,
        () => this.#watcher?.root === root && this.#watcher.follower.changed(),
      );
      this.#workspaces.set(root, servers);
    }
    return this.#closed ? servers : servers.refresh();
  }

  tools(root: string | null): readonly ExternalTool[] {
    return this.of(root).tools;
  }

  async ready(root: string | null, signal: AbortSignal, onWaiting: (names: string[]) => void): Promise<string[]> {
    const servers = this.of(root);
    servers.inUse = true;
    await servers.loadInputs();
    const failedBefore = servers.unlisted.filter(({ awaited, state }) => awaited && state === 'failed');
    const unknown = servers.unlisted.filter(({ awaited, state }) => !awaited && state !== 'needs-sign-in');
    if (unknown.length > 0 && !signal.aborted) {
      const givenUp = delay(WAIT_MS, undefined, { signal, ref: false }).catch(() => undefined);
      onWaiting(unknown.map(({ config }) => config.name));
      const starts = unknown.map((entry) => entry.list());
      await Promise.race([Promise.all(starts), givenUp]);
      for (const entry of unknown) entry.awaited = true;
    }
    const missing = servers.entries
      .filter(({ tools, barred }) => !tools && (!barred || barred === 'needs-acceptance'))
      .map(({ config: { name }, reason, failure }) =>
        failure
          ? `The tools of the MCP server ${name} are left out. ${failure} Restart and its log are in Settings, under MCP servers.`
          : `The MCP server ${name} ${reason}. Its tools are left out.`,
      );
    // Not waited for, or a broken server would delay every message.
    for (const entry of failedBefore) if (entry.state === 'failed') void entry.list();
    return missing;
  }

  absences(root: string | null): { name: string; why: string }[] {
    return this.of(root)
      .entries.filter(({ tools, barred }) => !tools && barred !== 'overridden')
      .map(({ config: { name }, reason, failure }) => ({ name, why: failure ?? `It ${reason}.` }));
  }

  secrets(): string[] {
    return [...this.#workspaces.values()].flatMap(({ entries }) => entries.flatMap(({ secrets }) => secrets));
  }

  /** Servers of one file may share an input, and the user's file serves every workspace. */
  async restartWhereInputsChanged(): Promise<void> {
    const entries = [...this.#workspaces.values()].flatMap((servers) => servers.entries);
    for (const entry of entries) if (!entry.barred && (await entry.loadInputs())) void entry.restart();
  }

  /** Follows the workspace on screen, and connects its new servers. Those of folders that are not `busy` end. */
  watch(root: string | null, busy: (string | null)[], show: (view: ServersView) => void): void {
    this.unwatch();
    for (const [folder, servers] of this.#workspaces) {
      if (folder === root || busy.includes(folder)) continue;
      this.#workspaces.delete(folder);
      void servers.close();
    }
    const update = (): void => {
      const servers = this.of(root);
      follower.add([...this.services.settingsFiles.files(root), ...servers.files]);
      void servers.connect();
      show({
        revision: performance.now(),
        list: servers.entries.map((entry) => entry.view()),
        problems: servers.problems,
      });
    };
    const follower = new Follower(update);
    update();
    this.#watcher = { root, follower };
  }

  unwatch(): void {
    this.#watcher?.follower.stop();
    this.#watcher = undefined;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.unwatch();
    await Promise.all([...this.#workspaces.values()].map((servers) => servers.close()));
  }
}
