import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join, sep } from 'node:path';
import type { Omission } from '../../../preload/contract/changes.ts';
import { counted } from '../../../preload/contract/text.ts';
import { isBroadFolder } from '../paths.ts';
import { isIgnored, type Rules, rulesAround, rulesIn } from './ignoring.ts';
import { inMegabytes, type Limits } from './limits.ts';
import { codeOf, isDirect } from './state.ts';

export interface Found {
  path: string;
  stats?: Stats;
  omission?: Omission;
}

interface Options {
  limits: Limits;
  /** Belay's data folder, which may lie in the workspace. */
  without: string;
  /** Whether a path stays covered although a rule ignores it. */
  isHeld: (path: string) => boolean;
}

/** The workspace cannot be checkpointed. The message completes "because". */
export class Refusal extends Error {}

/** Lists a workspace, folders before what they hold. It opens no file, so a refusal comes quickly. */
export function walk(root: string, { limits, without, isHeld }: Options): Found[] {
  if (isBroadFolder(root)) throw new Refusal('the workspace is a home folder or more');
  const all: Found[] = [];
  let bytes = 0;

  const visit = (folder: string, outer: Rules, inIgnored: boolean): boolean => {
    let names: string[];
    try {
      names = readdirSync(folder);
    } catch {
      return false;
    }
    const rules = inIgnored ? outer : rulesIn(folder, outer, names);
    const prefix = join(folder, sep);
    for (const name of names) {
      const path = prefix + name;
      if (path === without) continue;
      const found = look(path);
      if (!found) continue;
      if (all.push(found) > limits.entries)
        throw new Refusal(`the workspace has more than ${counted(limits.entries, 'file')} that git would not ignore`);
      const { stats } = found;
      if (!stats) continue;
      const ignored = inIgnored || isIgnored(rules, path, stats.isDirectory());
      if (name === '.git') found.omission = 'git';
      else if (ignored && !rules.isTracked(path) && !isHeld(path)) found.omission = 'ignored';
      else if (stats.isDirectory()) found.omission = visit(path, rules, ignored) ? undefined : 'unreadable';
      else if (stats.size <= limits.fileBytes) bytes += stats.size;
      if (bytes > limits.workspaceBytes)
        throw new Refusal(
          `the workspace has more than ${inMegabytes(limits.workspaceBytes)} that git would not ignore`,
        );
    }
    return true;
  };

  // A workspace that was deleted is an empty one, and can be brought back.
  if (!existsSync(root)) return all;
  if (!isDirect(root)) throw new Refusal('the workspace has moved, and is reached through a link');
  if (!visit(root, rulesAround(root), false)) throw new Refusal('the workspace cannot be read');
  return all;
}

function look(path: string): Found | undefined {
  try {
    return { path, stats: lstatSync(path) };
  } catch (error) {
    // A name that is not UTF-8 is listed with replacement characters, under which it cannot be found.
    return codeOf(error) === 'ENOENT' && !path.includes('\uFFFD') ? undefined : { path, omission: 'unreadable' };
  }
}
