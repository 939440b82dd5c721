import type { LanguageModelV4StreamPart as Part } from '@ai-sdk/provider';

const OPEN = '<think>';
const CLOSE = '</think>';

/** How many characters at the end of `text` may be the start of the closing tag. */
function partialClose(text: string): number {
  const start = text.lastIndexOf('<');
  return start >= 0 && CLOSE.startsWith(text.slice(start)) ? text.length - start : 0;
}

/** Turns `<think>…</think>` at the start of a reply into reasoning, holding back only what may be part of a tag. */
export async function* foldThinkTags(parts: AsyncIterable<Part>): AsyncGenerator<Part> {
  let place: 'start' | 'inside' | 'after' | 'text' = 'start';
  let held = '';

  function* release(id: string, ended: boolean): Generator<Part> {
    if (place === 'start') {
      const start = held.trimStart();
      if (start.startsWith(OPEN)) [place, held] = ['inside', start.slice(OPEN.length)];
      else if (ended || !OPEN.startsWith(start)) place = 'text';
    }
    if (place === 'inside') {
      const close = held.indexOf(CLOSE);
      const end = close < 0 ? held.length - (ended ? 0 : partialClose(held)) : close;
      yield { type: 'reasoning-delta', id, delta: held.slice(0, end) };
      held = held.slice(end);
      if (close >= 0) [place, held] = ['after', held.slice(CLOSE.length)];
    }
    if (place === 'after') {
      held = held.trimStart();
      if (held) place = 'text';
    }
    if (place === 'text' && held) {
      yield { type: 'text-delta', id, delta: held };
      held = '';
    }
  }

  for await (const part of parts) {
    // A part begins with its first delta anyway. Announced now, the text would stand before its reasoning.
    if (part.type === 'text-start') continue;
    if (part.type === 'text-delta') held += part.delta;
    if (part.type === 'text-delta' || part.type === 'text-end') yield* release(part.id, part.type === 'text-end');
    if (part.type !== 'text-delta') yield part;
  }
}
