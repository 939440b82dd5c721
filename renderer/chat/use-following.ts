import { createRef, useLayoutEffect, useState } from 'react';
import { useChat } from '../state/chat.ts';

const SLACK_PX = 12;
const RECENT_MS = 250;

const SCROLLING = 'scrolling-for-user';
const HOLDING = 'holding-for-user';

export const logElement = createRef<HTMLDivElement>();

/** Scrolls as if the user had, so that following does not undo it. */
export function scrollLog(pixels: number): void {
  logElement.current?.dispatchEvent(new Event(SCROLLING));
  logElement.current?.scrollBy(0, pixels);
}

/** Stops following until the user scrolls or goes to the end, so that the log can be taken to a place and stay. */
export function holdLog(): void {
  logElement.current?.dispatchEvent(new Event(HOLDING));
}

/** Keeps the log at its end while the user leaves it there. Returns whether it is. */
export function useFollowing(): boolean {
  const [shown, setShown] = useState(true);
  useLayoutEffect(() => {
    const element = logElement.current;
    if (!element) return undefined;
    let [following, top, height, resizedAt, touchedAt] = [true, 0, 0, 0, -Infinity];
    let held = false;
    const follow = (value: boolean): void => setShown((following = value));
    const update = (): void => {
      if (element.clientHeight === 0) return;
      const now = performance.now();
      if (element.scrollHeight !== height) resizedAt = now;
      const distance = element.scrollHeight - element.clientHeight - element.scrollTop;
      // The list moves the position itself while rows change their size. That is not the user's doing.
      const byUser = now - touchedAt < RECENT_MS || now - resizedAt > RECENT_MS;
      if (held) setShown(distance < SLACK_PX);
      else if (element.scrollTop < top && distance > 2) follow(following && !byUser);
      else if (distance < SLACK_PX) follow(true);
      if (following && distance > 1) element.scrollTop = element.scrollHeight;
      [top, height] = [element.scrollTop, element.scrollHeight];
    };

    const listening = new AbortController();
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      listener: (event: HTMLElementEventMap[Type]) => unknown,
    ): void => element.addEventListener(type, listener, { signal: listening.signal, passive: true });
    const touch = (): void => void (touchedAt = performance.now());
    on('scroll', update);
    element.addEventListener(HOLDING, () => ([held, following] = [true, false]), { signal: listening.signal });
    for (const type of ['wheel', 'touchmove', 'keydown', 'mousedown', SCROLLING])
      element.addEventListener(type, () => (held = false), { signal: listening.signal, passive: true });
    on('wheel', ({ deltaY }) => deltaY < 0 && touch());
    on('touchmove', touch);
    element.addEventListener(SCROLLING, touch, { signal: listening.signal });
    on('keydown', ({ key }) => /^(PageUp|ArrowUp|Home|Tab)$/.test(key) && touch());
    // Dragging the scroll bar, or a selection, gives no event until it ends.
    on('mousedown', ({ button }) => button === 0 && (touchedAt = Infinity));
    addEventListener('mouseup', () => touchedAt === Infinity && (touchedAt = -Infinity), { signal: listening.signal });
    // A row that the user opens should stay under their eyes.
    on(
      'click',
      ({ target }) =>
        element.ariaBusy !== 'true' && (target as Element).closest('.row [aria-expanded=false]') && follow(false),
    );

    const observer = new ResizeObserver(() => {
      resizedAt = performance.now();
      update();
    });
    for (const observed of [element, ...element.children]) observer.observe(observed);
    const unsubscribe = useChat.subscribe((chat, before) => {
      if (chat.visits === before.visits) return;
      [top, touchedAt, held] = [0, -Infinity, false];
      follow(true);
      update();
    });
    return () => {
      observer.disconnect();
      listening.abort();
      unsubscribe();
    };
  }, []);
  return shown;
}
