import type { Argument, Usage } from '../usage.ts';
import { basics } from './basics.ts';
import { files } from './files.ts';
import { finders } from './find.ts';
import { git } from './git.ts';
import { UNKNOWN_ARGUMENT } from './options.ts';
import { lookUp, type Programs } from './program.ts';
import { scripted } from './scripted.ts';
import { search } from './search.ts';
import { wrappers } from './wrappers.ts';

export { packageScript } from './package-script.ts';
export { proposePrefix } from './prefix.ts';

export const programs: Programs = { ...basics, ...files, ...search, ...finders, ...scripted, ...wrappers, git };

export const defaultRuleNames: string[] = Object.entries(programs)
  .flatMap(([name, { rules }]) => rules ?? [name])
  .toSorted();

/** What the program of this name does with these arguments. Nothing is known of one that has no table. */
export function usageOf(name: string, args: readonly Argument[]): Usage {
  const known = lookUp(programs, name);
  const usage = known?.usage([...args]);
  const rule = known && (known.rules ?? [name]).includes(name) ? name : undefined;
  return { rule, ...usage, ...(args.includes(undefined) ? { doubt: UNKNOWN_ARGUMENT } : {}) };
}
