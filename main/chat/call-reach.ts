import { basename, dirname, join, resolve } from 'node:path';
import type { CommandFact } from '../approvals/command-facts.ts';
import { type Fact, filesOf } from '../approvals/facts.ts';
import { allParts } from '../shell/part.ts';
import { realPath } from '../workspace/paths.ts';
import type { Reach } from '../workspace/undo/attribution.ts';

const MAX_MENTIONS = 3000;

/**
 * Any other kind of effect, also one that is added later, may change any file. A subagent is of the kind `chat`: its
 * calls are tracked one by one.
 */
const CONFINED = new Set<Fact['kind']>(['chat', 'read', 'write', 'terminal', 'sample', 'language-server']);

/** What a call may change. Undefined if it provably changes no file. */
export function reachOf(facts: readonly Fact[]): Reach | undefined {
  const anything = facts.some((fact) => (fact.kind === 'run' ? !onlyReads(fact) : !CONFINED.has(fact.kind)));
  const writes = facts.flatMap(filesOf).flatMap(({ kind, real }) => (kind === 'write' ? [real] : []));
  if (!anything && writes.length === 0) return undefined;
  return { anything, writes, mentions: facts.flatMap((fact) => (fact.kind === 'run' ? mentionsOf(fact) : [])) };
}

function onlyReads({ parts, failure, repositories }: CommandFact): boolean {
  if (failure || repositories.length > 0) return false;
  return allParts(parts).every(
    ({ rule, defined, doubt, opaque, assignments, files }) =>
      (rule || defined) &&
      !doubt &&
      !opaque &&
      assignments.length === 0 &&
      files.every(({ access }) => access !== 'write'),
  );
}

/** The tables do not know what `rm a` or `prettier -w a` does, but `a` is likely to be what it changes. */
function mentionsOf({ parts }: CommandFact): string[] {
  const paths = allParts(parts)
    .filter(({ rule }) => !rule)
    .flatMap(({ words, folders }) =>
      folders.flatMap((folder) => words.slice(1).flatMap((word) => (folder && word ? [resolve(folder, word)] : []))),
    )
    // Windows would sign in to a server just to resolve its name.
    .filter((path) => !path.startsWith('\\\\'));
  return [...new Set(paths)].slice(0, MAX_MENTIONS).flatMap((path) => {
    try {
      return [join(realPath(dirname(path)), basename(path))];
    } catch {
      return [];
    }
  });
}
