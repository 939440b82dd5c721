import { useEffect, useEffectEvent } from 'react';
import { comesFrom } from '../state/commands.ts';
import { useUi } from '../state/ui.ts';

const OWN_KEYS = '.terminals, .popup:not(button), [data-popup-open], .sidebar input, .message-editor';

/** A key that acts on the chat while it is on screen, but not from what has keys of its own, and not when held down. */
export function useChatKey(matches: (event: KeyboardEvent) => boolean, action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    if (
      event.repeat ||
      event.isComposing ||
      useUi.getState().tab !== 'chat' ||
      comesFrom(event, OWN_KEYS) ||
      !matches(event)
    )
      return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener('keydown', onKeyDown, { capture: true });
    return () => removeEventListener('keydown', onKeyDown, { capture: true });
  }, []);
}
