import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  type Effect,
  type Level,
  type Offer,
  type Scope,
  scope as scopes,
  type Verdict,
} from '../../preload/contract/permissions.ts';
import type { Settings } from '../settings/resolve.ts';
import type { Store } from '../settings/store.ts';
import { decide } from './decide.ts';
import { gatherFacts, type Places } from './facts.ts';
import { offersFor } from './offers.ts';

export interface Judgement {
  verdict: Verdict;
  /** Changes when the effects, or what they resolve to, change. */
  fingerprint: () => string;
  offers: () => Offer[];
  /** The real paths that the user has approved reading one by one: for good, and in this call if they `confirmed` it. */
  readable: (confirmed: boolean) => string[];
  /** Saves an offer and returns it, unless it is not one of this judgement's. */
  save: (offer: Offer) => Promise<Offer | undefined>;
}

export type Gate = (toolNames: readonly string[], effects: readonly Effect[]) => Judgement;

export interface GateOptions {
  chatId: string;
  places: Places;
  store: Store;
  settings: () => Settings;
  level: () => Level;
}

/** The gate of one chat: it gathers the facts, and the rules as they are now, for `decide`. */
export function createGate({ chatId, places, store, settings, level }: GateOptions): Gate {
  const owners: Record<Scope, string | null> = { chat: chatId, workspace: places.root, always: '' };
  return (toolNames, effects) => {
    const call = { toolNames, facts: gatherFacts(effects, places) };
    const approvals = store.get('approvals').filter(({ scope, owner }) => owners[scope] === owner);
    const rules = { settings: settings(), level: level(), approvals };
    const verdict = decide(call, rules);
    const offers = (): Offer[] =>
      verdict.decision === 'allow'
        ? []
        : offersFor(
            call,
            rules,
            scopes.options.filter((scope) => owners[scope] !== null),
          );
    return {
      verdict,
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
        await store.set('approvals', [...store.get('approvals'), { ...offer, owner: owners[offer.scope] ?? '' }]);
        return offer;
      },
    };
  };
}
