import type { CallDecision } from '../../preload/contract/chat.ts';
import { isAllowed } from '../approvals/findings.ts';
import { type ConsentHost, seekConsent } from './consent.ts';
import { type AllowedRun, namesOf, type Tool } from './tool.ts';

interface Host extends ConsentHost {
  record: (decision: CallDecision) => void;
}

/** Gives a running call its way to the gate and the card. What it is granted is added to its recorded decision. */
export function furtherConsent(
  run: Pick<AllowedRun, 'callId' | 'signal' | 'serve'>,
  tool: Tool,
  first: CallDecision,
  host: Host,
): AllowedRun['permit'] {
  let whole = first;
  return async (more) => {
    const confirmed = whole.verdict.reasons.filter((reason) => !isAllowed(reason)).map(({ subject }) => subject);
    const effects = more.effects.filter(({ subject }) => !confirmed.includes(subject));
    if (effects.length === 0) return { refused: [] };
    const prepared = { ...more, effects, label: first.label, run: async () => ({ text: '' }) };
    const step: Tool = { ...tool, check: undefined, parameters: () => [], prepare: () => prepared };
    const { decision, instead, facts } = await seekConsent(run, step, {}, host);
    const { asked: verdict = decision.verdict, outcome, saved } = decision;
    host.recordRuling({ step: 'further', verdict, outcome, saved }, { toolNames: namesOf(tool), facts });
    if (decision.outcome === 'unanswered') throw new Error('The turn ended before the user answered.');
    run.signal.throwIfAborted();

    const isYes = decision.outcome === 'allowed';
    const { granted = [], refused = [] } = Object.groupBy(decision.verdict.reasons, (reason) =>
      isYes || isAllowed(reason) ? 'granted' : 'refused',
    );
    whole = {
      ...whole,
      ...(isYes && { outcome: 'allowed', saved: decision.saved ?? whole.saved }),
      verdict: {
        ...whole.verdict,
        decision: isYes ? 'ask' : whole.verdict.decision,
        reasons: [...whole.verdict.reasons, ...granted],
      },
    };
    host.record(whole);
    return { refused: refused.map(({ subject }) => subject), instead };
  };
}
