import type { Command } from 'unbash';
import type { Part, World } from '../analysis.ts';
import { type Flow, stay } from '../flow.ts';
import { addUsage, blankPart, locate, programName, textOfWords } from '../part.ts';
import { TAKES_ANY_TEXT } from '../programs/basics.ts';
import { usageOf } from '../programs/index.ts';
import { lookUp } from '../programs/program.ts';
import type { Argument, Usage } from '../usage.ts';
import { changeFolder } from './change-folder.ts';
import { addRedirection, UNKNOWN_VALUE } from './redirections.ts';
import type { Scope, Walker } from './walker.ts';
import { type Expansion, expandWord, isQuotedOutput } from './words.ts';

const DECLARING = ['export', 'declare', 'typeset', 'local', 'readonly'];
const STAND_IN = '\0';
/** It is no number, option or operator. */
const ANY_TEXT = '…';
const FOLDER_CHANGERS = ['cd', 'pushd', 'popd'];
/** Builtins that can give a loop's variable another value. */
const SETTING = [
  ...DECLARING,
  'read',
  'mapfile',
  'readarray',
  'getopts',
  'unset',
  'let',
  'printf',
  'eval',
  'source',
  '.',
  'set',
  'shift',
];

/** A process substitution is a stream, whose commands are judged in their own right. */
const STREAMS = { '<': '/dev/stdin', '>': '/dev/stdout' };

/** Judges one simple command in one folder, and tells where the shell may be afterwards. */
export function simpleCommand(walker: Walker, command: Command, scope: Scope, cwd: string | undefined): Flow {
  const { name, prefix, args, redirects } = command;
  const written = [...prefix.filter((node) => node.type === 'Assignment'), ...(name ? [name] : []), ...args];
  const part = walker.add(scope, command, written.map(({ text }) => text).join(' '));
  const context = walker.context(scope, cwd);
  // The last exit code is a number, and which one does not matter to `echo`.
  const forWords =
    name?.text === 'echo' ? { ...context, variables: new Map([...context.variables, ['?', '0']]) } : context;
  const expansions: Expansion[] = [];
  let outputs = 0;
  for (const node of written) {
    const [only, second] = node.type === 'Word' ? (node.parts ?? []) : [];
    if (node.type === 'Assignment') part.assignments.push(node.name);
    if (node.type === 'Assignment' && prefix.includes(node)) continue;
    if (node.type === 'Assignment') expansions.push({ values: [undefined], globs: [] });
    else if (only?.type === 'ProcessSubstitution' && !second)
      expansions.push({ values: [STREAMS[only.operator]], globs: [] });
    else {
      const expansion = expandWord(node, forWords);
      expansions.push(expansion);
      if (expansion.values.includes(undefined) && isQuotedOutput(node, forWords)) outputs++;
    }
  }
  part.words = expansions.flatMap(({ values }) => values);
  for (const redirection of redirects) addRedirection(part, redirection, context);
  const globs = expansions.flatMap((expansion) => expansion.globs);
  walker.noteGlobs(part, globs);
  if (part.assignments.length > 0 || SETTING.includes(part.words[0] ?? '')) scope.variables.clear();
  if (!name) {
    if (part.assignments.length === 0) part.defined = true;
    return stay([cwd]);
  }

  const { words } = part;
  if (outputs > 0 && takesAsText(words, outputs, walker.world)) part.words = words.map((word) => word ?? ANY_TEXT);
  const flow = invoke(walker, part, scope, cwd, {
    aliases: scope.aliases && name.text === part.words[0],
    functions: true,
    builtins: true,
  });
  // To a `false` rule, an unknown word may still be anything.
  part.words = words;
  if (part.words[0] !== 'echo' && !globs.every(({ matches }) => servesAsPaths(matches, part, cwd))) {
    part.doubt ??= 'A pattern matches files where something else than a path belongs';
  }
  // A redirection can fail, and the command then does not run.
  return redirects.length > 0 ? { ...flow, failed: [...flow.failed, cwd] } : flow;
}

/** Whether the only unknown words are these `outputs`, and it does not matter what they hold. */
function takesAsText([name = '', ...args]: readonly Argument[], outputs: number, world: World): boolean {
  const isBuiltIn = world.definitions(name).length === 0;
  const unknown = args.filter((argument) => argument === undefined).length;
  return isBuiltIn && unknown === outputs && lookUp(TAKES_ANY_TEXT, name)?.(args) === true;
}

