import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import picomatch from 'picomatch';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { SettingsProblem } from '../../../preload/contract/settings.ts';
import { withinTimeLimit } from '../bounded-regex.ts';
import { MAX_DEPTH, MAX_FOLDERS } from './limits.ts';
import type { Permit } from './load.ts';
import type { Place } from './places.ts';
import { problemAt, type Source } from './types.ts';

const SKIPPED = new Set(['.git', 'node_modules']);

function narrow(routes: string[], { glob, depth }: Place): string[] {
  if (!glob) return routes;
  const below = Array.from({ length: depth + 2 }, (_, levels) => glob + '/*'.repeat(levels));
  return withinTimeLimit(() => {
    const matches = picomatch(below, { dot: true });
    return routes.filter((route) => matches(route));
  });
}

/** The files of a place, outermost first and then by name. `note` hears of each path whose change could alter them. */
export async function findFiles(
  place: Place,
  permit: Permit,
  note: (path: string) => void,
): Promise<{ sources: Source[]; problems: SettingsProblem[] }> {
  const { kind, path, inWorkspace, names, glob } = place;
  note(path);
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory() || kind === 'alwaysOn')
    return { sources: stats && names.test(basename(path)) ? [{ kind, path, inWorkspace }] : [], problems: [] };

  const depth = place.depth + (glob?.includes('**') ? MAX_DEPTH : (glob?.split('/').length ?? 0));
  const problems: SettingsProblem[] = [];
  const routes: string[] = [];
  const seen = new Set<string>();
  const folders: string[][] = [[]];
  for (const steps of folders) {
    const folder = join(path, ...steps);
    if (seen.size === MAX_FOLDERS) {
      problems.push(problemAt(path, 1, `Only the first ${MAX_FOLDERS} folders in it are searched`));
      break;
    }
    try {
      note(folder);
      const real = await realpath(folder);
      if (seen.has(real)) continue;
      seen.add(real);
      if (inWorkspace && !permit(real)) throw new Error('it leads outside the workspace or to secrets');
      const entries = await readdir(folder, { withFileTypes: true });
      for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
        const route = [...steps, entry.name];
        // Such as the ._ files that macOS leaves on other file systems, and editors' locks.
        if (SKIPPED.has(entry.name) || /^\.[_#]/.test(entry.name)) continue;
        if (!entry.isDirectory() && names.test(entry.name)) routes.push(route.join('/'));
        else if (steps.length < depth) {
          const inner = join(folder, entry.name);
          if (entry.isSymbolicLink()) note(inner);
          const target = entry.isSymbolicLink() ? await stat(inner).catch(() => undefined) : entry;
          if (target?.isDirectory()) folders.push(route);
        }
      }
    } catch (error) {
      problems.push(problemAt(folder, 1, `It is not searched: ${messageOf(error)}`));
    }
  }
  let matching: string[] = [];
  try {
    matching = narrow(routes, place);
  } catch (error) {
    problems.push(problemAt(path, 1, `The pattern ${glob} cannot be used: ${messageOf(error)}`));
  }
  return { sources: matching.map((route) => ({ kind, path: join(path, route), inWorkspace })), problems };
}
