import type { Approval, Offer, Scope } from '../../preload/contract/permissions.ts';
import { allParts } from '../shell/part.ts';
import type { CommandFact } from './command-facts.ts';
import { type Call, decide } from './decide.ts';
import { type Fact, filesOf } from './facts.ts';
import type { FileFact } from './file-facts.ts';
import { isAllowed, type Rules } from './findings.ts';
import { judgeFile } from './judge-file.ts';
import { languageServerApprovals } from './judge-language-server.ts';
import { toolApprovals } from './judge-tool.ts';
import { urlApprovals } from './judge-url.ts';

/** Whether a call would run unasked once this approval is saved. */
export function wouldAllow(offer: Offer, call: Call, rules: Rules): boolean {
  return decide(call, { ...rules, approvals: [offer, ...rules.approvals] }).decision !== 'ask';
}

const MAX_PREFIXES = 6;

function forFile(fact: FileFact): Approval[] {
  const folders = fact.folders.map((path): Approval => ({ kind: 'folder', access: fact.kind, path }));
  return fact.isFolder ? folders : [{ kind: 'file', access: fact.kind, path: fact.real }, ...folders];
}

function forCommand(fact: CommandFact, rules: Rules, suffices: (approval: Approval) => boolean): Approval[] {
  const proposed = new Map(allParts(fact.parts).flatMap(({ prefix }) => (prefix ? [[prefix.join('\0'), prefix]] : [])));
  let prefixes = proposed.size > MAX_PREFIXES ? [] : [...proposed.values()];
  for (const prefix of prefixes) {
    const others = prefixes.filter((other) => other !== prefix);
    if (suffices({ kind: 'prefix', prefixes: others })) prefixes = others;
  }
  // The model is never handed a secret file for good by way of a command that happened to meet it.
  const file = filesOf(fact).find((each) => !each.secret && !isAllowed(judgeFile(each, rules)));
  return [
    ...(prefixes.length > 0 ? [{ kind: 'prefix', prefixes } as const] : []),
    ...fact.repositories.map(({ repository: path, settings }): Approval => ({ kind: 'repository', path, settings })),
    { kind: 'command', line: fact.commandLine, cwd: fact.cwd },
    ...(file
      ? forFile(file)
          .filter(({ kind }) => kind === 'folder')
          .slice(-1)
      : []),
  ];
}

/** The approvals that a card offers to save: only those that would let this very call run unasked. */
export function offersFor(call: Call, rules: Rules, scopes: readonly Scope[]): Offer[] {
  const works = (offer: Offer): boolean => wouldAllow(offer, call, rules);
  const candidates = (fact: Fact): Approval[] => {
    if (fact.kind === 'run') return forCommand(fact, rules, (approval) => works({ scope: 'chat', approval }));
    if (fact.kind === 'connect') return [{ kind: 'host', host: fact.subject }];
    return 'tool' in fact ? toolApprovals(fact, rules) : filesOf(fact).flatMap(forFile);
  };
  return call.facts
    .flatMap(candidates)
    .concat(languageServerApprovals(call.facts))
    .concat(
      urlApprovals(
        call.facts.filter((fact) => fact.kind === 'fetch'),
        rules,
      ),
    )
    .flatMap((approval) => scopes.map((scope) => ({ scope, approval })))
    .filter(works);
}
