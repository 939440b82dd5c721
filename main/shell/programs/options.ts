import type { Access, Argument, Usage } from '../usage.ts';

/**
 * A program's options, separated by white space. `-abc` declares three short options and `--name` a long one.
 *
 * | Mark          | Meaning                                                            |
 * |---------------|--------------------------------------------------------------------|
 * | `-n=`         | takes a value, attached or as the next argument                    |
 * | `--arg==`     | takes the next two arguments                                       |
 * | `--color?`    | may have an attached value                                         |
 * | `--context:`  | must have an attached value, as versions differ on a separate one  |
 * | `-f=read`     | its last value is a path that is read; likewise `list` and `write` |
 * | `!--pre=`     | is not harmless, and is declared only to find its value            |
 * | `-#`          | a bare number, as in `head -5`                                     |
 */
export type OptionTable = string;

export interface Declared {
  name: string;
  takes: '' | '=' | '==' | '?' | ':';
  access?: Access;
  harmless: boolean;
}

export interface Option {
  name: string;
  value?: Argument;
  /** The value was an argument of its own. */
  detached?: true;
}

export type Paths = NonNullable<Usage['paths']>;

export interface Parsed {
  options: Option[];
  operands: Argument[];
  /** How many operands stand before `--`, if it was given. */
  dashes?: number;
  /** What the options' values name. */
  paths: Paths;
  doubt?: string;
}

/** GNU programs take options anywhere. BSD's, and every wrapper, take all from the first operand on as operands. */
export type Order = 'anywhere' | 'first';

export const UNKNOWN_ARGUMENT = 'An argument is not known before the command runs';

const ENTRY = /^(!?)(--?)([^=?:]+)(==|[=?:]|)(read|list|write)?$/;
const compiled = new Map<OptionTable, Map<string, Declared>>();

export function words(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

export function declarations(table: OptionTable): Map<string, Declared> {
  let declared = compiled.get(table);
  if (declared) return declared;
  declared = new Map();
  for (const entry of words(table)) {
    const [, risky, dashes, names, takes, access] = ENTRY.exec(entry) ?? [];
    if (!names) throw new Error(`${entry} does not declare an option.`);
    for (const name of (dashes === '-' ? names.split('') : [names]).map((bare) => dashes + bare))
      declared.set(name, { name, takes, access, harmless: !risky } as Declared);
  }
  compiled.set(table, declared);
  return declared;
}

export function notHarmless(what: string): string {
  return `${what} is not known to be harmless`;
}

/** `-` stands for the input or output stream. */
export function pathsOf(access: Access, args: Argument[]): Paths {
  return args.filter((path) => path !== '-' && path !== '').map((path) => ({ access, path }));
}

/** The given options that `table` declares, in their order. */
export function among({ options }: Parsed, table: OptionTable): Option[] {
  const wanted = declarations(table);
  return options.filter(({ name }) => wanted.has(name));
}

export function has(parsed: Parsed, names: string): boolean {
  return among(parsed, names).length > 0;
}

export function valuesOf(parsed: Parsed, names: string): Argument[] {
  return among(parsed, names).map(({ value }) => value);
}

/** What an abbreviation may stand for. An option that writes wins, so that no write is missed. */
function expand(declared: Map<string, Declared>, start: string): Declared | undefined {
  const candidates = [...declared.values()].filter(({ name }) => name.startsWith(start));
  return candidates.find(({ access }) => access === 'write') ?? candidates[0];
}

/** Reads on past anything doubtful, since a user's rule may allow the command and its writes still count. */
export function parseOptions(args: Argument[], table: OptionTable, order: Order): Parsed {
  const declared = declarations(table);
  const parsed: Parsed = { options: [], operands: [], paths: [] };
  let next = 0;

  const doubt = (written: string): void => void (parsed.doubt ??= notHarmless(`The option ${written}`));

  const accept = ({ name, takes, access, harmless }: Declared, attached: string | undefined): void => {
    const fits = attached === undefined ? takes !== ':' : takes !== '' && takes !== '==';
    if (!harmless || !fits) doubt(name);
    const option: Option = { name, value: attached };
    parsed.options.push(option);
    if (attached === undefined) {
      if (!takes.startsWith('=')) return;
      next += takes.length;
      if (next > args.length) return;
      Object.assign(option, { value: args[next - 1], detached: true });
    }
    if (access) parsed.paths.push(...pathsOf(access, [option.value]));
  };

  const long = (arg: string): void => {
    const [name = ''] = arg.split('=', 1);
    if (!declared.has(name)) doubt(name);
    const option = declared.get(name) ?? expand(declared, name);
    if (option) accept(option, name === arg ? undefined : arg.slice(name.length + 1));
  };

  const cluster = (arg: string): void => {
    for (let at = 1; at < arg.length; at++) {
      const option = declared.get(`-${arg[at]}`);
      if (!option || option.name === '-#') doubt(`-${arg[at]}`);
      else if (option.takes === '') accept(option, undefined);
      else {
        const attached = arg.slice(at + 1);
        // Some programs drop the sign in `-f=name`, and others keep it.
        if (/^=./s.test(attached)) doubt(arg);
        return accept(option, attached || undefined);
      }
    }
  };

  while (next < args.length) {
    const arg = args[next++];
    const ended = parsed.dashes !== undefined || (order === 'first' && parsed.operands.length > 0);
    if (ended || arg === undefined || arg === '-' || !arg.startsWith('-')) parsed.operands.push(arg);
    else if (arg === '--') parsed.dashes = parsed.operands.length;
    else if (arg.startsWith('--')) long(arg);
    else if (declared.has('-#') && /^-\d+$/.test(arg)) parsed.options.push({ name: '-#', value: arg.slice(1) });
    else cluster(arg);
  }

  if (args.includes(undefined)) {
    parsed.doubt = UNKNOWN_ARGUMENT;
    // It may be any option.
    for (const { access } of declared.values()) if (access) parsed.paths.push({ access, path: undefined });
  }
  return parsed;
}
