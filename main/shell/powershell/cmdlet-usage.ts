import { basename, dirname, join } from 'node:path';
import type { Argument, Sweep, Usage } from '../usage.ts';
import type { Binding, Signature } from './binding.ts';
import { PROPERTIES } from './cmdlets.ts';
import { absolute, globFor, matches, nameFits, type Place, sweepOf, variablesAt, WILDCARD } from './paths.ts';
import { type Expression, itemsOf, soleValue, textOf } from './syntax.ts';

/** The files that may be in a pipeline. They are only looked for once a later command opens them. */
type Files = (place: Place) => { paths: Argument[]; sweeps: Sweep[] };

/** What comes down a pipeline. Objects of an `unknown` kind may name any file. */
export type Input = 'nothing' | 'text' | 'unknown' | Files;

interface Target {
  path: Argument;
  isPattern: boolean;
}

// A number that is passed for a path may lose its spelling.
const ODD_NUMBER = /^[+-]?(0x[\da-f]+|0b[01]+|(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?)[dlnsuy]{0,2}([kmgtp]b)?$/i;

function textsOf(values: readonly Expression[] | undefined, place: Place): Argument[] {
  return (values ?? []).flatMap(itemsOf).map((item) => textOf(item, variablesAt(place)));
}

export function targetsIn(values: readonly Expression[] | undefined, isLiteral: boolean, place: Place): Target[] {
  return textsOf(values, place).map((text = '') => {
    const isOdd = (ODD_NUMBER.test(text) && !/^[1-9]\d{0,8}$/.test(text)) || (isLiteral && text.startsWith('~'));
    return { path: isOdd ? undefined : absolute(text, place), isPattern: !isLiteral && WILDCARD.test(text) };
  });
}

function targetsOf({ bound }: Binding, place: Place): Target[] {
  return [
    ...targetsIn(bound.get('Path') ?? bound.get('FilePath'), false, place),
    ...targetsIn(bound.get('LiteralPath'), true, place),
  ];
}

function expand({ path, isPattern }: Target, place: Place): Argument[] {
  return path !== undefined && isPattern ? matches(path, place) : [path];
}

/** The one path that a target must name to be written or entered. */
export function single({ path, isPattern }: Target): Argument {
  return isPattern ? undefined : path;
}

/** Where `Set-Location` leads. Without a path, or with - or +, that depends on the version and the history. */
export function destination(binding: Binding, place: Place): Argument {
  const [target, ...more] = targetsOf(binding, place);
  const isHistory = textsOf([...binding.bound.values()].flat(), place).some((text) => text === '-' || text === '+');
  return target && more.length === 0 && !isHistory && !binding.doubt ? single(target) : undefined;
}

function childrenOf(binding: Binding, place: Place): ReturnType<Files> {
  const { bound } = binding;
  const recurses = bound.has('Recurse') || bound.has('Depth');
  // Windows PowerShell ignores -Include beside -LiteralPath.
  const include = recurses && !bound.has('LiteralPath') ? bound.get('Include') : undefined;
  const globs = textsOf(bound.get('Filter') ?? include, place).map((text) => globFor(text, place.isWindows));
  const tests = globs.map((glob) => nameFits(glob ?? '*'));
  const isWanted = (name: string): boolean => tests.length === 0 || tests.some((test) => test(name));
  const given = targetsOf(binding, place);
  const paths: Argument[] = [];
  const sweeps: Sweep[] = [];
  for (const target of given.length > 0 ? given : [{ path: place.cwd, isPattern: false }]) {
    for (const path of expand(target, place)) {
      const names = path === undefined ? [] : place.world.entries(path);
      if (path === undefined || names.length === 0) paths.push(path);
      else if (recurses) sweeps.push(sweepOf(path, globs));
      else paths.push(...names.filter(isWanted).map((name) => join(path, name)));
    }
    // With -Recurse, a last name that is no folder is looked for everywhere below its parent.
    if (!recurses || target.path === undefined || place.world.entries(target.path).length > 0) continue;
    const glob = globFor(basename(target.path), place.isWindows);
    for (const parent of expand({ ...target, path: dirname(target.path) }, place))
      if (parent !== undefined) sweeps.push(sweepOf(parent, glob ? [glob] : globs));
  }
  return { paths, sweeps };
}

export function outputOf({ name, output }: Signature, binding: Binding, input: Input): Input {
  const { bound, doubt } = binding;
  if (doubt || !output) return 'unknown';
  if (output === 'text') return 'text';
  if (output === 'input') {
    const isReshaped = name === 'Select-Object' && [...bound.keys()].some((key) => key.endsWith('Property'));
    return isReshaped || bound.has('InputObject') ? 'unknown' : input;
  }
  if (input !== 'nothing' || bound.has('Name')) return 'unknown';
  if (output === 'children') return (place) => childrenOf(binding, place);
  return (place) => ({ paths: targetsOf(binding, place).flatMap((target) => expand(target, place)), sweeps: [] });
}

function isWrittenOut(value: Expression | undefined): boolean {
  if (value?.kind === 'list') return value.items.every(isWrittenOut);
  if (value?.kind === 'table') return value.body.every((entry) => isWrittenOut(soleValue(entry)));
  if (value?.kind === 'variable') return /^(true|false)$/i.test(value.name);
  return value?.kind === 'block' || value?.kind === 'text';
}

function doubtOf({ name, parameters }: Signature, { bound, doubt }: Binding, place: Place): string | undefined {
  if (doubt) return doubt;
  const code = parameters.flatMap(({ name, role }) => (role === 'code' ? (bound.get(name) ?? []) : []));
  if (!code.every(isWrittenOut)) return `${name} is given a property or script block that is not written out`;
  const mayCall = (item: Expression): boolean =>
    item.kind !== 'block' && !PROPERTIES.has(textOf(item)?.toLowerCase() ?? '');
  if (name === 'ForEach-Object' && code.flatMap(itemsOf).some(mayCall)) return 'ForEach-Object may call a method';
  if (textsOf(bound.get('Filter'), place).some((text) => text === undefined || /[\\/:]|\.\./.test(text)))
    return 'The filter may lead to another folder';
  return undefined;
}

function filesOf(signature: Signature, binding: Binding, input: Input, place: Place): ReturnType<Files> {
  const targets = targetsOf(binding, place);
  if (signature.moves) return { paths: [destination(binding, place)], sweeps: [] };
  if (signature.access === 'write')
    return { paths: targets.length > 0 ? targets.map(single) : [undefined], sweeps: [] };
  // A pattern that matches nothing still tells something about its folder.
  const paths = targets.flatMap((target) => {
    const found = expand(target, place);
    return found.length > 0 ? found : [target.path];
  });
  if (input === 'nothing' && targets.length === 0) paths.push(signature.output === 'children' ? place.cwd : undefined);
  if (input === 'nothing' || (input === 'text' && signature.name === 'Select-String')) return { paths, sweeps: [] };
  const piped = typeof input === 'function' && signature.access === 'read' ? input(place) : undefined;
  return { paths: [...paths, ...(piped?.paths ?? [undefined])], sweeps: piped?.sweeps ?? [] };
}

export function cmdletUsage(signature: Signature, binding: Binding, input: Input, place: Place): Usage {
  const { name: rule, access } = signature;
  const doubt = doubtOf(signature, binding, place);
  if (!access) return { rule, doubt };
  const { paths, sweeps } = filesOf(signature, binding, input, place);
  // A user's rule may allow it in spite of the doubt, and then the arguments may have been mistaken.
  if (doubt) paths.push(undefined);
  return { rule, doubt, paths: paths.map((path) => ({ access, path })), sweeps };
}
