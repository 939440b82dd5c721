import type { SettingsProblem } from '../../preload/contract/settings.ts';
import type { Customizations, Named, ToolSet } from '../settings/customizations/types.ts';
import { namesOf, type Tool } from './tool.ts';

/** Retired sets, VS Code's aliases, and the names in Claude's agent files. */
const ALIASES: Record<string, string[]> = {
  runCommands: ['execute'],
  shell: ['execute'],
  'custom-agent': ['agent'],
  new: ['createFile', 'createDirectory'],
  Read: ['readFile'],
  Grep: ['textSearch'],
  Glob: ['fileSearch'],
  LS: ['listDirectory'],
  Edit: ['editFiles'],
  MultiEdit: ['editFiles'],
  Write: ['createFile', 'createDirectory'],
  Bash: ['execute'],
  WebFetch: ['fetch'],
  Task: ['agent'],
  Agent: ['agent'],
  TodoWrite: ['todo'],
};

/** What registries call the servers that users name more briefly. */
const SERVER_ALIASES: [pattern: RegExp, server: string][] = [
  [/^((io\.github\.)?github\/)?github-mcp-server(?=\/|$)/, 'github'],
  [/^(com\.)?microsoft\/playwright-mcp(?=\/|$)/, 'playwright'],
];

/** Files written for VS Code are full of these, and they are no mistake of the user's. */
const OF_THE_EDITOR =
  /^vscode|(^|\/)(think|openSimpleBrowser|findTestFiles|(active|open)PullRequest|searchResults|extensions|run(Tests|Tasks?|Notebooks|Cell|VscodeCommand)|testFailure|createAndRunTask|getTaskOutput|\w*Notebook\w*|WebSearch|websearch)$/;

type Index = Map<string, Set<Tool>>;

function add(index: Index, name: string, tools: Iterable<Tool>): void {
  const known = index.get(name) ?? new Set();
  for (const tool of tools) known.add(tool);
  index.set(name, known);
}

/** The one resolver for the names of tools, sets and servers: in tool sets, front matter and after `#`. */
export class Names {
  readonly #builtIn: Index = new Map();
  readonly #external: Index = new Map();
  /** What yields to a server's name: a server's tool without that name, and a built-in `set/*`. */
  readonly #short: Index = new Map();
  readonly #sets: Map<string, ToolSet>;
  readonly #tools: readonly Tool[];

