import type { CallSummary } from '../../preload/contract/chat.ts';
import type { Effect } from '../../preload/contract/permissions.ts';
import type { Inquiry, InquiryReply } from '../../preload/contract/questions.ts';
import type { ConsentHost, Interruption } from './consent.ts';
import type { CallResult } from './tool.ts';

const MAX_REST_SHOWN = 200_000;

export interface ReviewHost extends Pick<ConsentHost, 'gate' | 'oneAtATime'> {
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
  if (effects.length === 0 || (await host.gate(toolNames, effects, signal)).verdict.decision === 'allow')
    return unasked;

  return host.oneAtATime(async () => {
    for (;;) {
      const { verdict, offers, save } = await host.gate(toolNames, effects, signal);
      if (verdict.decision === 'allow') return unasked;
      const cut = rest === undefined ? undefined : { start: rest.slice(0, MAX_REST_SHOWN), length: rest.length };
      const inquiry: Inquiry = { kind: 'response', from, text, images, rest: cut, hidden, verdict, offers: offers() };
      const reply = await host.inquire(inquiry);
      if (reply.type === 'reconsider') continue;
      if (reply.type === 'stop')
        return instead(
          'interrupted',
          'Interrupted: the call ran, but the turn ended before its response was reviewed.',
        );
      if (reply.type === 'decline') {
        const told = 'The call ran, but the user withheld its response. Do not try to get it another way.';
        return instead('ok', told, { response: 'withheld' });
      }
      if (reply.save) await save(reply.save);
      const { edit } = reply;
      if (!edit) return { result: { ...result, summary: { ...result.summary, response: 'allowed' } }, whole: true };
      const edited = instead(result.status, `The user edited this response.\n\n${edit.text}`, { response: 'edited' });
      return { ...edited, result: { ...edited.result, images: images.filter((_, at) => edit.images.includes(at)) } };
    }
  });
}
