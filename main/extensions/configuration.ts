import { isDeepStrictEqual } from 'node:util';
import { getNodeValue } from 'jsonc-parser';
import { editJsonc, properties, readJsonc } from '../settings/jsonc-file.ts';
import { declarations } from '../settings/schema.ts';
import { type SettingsFiles, workspaceFile } from '../settings/settings-files.ts';
import type { Manifest } from './manifest.ts';
import type { Memory } from './memory.ts';
import type { Configuration, Values } from './protocol.ts';

/** These can hold keys. */
const WITHHELD = /^(chat|mcp)($|\.)/;

function entriesIn(file: string): [string, unknown][] {
  return properties(readJsonc(file).root).map(([key, node]) => [key, JSON.parse(JSON.stringify(getNodeValue(node)))]);
}

/**
 * The settings of one extension in one workspace. Belay cannot tell which of them name a program to run, so a
 * workspace's values count only once the user has accepted them.
 */
export class ExtensionSettings {
  readonly #manifest: Manifest;
  readonly #memory: Memory;
  readonly #root: string | null;
  readonly #files: SettingsFiles;
  #last: { inputs: unknown[]; configuration: Configuration; pending: Values } | undefined;

  constructor(manifest: Manifest, memory: Memory, root: string | null, files: SettingsFiles) {
    this.#manifest = manifest;
    this.#memory = memory;
    this.#root = root;
    this.#files = files;
  }

  /** The objects stay the same while the files do. */
  read(): { configuration: Configuration; pending: Values } {
    const root = this.#root;
    const accepted = this.#memory.data.accepted[root ?? ''];
    const inputs = [this.#files.read(root), accepted];
    if (this.#last?.inputs.every((input, index) => input === inputs[index])) return this.#last;
    const { defaults, settings } = this.#manifest;
    const user = Object.fromEntries(
      entriesIn(this.#files.userFile).filter(
        ([key]) => !WITHHELD.test(key) || (settings.has(key) && !declarations.has(key)),
      ),
    );
    const { agreed = [], waiting = [] } = Object.groupBy(
      root ? entriesIn(workspaceFile(root)).filter(([key]) => settings.get(key)) : [],
      ([key, value]) =>
        [accepted?.[key], user[key] ?? defaults[key]].some((known) => isDeepStrictEqual(known, value))
          ? 'agreed'
          : 'waiting',
    );
    const configuration = { defaults, user, workspace: Object.fromEntries(agreed) };
    this.#last = { inputs, configuration, pending: Object.fromEntries(waiting) };
    return this.#last;
  }

  /** Null if no place sets it. */
  valueOf(key: string): unknown {
    const { defaults, user, workspace } = this.read().configuration;
    return workspace[key] ?? user[key] ?? defaults[key] ?? null;
  }

  accept(values: Values): Promise<void> {
    return this.#memory.setIn('accepted', this.#root ?? '', values);
  }

  async write(scope: 'user' | 'workspace', key: string, value: unknown): Promise<Configuration> {
    if (!this.#manifest.settings.has(key) || declarations.has(key))
      throw new Error(`${key} cannot be written, because it is not one of this extension’s own settings.`);
    const file = scope === 'user' ? this.#files.userFile : this.#root && workspaceFile(this.#root);
    if (!file) throw new Error(`${key} cannot be written to the workspace, because no folder is open.`);
    await editJsonc(file, [[[key], value]]);
    if (scope === 'workspace') await this.accept({ [key]: value });
    return this.read().configuration;
  }
}