  constructor(tools: readonly Tool[], sets: readonly ToolSet[]) {
    this.#tools = tools;
    for (const tool of tools) {
      if (tool.external) {
        for (const name of [tool.name, ...tool.references.slice(0, -1)]) add(this.#external, name, [tool]);
        add(this.#short, tool.references.at(-1) ?? '', [tool]);
        add(this.#short, 'mcp__*', [tool]);
      } else {
        const within = tool.references.flatMap((reference) => /^(.+)\//.exec(reference)?.[1] ?? []);
        for (const name of [...namesOf(tool), ...within]) add(this.#builtIn, name, [tool]);
        for (const set of within) add(this.#short, `${set}/*`, [tool]);
      }
    }
    for (const [alias, names] of Object.entries(ALIASES))
      for (const name of names) add(this.#builtIn, alias, this.#builtIn.get(name) ?? []);
    this.#sets = new Map(sets.filter((set) => !this.#isTaken(set)).map((set) => [set.name, set]));
  }

  get sets(): ToolSet[] {
    return [...this.#sets.values()];
  }

  /** What `#name` means: the first of a built-in name, a user's set, a server or its tool, and a short name. */
  one(name: string): Tool[] {
    if (this.#sets.has(name)) return [...this.all([name])];
    return [...(this.#meanings(name).find((tools) => tools?.size) ?? [])];
  }

  /** What a list enables: everything that is so named. Sets may hold sets, and a cycle adds nothing. */
  all(names: readonly string[]): Set<Tool> {
    const found = new Set<Tool>();
    // A set that is being iterated visits what is added to it, once each.
    const open = new Set(names);
    for (const name of open) {
      const set = this.#sets.get(name);
      if (set) for (const member of set.tools) open.add(member.name);
      else if (name === '*') return new Set(this.#tools);
      else for (const tools of this.#meanings(name)) for (const tool of tools ?? []) found.add(tool);
    }
    return found;
  }

  /** The names that mean nothing here, less those that only an editor has. */
  unknown(names: readonly string[]): string[] {
    return names.filter((name) => !this.#knows(name) && !OF_THE_EDITOR.test(name));
  }

  /** Unknown names and cycles, each with its line. */
  problems({ toolSets, prompts, agents }: Pick<Customizations, 'toolSets' | 'prompts' | 'agents'>): SettingsProblem[] {
    const problem = (file: string, line: number, message: string): SettingsProblem => ({
      file,
      line,
      message,
      suspendsApprovals: false,
    });
    const shadowed = toolSets
      .filter((set) => this.#isTaken(set))
      .map(({ path, line, name }) => {
        const whose = this.#builtIn.has(name) ? 'a built-in name' : 'the name of a tool or server';
        return problem(path, line, `${name} is ${whose}. Give this set another.`);
      });
    const denials = agents.map(({ path, disallowed }) => ({ path, tools: disallowed }));
    const unknown = [...toolSets, ...prompts, ...agents, ...denials].flatMap(({ path, tools = [] }) =>
      tools
        .filter(({ name }) => !this.#knows(name))
        .map(({ name, line }) => {
          const why = OF_THE_EDITOR.test(name) ? 'a tool that Belay does not have' : 'no known tool, set or server';
          return problem(path, line, `${name} is ${why}, and is ignored.`);
        }),
    );
    const cycles = this.#cycles().map(([{ path, name }, member]) => {
      const way = member.name === name ? '' : ` through ${member.name}`;
      return problem(path, member.line, `The set ${name} holds itself${way}.`);
    });
    return [...shadowed, ...cycles, ...unknown];
  }

  /** A file, which may be a stranger's, must not give another meaning to a name that the user's files rely on. */
  #isTaken({ name, inWorkspace }: ToolSet): boolean {
    if (this.#builtIn.has(name)) return true;
    return inWorkspace && (/[/*]|^mcp_/.test(name) || this.#meanings(name).some((tools) => tools?.size));
  }

  #knows(name: string): boolean {
    return name === '*' || this.#sets.has(name) || this.#meanings(name).some((tools) => tools?.size);
  }

  #meanings(name: string): (Set<Tool> | undefined)[] {
    const brief = SERVER_ALIASES.reduce(
      (text, [pattern, server]) => text.replace(pattern, server),
      name.replace(/^mcp__(.+?)(?:__(.+))?$/, (_all, server: string, tool = '*') => `${server}/${tool}`),
    );
    return [this.#builtIn.get(name), this.#external.get(name) ?? this.#external.get(brief), this.#short.get(name)];
  }

  /** For each cycle, the entry that closes it. It keeps its own stack, since a chain of sets can be long. */
  #cycles(): [ToolSet, Named][] {
    const closing: [ToolSet, Named][] = [];
    const visits = new Map<ToolSet, 'open' | 'done'>();
    for (const start of this.#sets.values()) {
      const stack = visits.has(start) ? [] : [{ set: start, next: 0 }];
      for (let top = stack.at(-1); top; top = stack.at(-1)) {
        const member = top.set.tools[top.next++];
        visits.set(top.set, member ? 'open' : 'done');
        const inner = member && this.#sets.get(member.name);
        if (!member) stack.pop();
        else if (inner && visits.get(inner) === 'open') closing.push([top.set, member]);
        else if (inner && !visits.has(inner)) stack.push({ set: inner, next: 0 });
      }
    }
    return closing;
  }
}
