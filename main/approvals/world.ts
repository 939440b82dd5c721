import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { attempt } from '../processes/process-table.ts';
import type { ShellState, World } from '../shell/analysis.ts';
import { realPath } from '../workspace/paths.ts';

const MAX_ENTRIES = 50_000;
/** A folder costs as much as this many names. */
const FOLDER_COST = 10;

/** Windows would sign in to the server just to look at a network path. */
const isLocal = (path: string, cwd: string): boolean => !/^[\\/]{2}/.test(path) || sep === '/' || path.startsWith(cwd);

/** The file system as one analysis sees it. */
export function worldOf(state: ShellState, cwd: string): World {
  const listed = new Map<string, string[]>();
  let seen = 0;
  const spend = (cost: number): void => {
    if ((seen += cost) > MAX_ENTRIES) throw new Error('Its patterns reach too many files to judge');
  };
  return {
    ...state,
    cwd,
    home: state.variables.HOME || homedir(),
    entries: (folder) => {
      const names = listed.get(folder) ?? ((isLocal(folder, cwd) && attempt(() => readdirSync(folder))) || []);
      listed.set(folder, names);
      spend(names.length + FOLDER_COST);
      return names;
    },
    canEnter: (folder) => {
      spend(1);
      return isLocal(folder, cwd) && attempt(() => statSync(`${folder}${sep}.`).isDirectory()) === true;
    },
    real: (path) => (isLocal(path, cwd) ? realPath(path) : path),
  };
}
