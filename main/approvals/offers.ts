import type { Approval, Offer, Scope } from '../../preload/contract/permissions.ts';
import { type Call, decide, type Rules } from './decide.ts';
import type { Fact } from './facts.ts';

function candidates(fact: Fact): Approval[] {
  if (fact.kind === 'run') return [{ kind: 'command', line: fact.commandLine, cwd: fact.cwd }];
  if (!('real' in fact)) return [];
  const folders = fact.folders.map((path): Approval => ({ kind: 'folder', access: fact.kind, path }));
  return fact.isFolder ? folders : [{ kind: 'file', access: fact.kind, path: fact.real }, ...folders];
}

/** The approvals that a card offers to save: only those that would let this very call run unasked. */
export function offersFor(call: Call, rules: Rules, scopes: readonly Scope[]): Offer[] {
  return call.facts
    .flatMap(candidates)
    .flatMap((approval) => scopes.map((scope) => ({ scope, approval })))
    .filter((offer) => decide(call, { ...rules, approvals: [offer, ...rules.approvals] }).decision === 'allow');
}
