import { rmdirSync } from 'node:fs';
import { attempt } from '../../processes/process-table.ts';

/**
 * Only what exists can be made read-only, so these exist for as long as a sandbox does. Belay takes settings and
 * instructions from them. Git does not show an empty folder.
 */
export const HELD_FOLDERS = ['.vscode', '.github', '.claude', '.agents'];

/** One that has got content meanwhile stays. */
export function releaseFolders(folders: readonly string[]): void {
  for (const folder of folders) attempt(() => rmdirSync(folder));
}
