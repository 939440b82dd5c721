import type { Part, World } from '../analysis.ts';
import { type Flow, type Folders, stay, union } from '../flow.ts';
import { addUsage, isStream, programName } from '../part.ts';
import type { Argument } from '../usage.ts';
import { possibleAlias } from './aliases.ts';
import { bind, type Signature } from './binding.ts';
import { cmdletUsage, destination, type Input, outputOf, single, targetsIn } from './cmdlet-usage.ts';
import { addProgram, nativeArguments } from './native.ts';
import { type Place, variablesAt, WILDCARD } from './paths.ts';
import { type Command, type Expression, itemsOf, textOf } from './syntax.ts';

/** What a command starts with. */
export interface Start {
  world: World;
  isWindows: boolean;
  folders: Folders;
  input: Input;
  /** It runs at most once and with nothing beside it, so a change of folder can be followed. */
  isAlone: boolean;
}

export interface Outcome {
  flow: Flow;
  output: Input;
}

/** These can change the folder, if a rule of the user's lets them run. */
const MAY_MOVE = /\.ps[dm]?1$|^(pop-location|invoke-(expression|command|history)|import-module|cd[.\\~].*|[a-z]:)$/i;

function placesOf({ world, isWindows, folders }: Start): Place[] {
  return folders.map((cwd) => ({ world, isWindows, cwd }));
}

/** The arguments of a cmdlet, alias or function, for rules to see. */
export function wordsOf(name: string, { elements }: Command, start: Start): Argument[] {
  const cwd = start.folders.length === 1 ? start.folders[0] : undefined;
  const variables = variablesAt({ ...start, cwd });
  const args = elements.flatMap(({ parameter, value }) => [
    ...(parameter === undefined ? [] : [`-${parameter}`]),
    ...(value ? itemsOf(value).map((item) => textOf(item, variables)) : []),
  ]);
  return [name, ...args];
}

export function addRedirections(part: Part, targets: readonly Expression[], start: Start): void {
  for (const target of targets) {
    if (target.kind === 'variable' && target.name.toLowerCase() === 'null') continue;
    for (const place of placesOf(start)) {
      const [only, ...more] = targetsIn([target], false, place);
      const path = only && more.length === 0 ? single(only) : undefined;
      if (!isStream('write', path)) part.files.push({ access: 'write', path, redirected: true });
    }
  }
}

export function addCmdlet(part: Part, signature: Signature, command: Command, start: Start): Outcome {
  const binding = bind(signature, command.elements);
  const places = placesOf(start);
  for (const place of places) {
    const usage = cmdletUsage(signature, binding, start.input, place);
    addUsage(part, usage, [place.cwd]);
  }
  part.rule = signature.name;
  part.spellings = [[signature.name, ...part.words.slice(1)]];
  part.folders = [...start.folders];
  const output = outputOf(signature, binding, start.input);
  if (!signature.moves) return { flow: stay(start.folders), output };
  if (!start.isAlone) {
    Object.assign(part, { opaque: true, doubt: 'It changes the folder where that cannot be followed' });
    return { flow: stay(union(start.folders, [undefined])), output };
  }
  // Any further argument or redirection may make it fail, and some hide the failure from && too.
  const isPlain =
    [...binding.bound.values()].flat().length === 1 && command.elements.length <= 2 && binding.bound.size === 1;
  const after = places.flatMap((place) => {
    const target = destination(binding, place);
    const isSure = isPlain && command.targets.length === 0 && target !== undefined && !WILDCARD.test(place.cwd ?? '');
    return isSure && start.world.canEnter(target) ? [target] : [target, place.cwd];
  });
  return { flow: stay(union(after)), output };
}

export function addNative(part: Part, name: string, command: Command, start: Start): Outcome {
  const folders: Folders[] = [];
  const seen = new Set<string>();
  for (const place of placesOf(start)) {
    // PowerShell's order of matches depends on the language, and to a program the first or last may be special.
    for (const isReversed of [true, false]) {
      const args = command.elements.flatMap((element) => {
        const expanded = nativeArguments(name, element, place);
        return isReversed ? expanded.toReversed() : expanded;
      });
      const key = JSON.stringify([place.cwd, args]);
      if (seen.has(key)) continue;
      seen.add(key);
      part.words = [start.isWindows ? name.toLowerCase() : name, ...args];
      const { rule } = part;
      addProgram(part, [place.cwd], start.isWindows);
      if (folders.length > 0 && rule !== part.rule) part.doubt ??= 'What it does depends on the files that it finds';
      folders.push(part.folders);
    }
  }
  part.folders = [...union(...folders)];
  const cmdlet = possibleAlias(name.toLowerCase(), start.isWindows);
  if (cmdlet) {
    part.spellings.push([cmdlet, ...part.words.slice(1)]);
    part.doubt ??= `${name} is ${cmdlet} in some versions of PowerShell`;
  }
  const mayMove = MAY_MOVE.test(name) || MAY_MOVE.test(programName(name));
  // Without a table it may be a script or a cmdlet, and those send objects.
  return { flow: stay(union(start.folders, mayMove ? [undefined] : [])), output: part.rule ? 'text' : 'unknown' };
}
