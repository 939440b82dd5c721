import { isAbsolute, relative } from 'node:path';
import type { Part } from '../analysis.ts';
import { addUsage, blankPart, programName, textOfWords } from '../part.ts';
import { usageOf } from '../programs/index.ts';
import type { Argument, Usage, Wrapped } from '../usage.ts';
import { findstrUsage } from './findstr.ts';
import { absolute, isDisguised, matches, type Place, variablesAt, WILDCARD } from './paths.ts';
import { type Element, type Expression, textOf, Unclear } from './syntax.ts';

const MAX_WRAPPERS = 8;
/** A share, or the current folder of some drive. */
const ELSEWHERE = /^([\\/]{2}|[a-z]:(?![\\/]))/i;
/** Windows has programs of its own by these names, with other options. */
const NAMESAKES = new Set(['find', 'sort', 'timeout']);
/** On Windows a program splits its own command line. Others than these may expand it, or be batch files. */
const TAKE_ARGUMENTS_AS_THEY_ARE = new Set(['git', 'rg', 'findstr']);

/** On Linux and macOS, PowerShell expands wildcards for programs. It skips hidden files. */
function expandPattern(pattern: string, place: Place): Argument[] {
  const path = absolute(pattern, place);
  const { cwd } = place;
  // An option is a pattern too, but only a file that is named like the option can match it.
  if (pattern.startsWith('-') && cwd !== undefined && !place.world.entries(cwd).some((name) => name.startsWith('-')))
    return [pattern];
  if (path === undefined || cwd === undefined || /[[\]\\]|\.\.|[*?].*\/\.|(^|\/)\.[^/]*[*?]/.test(pattern))
    return [undefined];
  const found = matches(path, place, false).map((match) => (isAbsolute(pattern) ? match : relative(cwd, match)));
  if (found.some((match) => match.startsWith('-'))) return [undefined];
  return found.length > 0 ? found.toSorted() : [pattern];
}

export function isPattern(value: Expression): boolean {
  return (
    value.kind === 'text' &&
    value.bare === true &&
    value.pieces.some((piece) => typeof piece === 'string' && WILDCARD.test(piece))
  );
}

function argumentsFor(value: Expression, program: string, place: Place): Argument[] {
  let text = textOf(value, variablesAt(place));
  // Before 7.3, and by a preference since, PowerShell drops an empty argument and lets a quote split or join others.
  if (!text || /"|^--%$/.test(text) || (text.endsWith('\\') && /\s/.test(text))) return [undefined];
  if (place.isWindows && !TAKE_ARGUMENTS_AS_THEY_ARE.has(program) && /[*?[{'&|<>^%]|^[@~]/.test(text))
    return [undefined];
  if (value.kind === 'text' && !value.bare) return [text];
  if (/^~($|[\\/])/.test(text)) {
    if (place.isWindows) return [undefined];
    text = place.world.home + text.slice(1);
  }
  return !place.isWindows && WILDCARD.test(text) ? expandPattern(text, place) : [text];
}

/** What a program gets for one element of its command. */
export function nativeArguments(name: string, { parameter, value }: Element, place: Place): Argument[] {
  const program = programName(name);
  if (parameter === undefined) return argumentsFor(value, program, place);
  const tail = value && textOf(value);
  // What follows a colon may be expanded into arguments of its own.
  if (value && (!tail || /^~|[*?[\s]/.test(tail))) return [undefined];
  return argumentsFor({ kind: 'text', pieces: [`-${parameter}`, tail ? `:${tail}` : ''] }, program, place);
}

function usageOn(isWindows: boolean, program: string, args: Argument[]): Usage {
  if (!isWindows) return usageOf(program, args);
  const usage = program === 'findstr' ? findstrUsage(args) : usageOf(program, args);
  const paths = (usage.paths ?? []).map(({ access, path }) => {
    // A second name in the same folder is no matter for a listing, and revisions such as HEAD~1 look like one.
    const isUnknown = access === 'list' ? ELSEWHERE.test(path ?? '') : isDisguised(path ?? '', true);
    return { access, path: isUnknown ? undefined : path };
  });
  const folders = [usage.folder, ...(usage.sweeps ?? []).filter((sweep) => sweep.kind === 'folder')];
  const isNamesake = NAMESAKES.has(program);
  if (isNamesake || folders.some((folder) => isDisguised(folder?.path ?? '', true)))
    paths.push({ access: 'read', path: undefined });
  return { ...usage, paths, doubt: isNamesake ? `Windows has a different ${program} of its own` : usage.doubt };
}

function wrappedPart(wrapped: Wrapped, folders: Part['folders'], isWindows: boolean, depth: number): Part {
  if ('script' in wrapped)
    return blankPart(wrapped.script ?? '', { opaque: true, doubt: 'It hands text to another shell', folders });
  const { words, assignments = [] } = wrapped;
  const part = blankPart(textOfWords(words), { words, assignments, folders });
  if (words[0] === undefined) part.doubt = 'It is not known which program it runs';
  else addProgram(part, folders, isWindows, depth + 1);
  return part;
}

/** Adds what the program in `part.words` does. */
export function addProgram(part: Part, folders: Part['folders'], isWindows: boolean, depth = 0): void {
  if (depth > MAX_WRAPPERS) throw new Unclear('It is nested too deeply');
  const [name = '', ...args] = part.words;
  const usage = usageOn(isWindows, programName(name), args);
  addUsage(part, usage, folders);
  for (const wrapped of usage.wrapped ?? []) part.inner.push(wrappedPart(wrapped, part.folders, isWindows, depth));
}
