import type { Access, Argument, Usage } from '../usage.ts';
import { type OptionTable, type Order, type Parsed, parseOptions, pathsOf } from './options.ts';

export interface Program {
  /** The default rules that it can give. Without this, the one that has its name. */
  rules?: string[];
  /** Kept so that tests can hold it against the real program. */
  options?: OptionTable;
  usage: (args: Argument[]) => Usage;
}

export type Programs = Record<string, Program>;

/** What the options and operands mean, beyond the paths that the option table marks. */
export type Meaning = (parsed: Parsed, args: Argument[]) => Usage;

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** All that any of them does. The first doubt stands. */
export function combine(...usages: Usage[]): Usage {
  const all: Usage = Object.assign({}, ...usages);
  return {
    ...all,
    doubt: usages.find(({ doubt }) => doubt)?.doubt,
    paths: distinct(usages.flatMap(({ paths }) => paths ?? [])),
    sweeps: distinct(usages.flatMap(({ sweeps }) => sweeps ?? [])),
    wrapped: distinct(usages.flatMap(({ wrapped }) => wrapped ?? [])),
  };
}

export function read(args: Argument[], options: OptionTable, order: Order, meaning: Meaning): Usage {
  const parsed = parseOptions(args, options, order);
  return combine({ doubt: parsed.doubt, paths: parsed.paths }, meaning(parsed, args));
}

/** Without an `order` it is read both ways, since `head a -n .env` prints `.env` on macOS. */
export function program(options: OptionTable, meaning: Meaning = () => ({}), order?: Order): Program {
  const orders: Order[] = order ? [order] : ['anywhere', 'first'];
  return { options, usage: (args) => combine(...orders.map((each) => read(args, options, each, meaning))) };
}

export function withoutRule(known: Program): Program {
  return { ...known, rules: [] };
}

export function orHere(operands: Argument[]): Argument[] {
  return operands.length > 0 ? operands : ['.'];
}

export function operandsAre(access: Access): Meaning {
  return ({ operands }) => ({ paths: pathsOf(access, operands) });
}

export const listsFolders: Meaning = ({ operands }) => ({ paths: pathsOf('list', orHere(operands)) });

/** Doubts the first argument that matches. */
export function doubtAny(args: Argument[], pattern: RegExp, why: (arg: string) => string): Usage {
  const found = args.find((arg) => arg !== undefined && pattern.test(arg));
  return found === undefined ? {} : { doubt: why(found) };
}

/** Makes ripgrep list what a program finds that knows nothing of hidden or ignored files. */
export const EVERY_FILE = ['--no-config', '--no-ignore', '--hidden'];

/** Reads each operand and, where it is a folder, what `flags` find in it. */
export function readsBelow(operands: Argument[], flags: string[]): Usage {
  const paths = pathsOf('read', operands);
  // `/dev/stdin` would be another file for whoever makes the sweep.
  const folders = paths.flatMap(({ path }) => (path === undefined || /^\/dev\/\w+$/.test(path) ? [] : [path]));
  return { paths, sweeps: folders.map((path) => ({ kind: 'folder', path, flags })) };
}

/** Own keys only, since `constructor` is a fair name for a program. */
export function lookUp<Value>(table: Record<string, Value>, key: Argument): Value | undefined {
  return key !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** The same entry under several names. */
export function named<Value>(names: string, value: Value): Record<string, Value> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));
}
