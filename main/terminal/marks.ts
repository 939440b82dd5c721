/** Ready for a line; a command starts; it is done; the exported variables; the shell exits. */
export type MarkKind = 'B' | 'C' | 'D' | 'V' | 'X';

export interface MarkSink {
  text: (text: string) => void;
  mark: (kind: MarkKind, payload: string) => void;
}

const MAX_MARK_LENGTH = 4 * 1024 * 1024;

/**
 * Splits a terminal's output into text and marks: `ESC ] 633 ; kind ; nonce ; payload ; nonce BEL`. Output does
 * not know the nonce, so it can neither forge a mark nor end one early, and the payload needs no escaping.
 */
export function markSplitter(nonce: string, sink: MarkSink): (data: string) => void {
  const openings = (['B', 'C', 'D', 'V', 'X'] as const).map((kind) => ({ kind, text: `\x1b]633;${kind};${nonce};` }));
  const openingLength = `\x1b]633;B;${nonce};`.length;
  const closing = `;${nonce}\x07`;
  let held = '';

  return (data) => {
    const input = held + data;
    let from = 0;
    const hold = (at: number): void => {
      if (at > from) sink.text(input.slice(from, at));
      held = input.slice(at);
    };
    for (let at = input.indexOf('\x1b]'); at >= 0; at = input.indexOf('\x1b]', Math.max(at + 1, from))) {
      const start = input.slice(at, at + openingLength);
      const opening = openings.find(({ text }) => text.startsWith(start));
      if (!opening) continue;
      const end = input.indexOf(closing, at + openingLength);
      if (end < 0 && input.length - at < MAX_MARK_LENGTH) return hold(at);
      if (end < 0) continue;
      if (at > from) sink.text(input.slice(from, at));
      // Ctrl+C can cut a mark short, and the closing then belongs to a later one. The nonce alone is no sign of
      // that: an exported prompt holds it.
      const payload = input.slice(at + openingLength, end);
      const later = openings.map(({ text }) => payload.indexOf(text)).filter((index) => index >= 0);
      if (later.length > 0) {
        from = at + openingLength + Math.min(...later);
        continue;
      }
      from = end + closing.length;
      // The terminal driver turned each line feed into a carriage return and a line feed.
      sink.mark(opening.kind, payload.replaceAll('\r\n', '\n'));
    }
    hold(input.endsWith('\x1b') ? input.length - 1 : input.length);
  };
}
