import type { Definition, Part, World } from '../analysis.ts';
import { chain, either, type Flow, type Folders, stay, union } from '../flow.ts';
import { blankPart } from '../part.ts';
import { builtInAlias } from './aliases.ts';
import { signatureOf } from './binding.ts';
import type { Input } from './cmdlet-usage.ts';
import { addCmdlet, addNative, addRedirections, type Outcome, type Start, wordsOf } from './command.ts';
import { isPattern } from './native.ts';
import { parse } from './parse.ts';
import {
  type Command,
  type Expression,
  isVariable,
  type Span,
  type Stage,
  type Statement,
  textOf,
  Unclear,
} from './syntax.ts';

/** Commands and arguments, with those in the functions that they call. */
export const MAX_PIECES = 1000;
const MAX_DEFINITIONS = 8;
/** PowerShell sets these itself, and they hold no secret. */
const HARMLESS_VARIABLES = new Set(
  '_ psitem true false null pwd home ? lastexitcode psversiontable iswindows islinux ismacos'.split(' '),
);

export interface Walk {
  world: World;
  isWindows: boolean;
  /** The line, or the body of a function. */
  text: string;
  parts: Part[];
  /** The aliases and functions that led here. */
  through: readonly string[];
  /** `expanded` holds the programs whose arguments depend on the files that exist. */
  shared: { piecesLeft: number; expanded: Part[] };
  isAlone: boolean;
}

function addPart(walk: Walk, span: Span, folders: Folders, more: Partial<Part>): Part {
  const part = blankPart(walk.text.slice(...span), { folders: [...folders], ...more });
  if (walk.through.length === 0) part.span = span;
  walk.parts.push(part);
  return part;
}

/** Finds the commands in values. They may run any number of times, or never. */
function walkValues(walk: Walk, values: readonly (string | Expression | undefined)[], before: Folders): Folders {
  let folders = before;
  for (const value of values) {
    if (typeof value !== 'object') continue;
    if (value.kind === 'opaque') addPart(walk, value.span, folders, { opaque: true, doubt: value.doubt });
    if (value.kind === 'variable') {
      if (!HARMLESS_VARIABLES.has(value.name.toLowerCase()))
        addPart(walk, value.span, folders, { opaque: true, doubt: `It is not known what $${value.name} holds` });
    } else if ('body' in value)
      folders = union(folders, walkStatements({ ...walk, isAlone: false }, value.body, folders));
    else folders = walkValues(walk, value.kind === 'text' ? value.pieces : value.items, folders);
  }
  return folders;
}

function definitionOf(name: string, { world, isWindows }: Walk): Definition | undefined {
  const known = world.definitions(name);
  const builtIn = builtInAlias(name, isWindows);
  const fallback: Definition | undefined = builtIn ? { kind: 'alias', text: builtIn } : undefined;
  return known.find(({ kind }) => kind === 'alias') ?? known[0] ?? fallback;
}

function addDefined(walk: Walk, part: Part, { kind, text }: Definition, command: Command, start: Start): Outcome {
  const name = part.words[0]?.toLowerCase() ?? '';
  const inside: Walk = { ...walk, parts: part.inner, through: [...walk.through, name] };
  part.defined = true;
  if (text && !walk.through.includes(name) && walk.through.length < MAX_DEFINITIONS) {
    if (kind === 'alias') {
      const inner = addPart(inside, command.span, start.folders, { text: text + command.tail });
      const outcome = addNamed(inside, inner, text, command, start);
      part.spellings.push(inner.words, ...inner.spellings);
      return outcome;
    }
    const { statements, failure } = parse(text);
    const after = walkStatements({ ...inside, text, isAlone: start.isAlone }, statements, start.folders);
    if (!failure) return { flow: stay(union(start.folders, after)), output: 'unknown' };
  }
  part.doubt = `It is not known what the ${kind} ${name} runs`;
  return { flow: stay(union(start.folders, [undefined])), output: 'unknown' };
}

