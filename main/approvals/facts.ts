import type { Effect } from '../../preload/contract/permissions.ts';
import { allParts } from '../shell/part.ts';
import type { Secret } from '../workspace/env-files.ts';
import type { CommandFact, Run } from './command-facts.ts';
import { factOfFile, type FileFact, type Places, type UnresolvedFact } from './file-facts.ts';
import type { UrlFact } from './judge-url.ts';
import { secretFinder } from './secrets-in-text.ts';

/** An effect, with everything about it that had to be looked up. */
export type Fact =
  | FileFact
  | UnresolvedFact
  | CommandFact
  | UrlFact
  | Exclude<Effect, { kind: 'read' | 'write' | 'run' | 'fetch' }>;

export function gatherFacts(
  effects: readonly Effect[],
  places: Places,
  examine: (command: Run) => Promise<CommandFact>,
  secrets: () => Promise<Secret[]>,
): Promise<Fact[]> {
  return Promise.all(
    effects.map(async (effect) => {
      if (effect.kind === 'run') return examine(effect);
      if (effect.kind === 'fetch' && effect.step === 'request' && !effect.kept)
        return { ...effect, secret: secretFinder(await secrets())(effect.subject)?.name };
      return 'path' in effect ? factOfFile(effect.kind, effect.path, places) : effect;
    }),
  );
}

/** The files that a fact is about. */
export function filesOf(fact: Fact): FileFact[] {
  const facts =
    fact.kind === 'run' ? allParts(fact.parts).flatMap(({ files }) => files.map((file) => file.fact)) : [fact];
  return facts.filter((each) => 'real' in each);
}
