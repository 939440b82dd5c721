import type { Word, WordPart } from 'unbash';
import type { World } from '../analysis.ts';
import { escape, expandGlob, type GlobOptions, isGlob, syntaxOf, unescape } from '../glob.ts';
import type { Argument } from '../usage.ts';
import { expandBraces } from './braces.ts';

export type Dialect = 'bash' | 'zsh' | 'fish';

export interface WordContext {
  dialect: Dialect;
  world: World;
  cwd: string | undefined;
  /** The variables whose values are known. */
  variables: ReadonlyMap<string, Argument>;
  /** The arguments of the alias or function that is being followed. */
  positional: readonly Argument[] | undefined;
}

export interface Expansion {
  values: Argument[];
  /** Each glob in the word, with what it matches and the folders that the shell reads for it. */
  globs: { pattern: string; matches: string[]; read: string[] }[];
}

/** Stands where quotes were, so that `""` stays an argument and `""~` differs from `~`. No line holds a NUL. */
const QUOTES = '\0';

/** What splitting and globbing leave as it is. */
const PLAIN = /^[^\s*?[\\(]+$/;

function valueOf(name: string, { variables, positional, cwd, world }: WordContext): Argument {
  if (/^[1-9]$/.test(name)) return positional?.includes(undefined) ? undefined : positional?.[Number(name) - 1];
  if (variables.has(name)) return variables.get(name);
  return name === 'PWD' ? cwd : name === 'HOME' ? world.home : undefined;
}

function variableOf(part: WordPart, { world }: WordContext): string | undefined {
  if (part.type === 'SimpleExpansion' || part.type === 'ParameterExpansion')
    return /^\$\{?([\w?]+)\}?$/.exec(part.text)?.[1];
  return /^(\$\(pwd\)|`pwd`)$/.test(part.text) && world.definitions('pwd').length === 0 ? 'PWD' : undefined;
}

function patternOf(part: WordPart, quoted: boolean, context: WordContext): string | undefined {
  switch (part.type) {
    case 'Literal':
      return quoted ? escape(part.value) : unquoted(part.text);
    case 'Glob':
    case 'BraceExpansion':
      return /['"$`(]/.test(part.text) ? undefined : unquoted(part.text);
    case 'SingleQuoted':
      return QUOTES + escape(part.value);
    case 'AnsiCQuoted':
      return /\\[^tn\\']/.test(part.text) ? undefined : QUOTES + escape(part.value);
    case 'DoubleQuoted':
      return joined([QUOTES, ...part.parts.map((inner) => patternOf(inner, true, context))]);
    default: {
      const name = variableOf(part, context);
      const value = name === undefined ? undefined : valueOf(name, context);
      return value !== undefined && (quoted || PLAIN.test(value)) ? QUOTES + escape(value) : undefined;
    }
  }
}

/** Unquoted text is a pattern already, but for its line continuations. */
const unquoted = (text: string): string => text.replace(/\\./gs, (pair) => (pair === '\\\n' ? '' : pair));

const joined = (pieces: (string | undefined)[]): string | undefined =>
  pieces.includes(undefined) ? undefined : pieces.join('');

function wordPattern(word: Word, context: WordContext): string | undefined {
  return word.parts ? joined(word.parts.map((part) => patternOf(part, false, context))) : unquoted(word.text);
}

function withHome(pattern: string, { world }: WordContext): string | undefined {
  const syntax = syntaxOf(pattern);
  // Whether these are expanded depends on the shell and its options.
  if (/^~[^/]|=(.*:)?~/s.test(syntax) || /(^|[=:])'+~/.test(syntax.replaceAll(QUOTES, "'"))) return undefined;
  return (syntax.startsWith('~') ? escape(world.home) + pattern.slice(1) : pattern).replaceAll(QUOTES, '');
}

function globOptions({ dialect, world: { options, variables } }: WordContext): GlobOptions {
  const recursive = dialect !== 'bash' || options.has('globstar');
  return {
    dot: options.has('dotglob') || options.has('globdots') || Boolean(variables.GLOBIGNORE),
    ignoreCase: options.has('nocaseglob'),
    recursive,
    recursiveAtEnd: dialect === 'zsh' ? options.has('globstarshort') : recursive,
  };
}

/** Shells differ on where a substitution ends if it holds a parenthesis, a comment or a here-document. */
const SIMPLE_SUBSTITUTION = /^\$\((?!.*<<)[^()#`\n]*\)$/;

/** Whether a word is one argument of known text and the output of commands, which are judged in their own right. */
export function isQuotedOutput(word: Word, context: WordContext): boolean {
  const [only, second] = word.parts ?? [];
  const isAccountedFor = (part: WordPart): boolean =>
    part.type === 'CommandExpansion'
      ? SIMPLE_SUBSTITUTION.test(part.text)
      : patternOf(part, true, context) !== undefined;
  return only?.type === 'DoubleQuoted' && !second && only.parts.every(isAccountedFor);
}

/** The one value of a word where the shell neither splits nor globs, as in `[[ ]]`. */
export function plainValue(word: Word, context: WordContext): Argument {
  const pattern = wordPattern(word, context);
  const expanded = pattern === undefined ? undefined : withHome(pattern, context);
  return expanded && unescape(expanded);
}

/** The arguments that a word becomes: braces, variables, the home folder, globs and quotes, in the shell's order. */
export function expandWord(word: Word, context: WordContext): Expansion {
  const { positional, cwd, world } = context;
  if (positional && /^"?\$(@|\{@\})"?$/.test(word.text)) {
    return {
      values: positional.map((value) => (word.text.startsWith('"') || PLAIN.test(value ?? '') ? value : undefined)),
      globs: [],
    };
  }
  const whole = wordPattern(word, context);
  const globs: Expansion['globs'] = [];
  const values = ((whole === undefined ? undefined : expandBraces(whole)) ?? [undefined]).flatMap(
    (choice): Argument[] => {
      if (choice === '') return context.dialect === 'bash' ? [] : [undefined];
      const pattern = choice && withHome(choice, context);
      if (pattern === undefined || !isGlob(pattern)) return [pattern && unescape(pattern)];
      if (cwd === undefined || world.options.has('noglob')) return [undefined];
      const { matches, read } = expandGlob(pattern, cwd, globOptions(context), world);
      globs.push({ pattern, matches, read });
      // Matching is generous, so a shell that drops a pattern without a match may drop this one.
      if (world.options.has('nullglob') || world.options.has('cshnullglob'))
        return matches.length > 0 && !pattern.includes('[') ? matches : [undefined];
      return matches.length > 0 ? matches : [unescape(pattern)];
    },
  );
  return { values, globs };
}
