import { type RefObject, useRef } from 'react';
import { goToEnd } from '../state/chat.ts';
import { comesFrom, holdsModifier } from '../state/commands.ts';
import { messageBox } from '../state/ui.ts';
import { useChatKey } from './use-chat-key.ts';
import { logElement, scrollLog } from './use-following.ts';

/** Room for the card's title. */
const ABOVE_START_PX = 56;

/** Someone who is writing words for the model does not mean "allow". */
function isWriting(event: KeyboardEvent): boolean {
  const box = messageBox.current;
  return comesFrom(event, '.instead') || (event.target === box && Boolean(box?.value.trim()));
}

/** Ctrl+Enter allows a card, but first shows whichever end of what would run is out of sight. */
export function useAllowKey(card: RefObject<HTMLElement | null>, allow: () => void): void {
  const showedStart = useRef(false);
  useChatKey(
    (event) => event.key === 'Enter' && holdsModifier(event) && !isWriting(event),
    () => {
      const log = logElement.current?.getBoundingClientRect();
      const call = card.current?.querySelector('.whole')?.getBoundingClientRect();
      if (!log || !call) return;
      const partly = call.top < log.bottom && call.bottom > log.top;
      // A command taller than the window is never in sight all at once.
      const tall = call.height + ABOVE_START_PX > log.height;
      if (tall && partly && showedStart.current) return allow();
      if (call.top < log.top) {
        showedStart.current = true;
        scrollLog(call.top - log.top - ABOVE_START_PX);
      } else if (call.bottom > log.bottom) goToEnd();
      else allow();
    },
  );
}
