import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SettingsProblem } from '../../../preload/contract/settings.ts';
import { fileVersion } from '../file-version.ts';
import type { Settings } from '../resolve.ts';
import { applyingTo } from './apply-to.ts';
import { findFiles } from './find.ts';
import { MAX_FILES, MAX_TOTAL_BYTES } from './limits.ts';
import { load, type Loaded, type Permit } from './load.ts';
import { folderFiles, type Folders, type Place, placesOf, stepsTo, toolSetPlaces } from './places.ts';
import { type Agent, type Customizations, type Instructions, problemAt, type Source, type ToolSet } from './types.ts';

const POLL_MS = 1000;

/** What is known of one workspace under one state of its settings. */
interface Memory {
  settings: Settings;
  /** By kind and path. */
  files: Map<string, { version: string; loaded: Loaded }>;
  /** Nested instruction files with problems, which only `instructionsFor` comes across. */
  troubled: Set<string>;
  /** Every path on which the last result depends. */
  versions?: [path: string, version: string][];
}

interface Entry {
  name: string;
  path: string;
  line?: number;
}

function nameTaken({ name, path, line = 1 }: Entry, by: string): SettingsProblem {
  return problemAt(path, line, `${JSON.stringify(name)} is not used, as ${by} has the same name`);
}

/** The first of each name. To override a file from another folder is no mistake. */
function unique<Item extends Entry>(items: Item[], problems: SettingsProblem[]): Item[] {
  const byName = new Map<string, Item>();
  for (const item of items) {
    const first = byName.get(item.name);
    if (!first) byName.set(item.name, item);
    else if (dirname(first.path) === dirname(item.path)) problems.push(nameTaken(item, first.path));
  }
  return [...byName.values()];
}

/** Sets and agents limit a chat's tools, so a workspace must not put its own under a name that the user relies on. */
function usersFirst<Item extends Agent | ToolSet>(items: Item[], problems: SettingsProblem[]): Item[] {
  const own = new Map(items.filter(({ inWorkspace }) => !inWorkspace).map(({ name, path }) => [name, path]));
  return items.filter((item) => {
    const users = item.inWorkspace && own.get(item.name);
    if (users) problems.push(nameTaken(item, users));
    return !users;
  });
}

/** The tool sets, prompts, agents, instructions and skills of the user and of each workspace. */
export class CustomizationFiles {
  readonly #folders: Folders;
  readonly #settings: (root: string | null) => Settings;
  readonly #mayRead: (root: string, realPath: string) => boolean;
  readonly #memories = new Map<string | null, Memory>();
  readonly #results = new Map<string | null, Promise<Customizations>>();
  readonly #realPaths = new WeakMap<Instructions, string>();

  /** `mayRead` is asked about the real path of each file and folder of a workspace. */
  constructor(
    places: Folders,
    settings: (root: string | null) => Settings,
    mayRead: (root: string, realPath: string) => boolean,
  ) {
    this.#folders = places;
    this.#settings = settings;
    this.#mayRead = mayRead;
  }

  /** Looks at the files on every call, and gives the same object while nothing changed. Never rejects. */
  read(root: string | null): Promise<Customizations> {
    const refresh = async (last?: Customizations): Promise<Customizations> => {
      const memory = this.#memory(root);
      if (last && memory.versions?.every(([path, version]) => fileVersion(path) === version)) return last;
      const found = await this.#scan(root, memory);
      return last && isDeepStrictEqual(found, last) ? last : found;
    };
    const result = this.#results.get(root)?.then(refresh) ?? refresh();
    this.#results.set(root, result);
    return result;
  }