function addNamed(walk: Walk, part: Part, name: string, command: Command, start: Start): Outcome {
  part.words = wordsOf(name, command, start);
  const definition = definitionOf(name.toLowerCase(), walk);
  if (definition) return addDefined(walk, part, definition, command, start);
  const [, module, plain = name] = /^(\w[\w.]*)\\([\w?%-]+)$/.exec(name) ?? [];
  const proper = (module && builtInAlias(plain.toLowerCase(), walk.isWindows)) ?? plain;
  const signature = signatureOf(proper);
  const outcome = signature ? addCmdlet(part, signature, command, start) : addNative(part, name, command, start);
  if (!signature && !walk.isWindows && command.elements.some(({ value }) => value && isPattern(value)))
    walk.shared.expanded.push(part);
  if (module) {
    // If the module lacks the command, the name is taken for a path.
    part.rule = undefined;
    part.spellings.push([proper, ...part.words.slice(1)]);
  }
  return outcome;
}

function walkStage(walk: Walk, stage: Stage, before: Folders, input: Input): Outcome {
  walk.shared.piecesLeft -= 1 + (stage.kind === 'command' ? stage.elements.length : 0);
  if (walk.shared.piecesLeft < 0) throw new Unclear('It has too many commands or arguments');
  const isSilent = stage.kind === 'value' && stage.targets.length === 0;
  const part = isSilent ? blankPart('') : addPart(walk, stage.span, before, { text: stage.text });
  const values = stage.kind === 'value' ? [stage.value] : [stage.name, ...stage.elements.map(({ value }) => value)];
  const folders = walkValues(walk, [...values, ...stage.targets], before);
  const start: Start = { world: walk.world, isWindows: walk.isWindows, isAlone: walk.isAlone, folders, input };
  addRedirections(part, stage.targets, start);
  if (stage.kind === 'value') {
    part.rule = 'Write-Output';
    return { flow: stay(folders), output: stage.value.kind === 'text' ? 'text' : 'unknown' };
  }
  const name = textOf(stage.name);
  if (name) return addNamed(walk, part, name, stage, start);
  Object.assign(part, { opaque: true, doubt: 'It is not known which command it runs' });
  return { flow: stay(union(folders, [undefined])), output: 'unknown' };
}

function walkPipeline(walk: Walk, stages: readonly Stage[], folders: Folders): Flow {
  const within = { ...walk, isAlone: walk.isAlone && stages.length === 1 };
  let outcome: Outcome = { flow: stay(folders), output: 'nothing' };
  for (const stage of stages) outcome = walkStage(within, stage, either(outcome.flow), outcome.output);
  return outcome.flow;
}

function addAssignment(walk: Walk, span: Span, target: Expression, folders: Folders): void {
  if (isVariable(target, 'null')) return;
  // Other drives than env: hold functions, aliases and files.
  if (target.kind === 'variable' && /^(env:)?\w+$/i.test(target.name))
    addPart(walk, span, folders, { assignments: [target.name], doubt: `It sets $${target.name}` });
  else {
    addPart(walk, span, folders, { opaque: true, doubt: 'It is not known what this assignment changes' });
    if (target.kind !== 'variable') walkValues(walk, [target], folders);
  }
}

function walkStatement(walk: Walk, statement: Statement, before: Folders): Folders {
  if (statement.kind === 'chain') {
    let flow = stay(before);
    for (const { operator, stages } of statement.links) {
      const next = (folders: Folders): Flow => walkPipeline(walk, stages, folders);
      flow = operator ? chain(flow, operator === '&&' ? '&&' : '||', next) : next(before);
    }
    return either(flow);
  }
  if (statement.kind === 'assignment') {
    addAssignment(walk, statement.span, statement.target, before);
    return walkStatement(walk, statement.value, before);
  }
  const { keyword, span, items, variable } = statement;
  if (variable) addAssignment(walk, span, variable, before);
  else if (keyword !== 'if') addPart(walk, span, before, { opaque: true, doubt: `It uses the keyword ${keyword}` });
  if (keyword !== 'if') return walkValues(walk, items, before);
  return items.reduce(
    (folders, item) => union(folders, walkStatements(walk, 'body' in item ? item.body : [], folders)),
    before,
  );
}

/** Adds the parts of statements to `walk.parts`, and gives the folders in which the shell may then be. */
export function walkStatements(walk: Walk, statements: readonly Statement[], folders: Folders): Folders {
  return statements.reduce((before, statement) => walkStatement(walk, statement, before), folders);
}
