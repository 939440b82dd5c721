import { isDeepStrictEqual } from 'node:util';
import type { Ruling } from '../../preload/contract/activity.ts';
import type { CallDecision } from '../../preload/contract/chat.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { Answer, Confirmation, Effect, Review, ToolInput } from '../../preload/contract/permissions.ts';
import type { Call } from '../approvals/decide.ts';
import type { Gate, Judgement } from '../approvals/gate.ts';
import { refuseMasks } from './masks.ts';
import { namesOf, type PreparedCall, type Run, type Tool, type ToolContext } from './tool.ts';

export interface Question extends Omit<Confirmation, 'id'> {
  /** What the card would show for other parameters. */
  reviewEdited: (input: ToolInput) => Promise<Review>;
}

/** `reconsider` says that the rules have changed, and `stop` that the turn has ended. */
export type Interruption = { type: 'reconsider' } | { type: 'stop' };
export type Response = Answer | Interruption;

export interface ConsentHost {
  context: ToolContext;
  gate: Gate;
  /** Runs a job when no other call of the chat is asking. */
  oneAtATime: <Value>(job: () => Promise<Value>) => Promise<Value>;
  ask: (question: Question) => Promise<Response>;
  recordRuling: (ruling: Ruling, judged: Call) => void;
}

export interface Consent {
  prepared: PreparedCall;
  decision: CallDecision;
  facts: Judgement['facts'];
  /** The files whose secrets the result may show. */
  readable: string[];
  /** What the user wants in place of a skipped call. */
  instead?: string;
}

interface Examined {
  prepared: PreparedCall;
  judgement: Judgement;
}

/** Describes a call, has it judged and, where needed, confirmed. Edited parameters go through all of that again. */
export async function seekConsent(
  { callId, signal, serve }: Pick<Run, 'callId' | 'signal' | 'serve'>,
  tool: Tool,
  original: ToolInput,
  host: ConsentHost,
): Promise<Consent> {
  const examine = async (input: ToolInput): Promise<Examined> => {
    if (!tool.readOnly) refuseMasks(input);
    await tool.check?.(input);
    const outline = tool.prepare(input, host.context);
    const prepared = (await outline.complete?.(signal, serve)) ?? outline;
    return { prepared, judgement: await host.gate(namesOf(tool), prepared.effects, signal) };
  };
  const conclude = (
    { prepared, judgement }: Examined,
    outcome: CallDecision['outcome'],
    more?: Partial<CallDecision>,
  ): Consent => ({
    prepared,
    decision: { label: prepared.label, verdict: judgement.verdict, outcome, ...more },
    facts: judgement.facts,
    readable: judgement.readable(outcome === 'allowed'),
  });

  const first = await examine(original);
  if (first.judgement.verdict.decision !== 'ask') return conclude(first, 'unasked');

  return host.oneAtATime(async () => {
    let input = original;
    let yes: Extract<Answer, { type: 'allow' }> | undefined;
    let saving: Pick<CallDecision, 'saved' | 'asked'> = {};
    let mistake: string | undefined;
    for (;;) {
      const examined = await examine(input);
      const { judgement } = examined;
      const editedInput = isDeepStrictEqual(input, original) ? undefined : input;
      // A link, or the shell's folder, can change while the card waits. The yes was for what the card showed.
      if (yes && yes.fingerprint === fingerprintOf(examined)) {
        if (!yes.save) return conclude(examined, 'allowed', { editedInput, ...saving });
        // Saving takes time too, so the facts are gathered once more after it.
        saving = { saved: await judgement.save(yes.save), asked: judgement.verdict };
        yes = { ...yes, save: undefined };
        continue;
      }
      if (judgement.verdict.decision !== 'ask') return conclude(examined, 'unasked', { editedInput });

      const mayKnow = async (effects: Effect[]): Promise<boolean> =>
        !editedInput && (await host.gate(namesOf(tool), effects, signal)).verdict.decision === 'allow';
      const review = await reviewOf(examined, mayKnow);
      const response = await host.ask({
        callId,
        input,
        parameters: tool.parameters(),
        review: { ...review, explanation: mistake ?? review.explanation },
        reviewEdited: async (edited) => reviewOf(await examine(edited), async () => true),
      });
      if (response.type === 'skip') return { ...conclude(examined, 'skipped'), instead: response.instead.trim() };
      if (response.type === 'stop') return conclude(examined, 'unanswered');
      if (response.type === 'reconsider') continue;
      try {
        const chosen = isDeepStrictEqual(response.input, input) ? input : response.input;
        await examine(chosen);
        [yes, input, mistake] = [response, chosen, undefined];
      } catch (error) {
        // The mistake is the user's, so it goes back to them and not to the model.
        [yes, mistake] = [undefined, `Your edit was not used. ${messageOf(error)}`];
      }
    }
  });
}

function fingerprintOf({ prepared, judgement }: Examined): string {
  return judgement.fingerprint() + (prepared.basis?.() ?? '');
}

/**
 * A call that is bound to fail is not worth a question. But the failure tells something of the file, so it is passed
 * on only where `mayKnow` says that reading would need no yes.
 */
async function reviewOf(
  { prepared, judgement }: Examined,
  mayKnow: (effects: Effect[]) => Promise<boolean>,
): Promise<Review> {
  const { question, explanation, effects, label } = prepared;
  const review = {
    question,
    explanation,
    verdict: judgement.verdict,
    offers: judgement.offers(),
    fingerprint: fingerprintOf({ prepared, judgement }),
  };
  try {
    return { ...review, preview: await prepared.preview() };
  } catch (error) {
    if (await mayKnow(effects.flatMap((effect) => ('path' in effect ? [{ kind: 'read', path: effect.path }] : []))))
      throw error;
    const warning = `This call will fail: ${messageOf(error)}`;
    return { ...review, explanation: warning, preview: { kind: 'file', path: label.subject } };
  }
}
