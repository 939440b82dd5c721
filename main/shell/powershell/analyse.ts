import { isAbsolute } from 'node:path';
import type { Analysis, Part, World } from '../analysis.ts';
import { allParts, blankPart } from '../part.ts';
import { parse } from './parse.ts';
import { Unclear } from './syntax.ts';
import { MAX_PIECES, walkStatements } from './walk.ts';

/** A file that the line writes may be named like an option, and be matched by a wildcard that a program gets. */
function doubtLateMatches(parts: readonly Part[], expanded: readonly Part[]): void {
  const writes = allParts(parts).some(({ files }) => files.some(({ access }) => access === 'write'));
  if (writes) for (const part of expanded) part.doubt ??= 'A wildcard may match a file that this line writes';
}

export async function analysePowerShell(
  line: string,
  world: World,
  platform: NodeJS.Platform = process.platform,
): Promise<Analysis> {
  const { statements, failure } = parse(line);
  const parts: Part[] = [];
  const shared = { piecesLeft: MAX_PIECES, expanded: [] };
  // The shell may be in another provider, such as Env:.
  const folders = [isAbsolute(world.cwd) ? world.cwd : undefined];
  try {
    const isWindows = platform === 'win32';
    walkStatements({ world, isWindows, text: line, parts, through: [], shared, isAlone: true }, statements, folders);
  } catch (error) {
    if (error instanceof Unclear) return { parts, failure: error.message };
    throw error;
  }
  doubtLateMatches(parts, shared.expanded);
  if (failure) return { parts, failure };
  // A line that is only a value, such as $PWD, prints it.
  if (parts.length === 0 && statements.length > 0)
    parts.push(blankPart(line.trim(), { span: [0, line.length], rule: 'Write-Output', folders }));
  return { parts };
}
