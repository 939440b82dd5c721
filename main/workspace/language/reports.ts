import { counted } from '../../../preload/contract/text.ts';
import { displayPath } from '../paths.ts';
import { clipped } from '../source-text.ts';
import type { Problem } from './problems.ts';

const MAX_NAMES = 10;
export const MAX_LINE = 400;

/** The first lines, and how many are left out. */
export function firstOf(lines: readonly string[], limit: number): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `[and ${lines.length - limit} more]`] : [...lines];
}

export function nameFiles(paths: readonly string[], root: string | null): string {
  const names = paths.map((path) => displayPath(path, root));
  return firstOf(names, MAX_NAMES).join(', ');
}

/** A line for each reason why files were passed over. */
export function describeGaps(verb: string, gaps: Iterable<[why: string, paths: string[]]>, root: string): string[] {
  return [...gaps].map(
    ([why, paths]) => `Not ${verb}, ${counted(paths.length, 'file')} (${nameFiles(paths, root)}): ${why}`,
  );
}

const rankOf = ({ loose, severity }: Problem): number => (loose ? 2 : 0) + (severity === 'error' ? 0 : 1);

/** The surest come first, so that a cut list keeps them. */
export function describeProblems(problems: readonly Problem[], root: string, limit: number): string[] {
  const lines = problems
    .toSorted((a, b) => rankOf(a) - rankOf(b) || a.path.localeCompare(b.path) || a.line - b.line)
    .map(
      ({ path, line, column, severity, message }) =>
        `${displayPath(path, root)}:${line}:${column}: ${severity}: ${clipped(message, MAX_LINE)}`,
    );
  const loose = [...new Set(problems.flatMap(({ loose, path }) => (loose ? [path] : [])))].toSorted();
  const note = `Checked with default options, as no project configuration includes them: ${nameFiles(loose, root)}`;
  return [...firstOf([...new Set(lines)], limit), ...(loose.length > 0 ? [note] : [])];
}
