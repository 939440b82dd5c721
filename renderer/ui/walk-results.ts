import type { KeyboardEvent } from 'react';

/** Up and Down go through a search box, which is the first stop, and what it finds. Enter in the box takes the first. */
export function walkResults(event: KeyboardEvent, found: Iterable<HTMLElement>): void {
  const stops = [...found];
  const at = stops.indexOf(event.target as HTMLElement);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (at < 0 || event.nativeEvent.isComposing || !(step || (event.key === 'Enter' && at === 0))) return;
  event.preventDefault();
  if (step) stops[at + step]?.focus();
  else stops[1]?.click();
}
