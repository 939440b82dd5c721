import { type RefObject, useLayoutEffect, useState } from 'react';
import { useChat } from '../state/chat.ts';

const SLACK = 12;

/** Keeps a scroller at its end while the user leaves it there. Returns whether it is. */
export function useFollowing(scroller: RefObject<HTMLElement | null>): boolean {
  const [shown, setShown] = useState(true);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    let [following, top, end] = [true, 0, 0];
    const measure = (): void => {
      [top, end] = [element.scrollTop, element.scrollHeight - element.clientHeight];
    };
    const follow = (value: boolean): void => setShown((following = value));
    const onScroll = (): void => {
      if (element.clientHeight === 0) return;
      const before = { top, end };
      measure();
      // Content that shrinks moves the position too, and that is not the user's doing.
      if (before.top - top > Math.max(0, before.end - end) + 1) follow(end - top < 2);
      else if (end - top < SLACK) follow(true);
    };
    const pin = (): void => {
      onScroll();
      if (following) element.scrollTop = element.scrollHeight;
      measure();
    };
    // A row that the user opens should stay under their eyes.
    const onClick = ({ target }: MouseEvent): void => {
      const resting = element.ariaBusy !== 'true';
      if (resting && target instanceof Element && target.closest('.row [aria-expanded=false]')) follow(false);
    };
    const observer = new ResizeObserver(pin);
    for (const observed of [element, ...element.children]) observer.observe(observed);
    element.addEventListener('scroll', onScroll);
    element.addEventListener('click', onClick);
    const unsubscribe = useChat.subscribe((chat, before) => {
      if (chat.visits === before.visits) return;
      measure();
      follow(true);
      pin();
    });
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', onScroll);
      element.removeEventListener('click', onClick);
      unsubscribe();
    };
  }, [scroller]);
  return shown;
}
