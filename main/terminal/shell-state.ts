import type { ShellKind } from '../../preload/contract/permissions.ts';
import type { Definition, ShellState } from '../shell/analysis.ts';
import type { Dialect } from './shells.ts';

export type LiveShell = ShellState & {
  /** The user has a prompt hook or a substitution in the prompt, which runs in whatever folder the shell enters. */
  promptRunsPrograms: boolean;
};

/** Nothing that the agent runs should stop to page, or to open an editor. */
const QUIET_VARIABLES = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  SYSTEMD_PAGER: '',
  AWS_PAGER: '',
  GIT_EDITOR: ':',
  GIT_MERGE_AUTOEDIT: 'no',
};

const END = '\0end';
const EXPORTED = /^(?:(?:declare|typeset|export|set)(?: -\w+)* |\[Environment\]::SetEnvironmentVariable\(')(\w+)/gm;
const BASH_ALIAS = /^alias (?:-- )?([^=\n]+)=((?:'[^']*'|\\')+)$/gm;

const variableName = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);

/** A function's body, from the way in which each shell prints it. */
const bodies: Partial<Record<ShellKind, (printed: string) => string | undefined>> = {
  bash: (printed) => printed.slice(printed.indexOf('\n') + 1).replace(/\n(declare -f\w+ .*\n)?$/, ''),
  zsh: (printed) => (/^\s*builtin autoload -X/.test(printed) ? undefined : printed),
  fish: (printed) =>
    /^function .*\n([^]*)\bend\s*$/m
      .exec(printed)?.[1]
      ?.replaceAll('"$argv"', () => '"$*"')
      .replace(/\$argv(?![\w[])/g, '"$@"')
      .trim(),
};

/** Reads the records of a state file: `NUL kind NUL name NUL text`. */
function parseState(records: string, shell: ShellKind, exported: ReadonlySet<string>): LiveShell {
  const [aliases, functions] = [new Map<string, string>(), new Map<string, string>()];
  const options = new Set<string>();
  const variables: LiveShell['variables'] = {};
  let [promptRunsPrograms, shipped] = [false, ''];
  const fields = records.split('\0');
  for (let at = 1; at + 2 < fields.length; at += 3) {
    const [kind, name = '', text = ''] = fields.slice(at, at + 3);
    const key = shell === 'pwsh' ? name.toLowerCase() : name;
    if (kind === 'alias') aliases.set(key, text);
    else if (kind === 'aliases')
      for (const [, alias = '', quoted = ''] of text.matchAll(BASH_ALIAS))
        aliases.set(alias, quoted.replace(/'([^']*)'|\\(')/g, '$1$2'));
    else if (kind === 'shipped') shipped = `# Defined in ${text}/functions/`;
    else if (kind === 'function' && !(shipped && (!text || text.startsWith(shipped)))) functions.set(key, text);
    else if (kind === 'option') options.add(name);
    else if (kind === 'hook') promptRunsPrograms = true;
    else if (kind === 'variable' && (!name.startsWith('GIT_') || exported.has(name)))
      variables[variableName(name)] = text;
  }
  const definitions = (name: string): Definition[] => {
    const [alias, printed] = [aliases.get(name), functions.get(name)];
    const found: Definition[] = alias === undefined ? [] : [{ kind: 'alias', text: alias }];
    if (printed !== undefined) found.push({ kind: 'function', text: (bodies[shell] ?? String)(printed) });
    return found;
  };
  return { definitions, options, variables, promptRunsPrograms };
}

/** What a shell held at one moment. It is parsed only when someone asks. */
export class Snapshot {
  readonly #dialect: Dialect;
  /** A script that gives another shell of this kind the same exported variables. */
  readonly #exports: string;
  readonly #records: Buffer | undefined;
  #exported: Set<string> | undefined;
  #state: LiveShell | undefined;

  constructor(dialect: Dialect, exports: string, records: Buffer | undefined) {
    this.#dialect = dialect;
    this.#exports = exports;
    // The disk may be full, or the shell at its next prompt already.
    this.#records = records?.subarray(-END.length).toString() === END ? records : undefined;
  }

  get state(): LiveShell | undefined {
    return (this.#state ??= this.#records && parseState(this.#records.toString(), this.#dialect.kind, this.#names));
  }

  get #names(): Set<string> {
    return (this.#exported ??= new Set(
      [...this.#exports.matchAll(EXPORTED)].map(([, name = '']) => variableName(name)),
    ));
  }

  /** A script that gives the new shell `fresh` these exported variables and no others. */
  handOver(fresh: Snapshot | undefined): string {
    const gone = fresh ? [...fresh.#names].filter((name) => !this.#names.has(name)) : [];
    return [...gone.map(this.#dialect.unset), this.#exports].join('\n');
  }

  /** The exported variables that `picks` takes, given each one's name and the text that sets it. */
  exported(picks: (name: string, text: string) => boolean): string[] {
    const found = [...this.#exports.matchAll(EXPORTED)];
    return found.flatMap(({ 0: start, 1: name = '', index }, at) => {
      const text = this.#exports.slice(index + start.length, found[at + 1]?.index).replace(/^[\s='",$]+/, '');
      return picks(name, text) ? name : [];
    });
  }

  /** What this new shell will hold once it has the variables of the `last` one, or else those of a first shell. */
  stateAfter(last: Snapshot | undefined): LiveShell | undefined {
    if (!this.state || (last && !last.state)) return undefined;
    const own = Object.entries(this.state.variables);
    const variables = last
      ? [
          ...own.filter(([name]) => !this.#names.has(name)),
          ...Object.entries(last.state?.variables ?? {}).filter(([name]) => last.#names.has(name)),
        ]
      : [...own, ...Object.entries(QUIET_VARIABLES).filter(([name]) => name.startsWith('GIT_'))];
    return { ...this.state, variables: Object.fromEntries(variables) };
  }
}

/** The script that sets the variables of a chat's first shell. */
export function quietScript(dialect: Dialect): string {
  return Object.entries(QUIET_VARIABLES)
    .map(([name, value]) => dialect.assign(name, value))
    .join('\n');
}
