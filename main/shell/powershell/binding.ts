import { type Cmdlet, CMDLETS, COMMON, PATHS, TAKEN } from './cmdlets.ts';
import type { Element, Expression } from './syntax.ts';

export interface Parameter {
  name: string;
  /** The name and its aliases, in lower case. */
  spellings: string[];
  role: 'switch' | 'value' | 'code' | 'path';
}

export interface Signature extends Cmdlet {
  name: string;
  parameters: Parameter[];
}

export interface Binding {
  /** A switch has no values. */
  bound: Map<string, Expression[]>;
  doubt?: string;
}

function parametersIn(role: Parameter['role'], ...lists: (string | undefined)[]): Parameter[] {
  return lists
    .flatMap((list) => list?.split(' ') ?? [])
    .map((entry) => ({ name: entry.replace(/\/.*/, ''), spellings: entry.toLowerCase().split('/'), role }));
}

const SIGNATURES = new Map<string, Signature>(
  Object.entries(CMDLETS).map(([name, cmdlet]) => {
    const parameters = [
      ...parametersIn('switch', cmdlet.switches, COMMON.switches),
      ...parametersIn('value', cmdlet.values, COMMON.values),
      ...parametersIn('code', cmdlet.code),
      ...parametersIn('path', cmdlet.access && (cmdlet.paths ?? PATHS)),
    ];
    return [name.toLowerCase(), { ...cmdlet, name, parameters }];
  }),
);

export function signatureOf(name: string): Signature | undefined {
  return SIGNATURES.get(name.toLowerCase());
}

/** A name may be cut short. Where that also fits a parameter that the table lacks, PowerShell refuses the command. */
export function findParameter({ parameters }: Signature, written: string): Parameter | undefined {
  const wanted = written.toLowerCase();
  const exact = parameters.find(({ spellings }) => spellings.includes(wanted));
  if (exact) return exact;
  const fitting = parameters.filter(({ name }) => name.toLowerCase().startsWith(wanted));
  return fitting.length === 1 && !TAKEN.has(wanted) ? fitting[0] : undefined;
}

export function bind(signature: Signature, elements: readonly Element[]): Binding {
  const bound: Binding['bound'] = new Map();
  const add = (name: string, ...values: Expression[]): unknown =>
    bound.set(name, [...(bound.get(name) ?? []), ...values]);
  const unnamed: Expression[] = [];
  let doubt: string | undefined;
  for (let index = 0, element; (element = elements[index]); index++) {
    if (element.parameter === undefined) {
      // After --, what looks like a parameter is a value.
      if (element.value.kind === 'text' && element.value.bare && element.value.pieces[0] === '--')
        doubt ??= 'It is not known what -- does here';
      unnamed.push(element.value);
      continue;
    }
    const parameter = findParameter(signature, element.parameter);
    const next = elements[index + 1];
    if (parameter?.role === 'switch' && !element.value) add(parameter.name);
    else if (parameter && parameter.role !== 'switch' && element.value) add(parameter.name, element.value);
    else if (parameter && parameter.role !== 'switch' && next && next.parameter === undefined) {
      add(parameter.name, next.value);
      index++;
    } else doubt ??= `-${element.parameter} is not known to be harmless here`;
  }
  const positions = signature.positions?.split(' ') ?? [];
  const free = positions.filter((name) => !bound.has(name) && !(name.endsWith('Path') && bound.has('LiteralPath')));
  for (const value of unnamed) {
    const name = free.shift() ?? (signature.rest && positions.at(-1));
    if (name) add(name, value);
    else doubt ??= `${signature.name} has more arguments than expected`;
  }
  return { bound, doubt };
}