/** The order of matches depends on the locale, so it must not matter which of them comes first. */
function servesAsPaths(matches: readonly string[], part: Part, cwd: string | undefined): boolean {
  if (matches.length === 0) return true;
  const roles = new Map<string | undefined, Set<string>>();
  const note = (path: string | undefined, role: string): unknown =>
    roles.set(path, (roles.get(path) ?? new Set()).add(role));
  const collect = ({ files, sweeps, inner }: Part): void => {
    for (const { path, access, redirected } of files) if (!redirected) note(path, access);
    for (const sweep of sweeps) if (sweep.kind === 'folder') note(locate(sweep.path, sweep.cwd), 'sweep');
    inner.forEach(collect);
  };
  collect(part);
  const kinds = new Set(matches.map((match) => [...(roles.get(locate(match, cwd)) ?? [])].toSorted().join()));
  return kinds.size === 1 && !kinds.has('');
}

/** What a name may stand for at this place. */
interface Lookup {
  aliases: boolean;
  functions: boolean;
  builtins: boolean;
}

function invoke(walker: Walker, part: Part, scope: Scope, cwd: string | undefined, lookup: Lookup): Flow {
  const [name, ...args] = part.words;
  part.folders = [cwd];
  if (part.words.includes(undefined))
    part.doubt ??= name === undefined ? 'Which program it runs cannot be known beforehand' : UNKNOWN_VALUE;
  if (name === undefined) return stay([cwd]);
  if (DECLARING.includes(name))
    part.assignments.push(...args.flatMap((argument) => /^(\w+)\+?=/.exec(argument ?? '')?.[1] ?? []));

  const definition = walker.world
    .definitions(name)
    .find(({ kind }) => (kind === 'alias' ? lookup.aliases && !scope.expanding.includes(name) : lookup.functions));
  if (definition) {
    part.defined = true;
    return walker.follow(part, definition, scope, cwd);
  }
  if (lookup.builtins && FOLDER_CHANGERS.includes(name))
    return changeFolder(part, cwd, walker.world, walker.undisturbed && walker.patterns.length === 0);

  const usage = usageOf(programName(name), args);
  addUsage(part, args.includes(undefined) ? withLikelyWrites(usage, name, args) : usage, [cwd]);
  if (!part.rule || part.doubt) walker.undisturbed = false;
  return runWrapped(walker, part, usage, scope) ?? stay([cwd]);
}

/** Any unknown argument might be an output option. It counts as a write only where it stands in a written path's place. */
function withLikelyWrites(usage: Usage, name: string, args: readonly Argument[]): Usage {
  const { paths = [] } = usageOf(
    programName(name),
    args.map((argument) => argument ?? STAND_IN),
  );
  const writesUnknown = paths.some(({ access, path }) => access === 'write' && (path?.includes(STAND_IN) ?? true));
  return {
    ...usage,
    paths: usage.paths?.filter(({ access, path }) => writesUnknown || access !== 'write' || path !== undefined),
  };
}

function runWrapped(walker: Walker, part: Part, { wrapped = [] }: Usage, scope: Scope): Flow | undefined {
  const [cwd] = part.folders;
  let flow: Flow | undefined;
  for (const command of wrapped) {
    if ('script' in command) {
      walker.script(part, command.script, scope, cwd);
      continue;
    }
    const words: Argument[] = command.words;
    const inner = blankPart(textOfWords(words), {
      words,
      assignments: [...(command.assignments ?? [])],
    });
    part.inner.push(inner);
    const inShell = command.inShell ?? false;
    // zsh's and fish's words that precede a command leave functions in force.
    const functions = inShell && !['command', 'builtin'].includes(part.words[0] ?? '');
    const after = walker.nested(() =>
      invoke(walker, inner, scope, cwd, { aliases: functions, functions, builtins: inShell }),
    );
    // Not every shell lets `command` reach a builtin, and `not` turns the outcome round.
    if (inShell) flow = stay([...new Set([cwd, ...after.ok, ...after.failed])]);
  }
  return flow;
}
