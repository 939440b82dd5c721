import { create } from 'zustand';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';
import type { InquiryReply, OpenInquiry } from '../../preload/contract/questions.ts';
import { request } from '../state/bridge.ts';
import { goToEnd } from '../state/chat.ts';

export interface InquiryProps<Kind extends OpenInquiry['kind']> {
  chatId: string;
  inquiry: Extract<OpenInquiry, { kind: Kind }>;
}

/** What the user has done on a card so far. */
interface Draft {
  values?: ToolInput;
  edit?: Extract<InquiryReply, { type: 'accept' }>['edit'];
  problem?: string;
}

/** By chat. Kept outside the card, which unmounts when another chat is shown. */
const useDrafts = create<Record<string, Draft & { id: string }>>(() => ({}));

export function useInquiry(
  chatId: string,
  id: string,
): Draft & { change: (draft: Draft) => void; reply: (reply: InquiryReply) => void } {
  const current = (kept: (Draft & { id: string }) | undefined): Draft => (kept?.id === id ? kept : {});
  const change = (changed: Draft): void =>
    useDrafts.setState((drafts) => ({ [chatId]: { ...current(drafts[chatId]), ...changed, id } }));
  const reply = (given: InquiryReply): void =>
    void request('inquiry.reply', { chatId, id, reply: given })
      .catch((error: unknown) => change({ problem: messageOf(error) }))
      .then(goToEnd);
  return { ...current(useDrafts((drafts) => drafts[chatId])), change, reply };
}
