import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Proposal } from '../../../preload/contract/activity.ts';
import type { Approval, Offer, Verdict } from '../../../preload/contract/permissions.ts';
import { type Call, decide } from '../../approvals/decide.ts';
import type { Rules } from '../../approvals/findings.ts';
import { approvalsIn, saveApproval } from '../../approvals/gate.ts';
import { offersFor, wouldAllow } from '../../approvals/offers.ts';
import { factsOf } from '../../tools/adapter.ts';
import type { ChatServices } from '../services.ts';
import { answerIn } from './answers.ts';

const RECENT_ANSWERS = 200;
const MIN_APPROVALS = 3;
const MAX_PROPOSALS = 5;

type Services = Pick<ChatServices, 'database' | 'settingsFiles' | 'store' | 'toolSource'>;

/** Belay suggests less than a card offers: nothing that it warns of by name, and nothing beyond what was answered. */
function isModest(approval: Approval, { reasons }: Verdict): boolean {
  if (approval.kind === 'tools') return approval.extent === 'tool' && approval.steps.length === 1;
  if (approval.kind === 'urls') return approval.steps.length === 1;
  if (approval.kind === 'prefix' || approval.kind === 'language-servers') return true;
  return reasons.every(({ outcome }) => outcome !== 'flagged');
}

/** Lower for an approval that covers less. */
function breadthOf(approval: Approval): number {
  if (approval.kind === 'folder') return 1 + 1 / approval.path.length;
  return Number(approval.kind === 'prefix' || (approval.kind === 'urls' && approval.extent === 'domain'));
}

/** Approvals for this workspace that would have saved the user several recent answers, and overruled none. */
export async function proposalsFor(services: Services, root: string | null): Promise<Proposal[]> {
  if (root === null) return [];
  const { database, settingsFiles, store, toolSource } = services;
  const rules: Rules = {
    settings: settingsFiles.read(root),
    level: 'ask',
    // What a settled proposal covers is not proposed again in another form.
    approvals: [...approvalsIn(store, { chat: null, workspace: root, always: '' }), ...database.settled(root)],
    trustedDomains: store.get('trustedDomains'),
  };
  // An approval of a tool holds only for the definition that it was given for.
  const isCurrent = ({ facts }: Call): boolean =>
    facts.every(
      (fact) =>
        !('tool' in fact) ||
        toolSource
          .tools(root)
          .some((tool) => tool.origin.id === fact.origin.id && isDeepStrictEqual(factsOf(tool), fact.tool)),
    );

  const refused: Call[] = [];
  const candidates = new Map<string, { offer: Offer; calls: Set<Call> }>();
  for (const detail of database.answers(root, RECENT_ANSWERS)) {
    await setImmediate();
    const { isYes, call } = answerIn(detail);
    const verdict = decide(call, rules);
    if (verdict.decision !== 'ask' || !isCurrent(call)) continue;
    if (!isYes) refused.push(call);
    for (const offer of isYes ? offersFor(call, rules, ['workspace']) : []) {
      if (!isModest(offer.approval, verdict)) continue;
      const key = JSON.stringify(offer);
      candidates.set(key, { offer, calls: (candidates.get(key)?.calls ?? new Set<Call>()).add(call) });
    }
  }

  const ranked = [...candidates.values()].toSorted(
    (a, b) => b.calls.size - a.calls.size || breadthOf(a.offer.approval) - breadthOf(b.offer.approval),
  );
  const proposals: Proposal[] = [];
  let covered = new Set<Call>();
  for (const { offer, calls } of ranked) {
    if (calls.difference(covered).size < MIN_APPROVALS || refused.some((call) => wouldAllow(offer, call, rules)))
      continue;
    covered = covered.union(calls);
    if (proposals.push({ offer, count: calls.size }) === MAX_PROPOSALS) break;
  }
  return proposals;
}

/** Takes or dismisses a proposal. Either way it does not come back, also once the approval has been revoked. */
export async function settleProposal(
  services: Services,
  root: string | null,
  { offer, take }: { offer: Offer; take: boolean },
): Promise<void> {
  const proposals = await proposalsFor(services, root);
  if (root === null || !proposals.some((proposal) => isDeepStrictEqual(proposal.offer, offer)))
    throw new Error('That proposal no longer holds, so nothing was saved.');
  if (take) await saveApproval(services.store, offer, root);
  services.database.settle(root, offer);
}
