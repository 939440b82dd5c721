import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  type Approval,
  type Effect,
  type Level,
  type Offer,
  type Scope,
  scope as scopes,
  type UrlApproval,
  type Verdict,
} from '../../preload/contract/permissions.ts';
import type { Settings } from '../settings/resolve.ts';
import type { Store } from '../settings/store.ts';
import type { Secret } from '../workspace/env-files.ts';
import { type CommandFact, factOfCommand, type Run, type ShellSource } from './command-facts.ts';
import { allowAll, decide } from './decide.ts';
import { type Fact, gatherFacts } from './facts.ts';
import type { FileFact, Places } from './file-facts.ts';
import { isAllowed, type Rules } from './findings.ts';
import { judgeFile } from './judge-file.ts';
import { supersedes } from './judge-tool.ts';
import { offersFor } from './offers.ts';
import { type Containment, placeCommand } from './placement.ts';

export interface Judgement {
  verdict: Verdict;
  facts: Fact[];
  /** Changes when the effects, or what they resolve to, change. */
  fingerprint: () => string;
  offers: () => Offer[];
  /** The real paths that the user has approved reading one by one: for good, and in this call if they `confirmed` it. */
  readable: (confirmed: boolean) => string[];
  /** Saves an offer and returns it, unless it is not one of this judgement's. */
  save: (offer: Offer) => Promise<Offer | undefined>;
}

export type Gate = (
  toolNames: readonly string[],
  effects: readonly Effect[],
  signal: AbortSignal,
) => Promise<Judgement>;

export interface GateOptions {
  chatId: string;
  places: Places;
  store: Pick<Store, 'get' | 'set'>;
  settings: () => Settings;
  level: () => Level;
  shell: (signal: AbortSignal) => ShellSource;
  /** Gives nothing unless the workspace is at the Sandbox level. */
  sandbox?: (signal: AbortSignal) => Containment | undefined;
  secrets: () => Promise<Secret[]>;
  /** Keeps an approval of URLs for always, which is a setting and not in the store. */
  saveUrls: (approval: UrlApproval) => Promise<void>;
}

/** The chat and the workspace in which a decision is made. Null is none. */
type Owners = Record<Scope, string | null>;

export function approvalsIn(store: Pick<Store, 'get'>, owners: Owners): Offer[] {
  return store.get('approvals').filter(({ scope, owner }) => owners[scope] === owner);
}

/** So that each can be revoked alone. */
function oneByOne(approval: Approval): Approval[] {
  if (approval.kind === 'prefix') return approval.prefixes.map((prefix) => ({ ...approval, prefixes: [prefix] }));
  if (approval.kind === 'urls') return approval.patterns.map((pattern) => ({ ...approval, patterns: [pattern] }));
  return [approval];
}

export function saveApproval(store: GateOptions['store'], { scope, approval }: Offer, owner: string): Promise<void> {
  const kept = store
    .get('approvals')
    .filter((old) => old.scope !== scope || old.owner !== owner || !supersedes(approval, old.approval));
  return store.set('approvals', [...kept, ...oneByOne(approval).map((one) => ({ scope, approval: one, owner }))]);
}

/** The gate of one chat: it gathers the facts, and the rules as they are now, for `decide`. */
export function createGate(options: GateOptions): Gate {
  const { chatId, places, store, settings, level, shell, secrets, saveUrls } = options;
  const owners: Owners = { chat: chatId, workspace: places.root, always: '' };
  const rulesNow = (): Rules => ({
    settings: settings(),
    level: level(),
    approvals: approvalsIn(store, owners),
    trustedDomains: store.get('trustedDomains'),
  });
  const gate: Gate = async (toolNames, effects, signal) => {
    const rules = rulesNow();
    const sandbox = options.sandbox?.(signal);
    const examine = (command: Run): Promise<CommandFact> => {
      // Without a shell, a command is looked at only for what asks at every level.
      if (allowAll(rules)) return factOfCommand(command, places, undefined);
      if (!sandbox) return factOfCommand(command, places, shell(signal));
      const isProtected = (file: FileFact): boolean => !isAllowed(judgeFile(file, { ...rules, approvals: [] }));
      return placeCommand(command, { places, outside: shell(signal), sandbox, isProtected });
    };
    const call = { toolNames, facts: await gatherFacts(effects, places, examine, secrets) };
    // Gathering can take seconds, in which the user may have tightened something.
    if (rules.level !== level() || !sandbox !== !options.sandbox?.(signal)) return gate(toolNames, effects, signal);
    const { approvals } = rules;
    const verdict = decide(call, rules);
    const offers = (): Offer[] =>
      verdict.decision !== 'ask'
        ? []
        : offersFor(
            call,
            rules,
            scopes.options.filter((scope) => owners[scope] !== null),
          );
    return {
      verdict,
      facts: call.facts,
      offers,
      readable: (confirmed) => [
        ...approvals.flatMap(({ approval }) =>
          approval.kind === 'file' && approval.access === 'read' ? [approval.path] : [],
        ),
        ...call.facts.flatMap((fact) => (confirmed && fact.kind === 'read' ? [fact.real] : [])),
      ],
      fingerprint: () => hash('sha256', JSON.stringify(call.facts)),
      save: async (offer) => {
        if (!offers().some((own) => isDeepStrictEqual(own, offer))) return undefined;
        const { scope, approval } = offer;
        if (approval.kind === 'urls' && scope === 'always') return saveUrls(approval).then(() => offer);
        await saveApproval(store, offer, owners[scope] ?? '');
        return offer;
      },
    };
  };
  return gate;
}
