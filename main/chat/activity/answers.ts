import type { Ruling } from '../../../preload/contract/activity.ts';
import type { CallDetail } from '../../../preload/contract/chat.ts';
import type { Call } from '../../approvals/decide.ts';

/** In characters. Larger facts are those of a call that nobody makes every day. */
const MAX_FACTS = 100_000;

/** A question that the user answered, with the facts that the gate had. */
export interface Answered {
  isYes: boolean;
  call: Call;
}

/** The detail of a decision's event. Only an answered one has it, so that a rule can be tried on it later. */
export function answerDetail(outcome: Ruling['outcome'], call: Call | undefined): CallDetail | undefined {
  if (!call || outcome === 'unasked' || outcome === 'unanswered') return undefined;
  const text = JSON.stringify({ isYes: outcome === 'allowed', call } satisfies Answered);
  return text.length > MAX_FACTS ? undefined : { text };
}

export function answerIn({ text }: CallDetail): Answered {
  return JSON.parse(text) as Answered;
}
