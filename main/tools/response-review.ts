import type { Ruling } from '../../preload/contract/activity.ts';
import type { CallSummary } from '../../preload/contract/chat.ts';
import type { Effect, Offer } from '../../preload/contract/permissions.ts';
import type { Inquiry, InquiryReply } from '../../preload/contract/questions.ts';
import type { Judgement } from '../approvals/gate.ts';
import type { ConsentHost, Interruption } from './consent.ts';
import type { CallResult } from './tool.ts';

const MAX_REST_SHOWN = 200_000;

export interface ReviewHost extends Pick<ConsentHost, 'gate' | 'oneAtATime' | 'recordRuling'> {
  inquire: (inquiry: Inquiry) => Promise<InquiryReply | Interruption>;
}

export interface Response {
  from: string;
  toolNames: readonly string[];
  effects: readonly Effect[];
  /** Masked and cut. */
  result: CallResult;
  rest: string | undefined;
  hidden?: string[];
}

/** `whole` says that the response passed as it was, so that what was cut from it may be kept. */
export interface Reviewed {
  result: CallResult;
  whole: boolean;
}

function instead(status: CallResult['status'], text: string, summary?: CallSummary): Reviewed {
  return { result: { status, text, summary }, whole: false };
}

/** Holds a result back until the rules or the user let it pass. Whatever does not pass is in no part of the outcome. */
export async function reviewResponse(response: Response, host: ReviewHost, signal: AbortSignal): Promise<Reviewed> {
  const { from, toolNames, effects, result, rest, hidden } = response;
  const { text, images = [] } = result;
  const unasked = { result, whole: true };
  const record = ({ verdict, facts }: Judgement, outcome: Ruling['outcome'], saved?: Offer): void =>
    host.recordRuling({ step: 'response', verdict, outcome, saved }, { toolNames, facts });
  const passes = (judgement: Judgement): boolean => {
    if (judgement.verdict.decision === 'allow') record(judgement, 'unasked');
    return judgement.verdict.decision === 'allow';
  };
  if (effects.length === 0 || passes(await host.gate(toolNames, effects, signal))) return unasked;

  return host.oneAtATime(async () => {
    for (;;) {
      const judgement = await host.gate(toolNames, effects, signal);
      const { verdict, offers, save } = judgement;
      if (passes(judgement)) return unasked;
      const cut = rest === undefined ? undefined : { start: rest.slice(0, MAX_REST_SHOWN), length: rest.length };
      const inquiry: Inquiry = { kind: 'response', from, text, images, rest: cut, hidden, verdict, offers: offers() };
      const reply = await host.inquire(inquiry);
      if (reply.type === 'reconsider') continue;
      if (reply.type !== 'accept') record(judgement, reply.type === 'stop' ? 'unanswered' : 'skipped');
      if (reply.type === 'stop')
        return instead(
          'interrupted',
          'Interrupted: the call ran, but the turn ended before its response was reviewed.',
        );
      if (reply.type === 'decline') {
        const told = 'The call ran, but the user withheld its response. Do not try to get it another way.';
        return instead('ok', told, { response: 'withheld' });
      }
      const { edit } = reply;
      record(judgement, edit ? 'edited' : 'allowed', reply.save && (await save(reply.save)));
      if (!edit) return { result: { ...result, summary: { ...result.summary, response: 'allowed' } }, whole: true };
      const edited = instead(result.status, `The user edited this response.\n\n${edit.text}`, { response: 'edited' });
      return { ...edited, result: { ...edited.result, images: images.filter((_, at) => edit.images.includes(at)) } };
    }
  });
}
