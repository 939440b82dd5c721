import { join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { contentOf } from '../git-folders.ts';
import { contains, foldersAbove, repositoryRoot } from '../paths.ts';
import type { Premises } from '../premises.ts';
import { readRepository } from './git-index.ts';

interface Level {
  /** With a separator at its end. */
  folder: string;
  matcher: Ignore;
}

/** What git would go by in one folder. */
export interface Rules {
  /** The nearest first. */
  levels: Level[];
  isTracked: (path: string) => boolean;
}

const NO_RULES: Rules = { levels: [], isTracked: () => false };
const MAX_MATCHERS = 1000;

/** By their text. A matcher remembers its answers, which saves most of the time of a later scan. */
const matchers = new Map<string, Ignore>();

const newMatcher = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });

function withLevel(rules: Rules, folder: string, text: string): Rules {
  if (!text) return rules;
  if (matchers.size > MAX_MATCHERS) matchers.clear();
  const matcher = matchers.get(text) ?? newMatcher().add(text);
  matchers.set(text, matcher);
  return { ...rules, levels: [{ folder: join(folder, sep), matcher }, ...rules.levels] };
}

const routeFrom = ({ folder }: Level, path: string): string => path.slice(folder.length).replaceAll(sep, '/');

export function isIgnored({ levels }: Rules, path: string, isFolder: boolean): boolean {
  for (const level of levels) {
    const { ignored, unignored } = level.matcher.test(routeFrom(level, path) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules inside a folder that is not ignored, given those around it and the names in it. */
export function rulesIn(folder: string, outer: Rules, names: readonly string[], premises: Premises): Rules {
  let rules: Rules;
  if (names.includes('.git')) {
    const { tracked, exclude } = readRepository(folder, premises);
    rules = withLevel({ levels: [], isTracked: (path) => tracked.has(path) }, folder, exclude);
  } else {
    rules = { ...outer, levels: outer.levels.map((level) => admit(level, folder)) };
  }
  if (!names.includes('.gitignore')) return rules;
  return withLevel(rules, folder, contentOf(join(folder, '.gitignore')).toString());
}

/** A matcher ignores all that is in a folder that it ignores, also where a nearer file has overruled it. */
function admit(level: Level, folder: string): Level {
  const route = routeFrom(level, folder);
  if (!route || !level.matcher.test(`${route}/`).ignored) return level;
  const exception = `!/${route.replace(/[\\*?[\]]/g, '\\$&')}/`;
  return { ...level, matcher: newMatcher().add(level.matcher).add(exception) };
}

/** Of a workspace that is part of a repository. One that the repository ignores stands alone. */
export function rulesAround(root: string, premises: Premises): Rules {
  const top = repositoryRoot(root);
  let rules = NO_RULES;
  for (const folder of foldersAbove(root).toReversed()) {
    if (!top || !contains(top, folder)) continue;
    if (isIgnored(rules, folder, true)) return NO_RULES;
    premises.add(join(folder, '.gitignore'));
    rules = rulesIn(folder, rules, folder === top ? ['.git', '.gitignore'] : ['.gitignore'], premises);
  }
  return isIgnored(rules, root, true) ? NO_RULES : rules;
}