  /**
   * What applies to a file beyond the always-on instructions: those whose `applyTo` matches, then AGENTS.md and
   * CLAUDE.md of the folders between the root and it, outermost first.
   */
  async instructionsFor(root: string, path: string, known: Customizations): Promise<Instructions[]> {
    const steps = stepsTo(root, resolve(root, path));
    if (!steps) return [];
    const found = applyingTo(steps.join('/'), known.instructions);
    const memory = this.#memory(root);
    const names = memory.settings['chat.useNestedAgentsMdFiles'].value ? folderFiles(memory.settings) : [];
    const given = [...known.instructions.filter(({ always }) => always), ...found];
    const seen = new Set(given.map((file) => this.#realPaths.get(file)));
    for (let depth = 1; depth < steps.length; depth++) {
      for (const name of names) {
        const file = join(root, ...steps.slice(0, depth), name);
        const loaded = await this.#loadNested(root, memory, file);
        if (!loaded || seen.has(loaded.realPath)) continue;
        seen.add(loaded.realPath);
        found.push(...(loaded.instructions ?? []).map((nested) => ({ ...nested, always: false })));
        if (loaded.problems.length > 0 && !memory.troubled.has(file)) {
          memory.troubled.add(file);
          memory.versions = undefined;
        }
      }
    }
    return found;
  }

  /** Polls, because the folders may not exist yet. Returns the way to stop. */
  watch(root: string | null, onChange: () => void): () => void {
    let last = this.#results.get(root) ?? this.read(root);
    let stopped = false;
    const look = async (): Promise<void> => {
      const before = await last;
      last = this.read(root);
      const changed = (await last) !== before;
      if (stopped) return;
      timer.refresh();
      if (changed) onChange();
    };
    const timer = setTimeout(() => void look(), POLL_MS).unref();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }

  toolSetPlaces(root: string | null): Place[] {
    return toolSetPlaces(this.#folders, root);
  }

  permit(root: string | null): Permit {
    // Git's own files hold the tokens of remotes.
    return (realPath) =>
      root !== null && this.#mayRead(root, realPath) && !stepsTo(root, realPath)?.some((step) => /^\.git$/i.test(step));
  }

  #memory(root: string | null): Memory {
    const settings = this.#settings(root);
    const known = this.#memories.get(root);
    if (known?.settings === settings) return known;
    const memory: Memory = { settings, files: new Map(), troubled: new Set() };
    this.#memories.set(root, memory);
    return memory;
  }

  async #load(root: string | null, { files }: Memory, source: Source, version: string): Promise<Loaded> {
    const key = `${source.kind}:${source.path}`;
    const known = files.get(key);
    if (known?.version === version) return known.loaded;
    const loaded = await load(source, this.permit(root));
    for (const file of loaded.instructions ?? []) this.#realPaths.set(file, loaded.realPath);
    files.set(key, { version, loaded });
    return loaded;
  }

  async #loadNested(root: string | null, memory: Memory, path: string): Promise<Loaded | undefined> {
    const version = fileVersion(path);
    if (version === 'missing' || version === 'unreadable') return undefined;
    return this.#load(root, memory, { kind: 'alwaysOn', path, inWorkspace: true }, version);
  }

  async #scan(root: string | null, memory: Memory): Promise<Customizations> {
    // Each version is taken before the path is read, so a change in between shows on the next call.
    const versions = new Map<string, string>();
    const note = (path: string): string => {
      const version = versions.get(path) ?? fileVersion(path);
      versions.set(path, version);
      return version;
    };
    const { places, problems } = placesOf(this.#folders, root, memory.settings);
    const found = await Promise.all(places.map((place) => findFiles(place, this.permit(root), note)));
    problems.push(...found.flatMap((place) => place.problems));

    const byRealPath = new Map<string, Loaded>();
    let size = 0;
    for (const [index, source] of found.flatMap(({ sources }) => sources).entries()) {
      if (index === MAX_FILES || size > MAX_TOTAL_BYTES) {
        const limit = `${MAX_FILES} files and ${MAX_TOTAL_BYTES / 1024 ** 2} MB`;
        problems.push(problemAt(source.path, 1, `This file and further ones are not used: the limit is ${limit}`));
        break;
      }
      const loaded = await this.#load(root, memory, source, note(source.path));
      const key = `${loaded.instructions ? 'instructions' : source.kind}:${loaded.realPath}`;
      const reachesFurther = loaded.instructions?.[0]?.always && !byRealPath.get(key)?.instructions?.[0]?.always;
      if (!byRealPath.has(key) || reachesFurther) byRealPath.set(key, loaded);
      size += loaded.size;
    }
    const files = [...byRealPath.values()];
    problems.push(...files.flatMap((file) => file.problems));
    for (const path of memory.troubled) {
      note(path);
      problems.push(...((await this.#loadNested(root, memory, path))?.problems ?? []));
    }
    memory.versions = [...versions];

    const all = <Item>(pick: (file: Loaded) => Item[] | undefined): Item[] => files.flatMap((file) => pick(file) ?? []);
    const [toolSets, prompts] = [all((file) => file.toolSets), all((file) => file.prompts)];
    const [agents, skills] = [all((file) => file.agents), all((file) => file.skills)];
    return {
      toolSets: unique(usersFirst(toolSets, problems), problems),
      prompts: unique(prompts, problems),
      agents: unique(usersFirst(agents, problems), problems),
      instructions: all((file) => file.instructions),
      skills: unique(skills, problems),
      // Several places can share a folder.
      problems: [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()],
    };
  }
}
