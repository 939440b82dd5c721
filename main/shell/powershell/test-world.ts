import { readdirSync, realpathSync, statSync } from 'node:fs';
import type { World } from '../analysis.ts';

/** For tests: a shell in a real folder, with no aliases or functions of the user's. */
export function worldAt(cwd: string, home: string): World {
  const canEnter = (folder: string): boolean => {
    try {
      return statSync(folder).isDirectory();
    } catch {
      return false;
    }
  };
  const entries = (folder: string): string[] => (canEnter(folder) ? readdirSync(folder) : []);
  return { cwd, home, canEnter, entries, real: realpathSync, definitions: () => [], options: new Set(), variables: {} };
}
