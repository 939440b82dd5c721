import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Assignment } from '../../preload/contract/settings.ts';
import { fileVersion } from './file-version.ts';
import { pollFiles } from './follower.ts';
import { editJsonc, type JsoncChange, readJsonc } from './jsonc-file.ts';
import { type Layer, placesOfSetting, readLayer } from './layer.ts';
import { readPolicy } from './policy.ts';
import { type Layers, resolveSettings, type Settings, slotOf } from './resolve.ts';
import type { SettingKey } from './schema.ts';
import type { Store } from './store.ts';

const NO_LAYER: Layer = { assignments: [], problems: [] };

export function workspaceFile(root: string): string {
  return join(root, '.vscode', 'settings.json');
}

/** The settings files of the user, the administrator and each workspace. */
export class SettingsFiles {
  readonly userFile: string;
  readonly policyFile: string;
  readonly #userData: string;
  readonly #store: Pick<Store, 'get' | 'set'>;
  readonly #cache = new Map<string | null, { versions: string; accepted: unknown; settings: Settings }>();

  constructor(paths: { userData: string; policyFile: string }, store: Pick<Store, 'get' | 'set'>) {
    this.#userData = paths.userData;
    this.userFile = join(paths.userData, 'settings.json');
    this.policyFile = paths.policyFile;
    this.#store = store;
  }

  /** Looks at the files on every call, so that a restriction holds from the moment it is saved. */
  read(root: string | null): Settings {
    const versions = this.files(root).map(fileVersion).join();
    const accepted = this.#store.get('acceptedSettings');
    const cached = this.#cache.get(root);
    if (cached?.versions === versions && cached.accepted === accepted) return cached.settings;
    const settings = resolveSettings(this.layers(root), (root && accepted[root]) || []);
    this.#cache.set(root, { versions, accepted, settings });
    return settings;
  }

  /** What each file says, whether or not it is in force. */
  layers(root: string | null): Layers {
    return {
      user: readLayer(this.userFile, 'user'),
      workspace: root ? readLayer(workspaceFile(root), 'workspace') : NO_LAYER,
      policy: readPolicy(this.policyFile),
    };
  }

  /** Files and folders that configure Belay's own permissions, servers or extensions. */
  ownConfiguration(root: string | null): string[] {
    const inWorkspace = root ? [workspaceFile(root), join(root, '.vscode', 'mcp.json'), join(root, '.mcp.json')] : [];
    const linkable = ['settings.json', 'mcp.json', 'prompts', 'extensions'].map((name) => join(this.#userData, name));
    return [this.#userData, ...linkable, this.policyFile, ...inWorkspace];
  }

  /** Accepts what the user was shown, which the file may no longer say, in place of what was accepted for `replaced`. */
  async accept(root: string, shown: readonly Assignment[], replaced: Omit<Assignment, 'value'>[] = []): Promise<void> {
    const all = this.#store.get('acceptedSettings');
    const slots = new Set([...shown, ...replaced].map(slotOf));
    const kept = (all[root] ?? []).filter((assignment) => !slots.has(slotOf(assignment)));
    await this.#store.set('acceptedSettings', { ...all, [root]: [...kept, ...shown] });
  }

  /** Changes the user's settings where the file has them, which may be inside a group such as `"chat": { … }`. */
  update(
    changes: [keys: [key: SettingKey] | [key: SettingKey, entry: string], value: unknown][],
    place?: 'last',
  ): Promise<void> {
    const { root } = readJsonc(this.userFile);
    const placed = changes.flatMap(([[key, ...entry], value]): JsoncChange[] => {
      const standing = placesOfSetting(root, key, ...entry);
      if (value === undefined) return standing.map((keys) => [keys, value]);
      return [[standing.at(-1) ?? [...(placesOfSetting(root, key).at(-1) ?? [key]), ...entry], value]];
    });
    return editJsonc(this.userFile, placed, place);
  }

  async ensureUserFile(): Promise<void> {
    if (!existsSync(this.userFile)) await this.update([]);
  }

  /** Returns the way to stop. */
  watch(root: string | null, onChange: () => void): () => void {
    return pollFiles(this.files(root), onChange);
  }

  files(root: string | null): string[] {
    return [this.userFile, this.policyFile, ...(root ? [workspaceFile(root)] : [])];
  }
}
