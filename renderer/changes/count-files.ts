import type { ChangedTurn } from '../../preload/contract/changes.ts';

/** A listed file that several turns have changed counts once. */
export function countFiles(turns: readonly ChangedTurn[]): number {
  const listed = new Set(turns.flatMap(({ files }) => files.map(({ path }) => path)));
  return turns.reduce((sum, { unlisted }) => sum + unlisted, listed.size);
}
