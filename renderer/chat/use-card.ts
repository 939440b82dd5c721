import { create } from 'zustand';
import { messageOf } from '../../preload/contract/errors.ts';
import type { Confirmation, Review, ToolInput } from '../../preload/contract/permissions.ts';
import { request } from '../state/bridge.ts';

/** What the user has done on a card so far. */
interface Card extends Pick<Confirmation, 'id' | 'input' | 'review'> {
  editing: boolean;
  instead: string;
  problem?: string;
  /** The review of edited parameters, which is undefined if they are not valid. `review` lags behind it. */
  newest?: Promise<Review | undefined>;
}

/** By chat. Kept outside the card, which unmounts when another chat is shown. */
const useCards = create<Record<string, Card>>(() => ({}));

export function useCard(
  chatId: string,
  { id, input, review }: Confirmation,
): Card & { change: (change: Partial<Card>) => void; edit: (input: ToolInput) => void } {
  const current = (kept: Card | undefined): Card =>
    kept?.id === id ? kept : { id, input, review, editing: false, instead: '' };
  const change = (changed: Partial<Card>): void =>
    useCards.setState((cards) => ({ [chatId]: { ...current(cards[chatId]), ...changed } }));
  const edit = (edited: ToolInput): void => {
    const settle = (changed: Partial<Card>): Review | undefined => {
      if (useCards.getState()[chatId]?.newest === newest) change(changed);
      return changed.review;
    };
    const newest = request('confirmation.review', { chatId, id, input: edited }).then(
      (fresh) => settle({ review: fresh, problem: undefined }),
      (error: unknown) => settle({ problem: messageOf(error) }),
    );
    change({ input: edited, newest });
  };
  return { ...current(useCards((cards) => cards[chatId])), change, edit };
}
