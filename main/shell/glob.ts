import type { World } from './analysis.ts';
import { locate } from './part.ts';

/** A pattern is text in which a backslash makes the next character literal. */
export const escape = (text: string): string => text.replace(/[^\w/]/gu, '\\$&');
export const unescape = (pattern: string): string => pattern.replace(/\\(.)/gsu, '$1');

/** The pattern with each literal character blanked out, at the same length, to look for syntax in. */
export const syntaxOf = (pattern: string): string => pattern.replace(/\\./gs, '__');

/** From the first opening bracket to the last closing one. */
const BRACKETS = /^([^[]*)\[.+\]/s;

export const isGlob = (pattern: string): boolean => /[*?]/.test(syntaxOf(pattern)) || BRACKETS.test(syntaxOf(pattern));

export interface GlobOptions {
  dot: boolean;
  ignoreCase: boolean;
  /** `**` before a slash crosses folders. */
  recursive: boolean;
  /** So does a final one. */
  recursiveAtEnd: boolean;
}

const WILDCARDS = { '*': Symbol('any text'), '?': Symbol('any character') };

/** Compares by hand, since a regular expression with many stars can take forever. */
function fits(pattern: readonly (string | symbol)[], name: readonly string[]): boolean {
  let [at, index, star, resume] = [0, 0, -1, 0];
  while (index < name.length) {
    if (pattern[at] === WILDCARDS['*']) [star, resume] = [at++, index];
    else if (pattern[at] === WILDCARDS['?'] || pattern[at] === name[index]) [at, index] = [at + 1, index + 1];
    else if (star < 0) return false;
    else [at, index] = [star + 1, ++resume];
  }
  return pattern.slice(at).every((token) => token === WILDCARDS['*']);
}

/**
 * What a bracket takes depends on the locale, so it is read generously, as any character or any text. The test may
 * thus pass more names than the shell's, but never fewer.
 */
export function nameTest(
  segment: string,
  { dot, ignoreCase }: Pick<GlobOptions, 'dot' | 'ignoreCase'>,
): (name: string) => boolean {
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text).normalize();
  const bracket = BRACKETS.exec(syntaxOf(segment));
  const [start, end] = [bracket?.[1]?.length ?? 0, bracket?.[0].length ?? 0];
  const simple = /^\[[!^]?[\w.-]+\]$/.test(segment.slice(start, end));
  const widened = bracket ? segment.slice(0, start) + (simple ? '?' : '*') + segment.slice(end) : segment;
  const tokens = (fold(widened).match(/\\?./gsu) ?? []).map((token) =>
    token === '*' || token === '?' ? WILDCARDS[token] : unescape(token),
  );
  const loose = tokens.map((token) => (token === WILDCARDS['?'] ? WILDCARDS['*'] : token));
  const literal = unescape(segment);
  return (name) =>
    name === literal ||
    ((dot || !name.startsWith('.') || literal.startsWith('.')) &&
      // In the C locale, one character of a name is several for `?`.
      (fits(tokens, Array.from(fold(name))) || (/[^ -~]/.test(name) && fits(loose, Array.from(fold(name))))));
}

/** The paths that a pattern matches, written as the shell would, and the folders that were read to find them. */
export function expandGlob(
  pattern: string,
  cwd: string,
  options: GlobOptions,
  world: World,
): { matches: string[]; read: string[] } {
  const read = new Set<string>();
  const entries = (prefix: string): string[] => {
    const folder = locate(prefix || '.', cwd) ?? cwd;
    read.add(folder);
    return world.entries(folder);
  };
  const below = (prefix: string): string[] => [
    prefix,
    ...entries(prefix)
      .filter((name) => (options.dot || !name.startsWith('.')) && world.canEnter(locate(prefix + name, cwd) ?? cwd))
      .flatMap((name) => below(`${prefix}${name}/`)),
  ];

  const segments = pattern.replace(/\\(.)/gs, (pair, character) => (character === '/' ? '/' : pair)).split('/');
  if (options.recursiveAtEnd && segments.at(-1) === '**') segments.push('*');
  let [prefixes, globbed] = [[''], false];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? '/' : '';
    const literal = unescape(segment);
    if (options.recursive && segment === '**' && slash) {
      prefixes = prefixes.flatMap(below);
    } else if (isGlob(segment)) {
      const test = nameTest(segment, options);
      // Before version 5.2, bash matches these two as well.
      const dots = literal.startsWith('.') ? ['.', '..'] : [];
      prefixes = prefixes.flatMap((prefix) =>
        [...dots, ...entries(prefix)].filter(test).map((name) => prefix + name + slash),
      );
    } else {
      const mustExist = globbed && !/^\.{0,2}$/.test(literal);
      const sameName = (name: string): boolean => name.toLowerCase() === literal.toLowerCase();
      prefixes = prefixes
        .filter((prefix) => !mustExist || entries(prefix).some(sameName))
        .map((prefix) => prefix + literal + slash);
    }
    globbed ||= isGlob(segment);
    if (globbed && slash) prefixes = prefixes.filter((prefix) => world.canEnter(locate(prefix || '.', cwd) ?? cwd));
  }
  return { matches: prefixes.filter(Boolean).toSorted(), read: [...read] };
}
