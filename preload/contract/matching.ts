/** Accents, the vowel points of Hebrew and Arabic, and the marks that Markdown puts inside a sentence. */
const IGNORED = /[*`]|[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]/g;
const SAME: Record<string, string> = { ς: 'σ', ß: 'ss', ı: 'i', '’': "'", '\n': ' ', '\r': ' ', '\t': ' ' };

/** A text as searches compare it. Each character folds by itself, so that places can be traced back. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .replace(/[ςßı’\n\r\t]/g, (character) => SAME[character] ?? character);
}

export function startsOf(folded: string, term: string): number[] {
  const starts: number[] = [];
  for (let at = term ? folded.indexOf(term) : -1; at >= 0; at = folded.indexOf(term, at + term.length)) starts.push(at);
  return starts;
}

export type Span = [start: number, end: number];

/** Where a folded term stands in a text that is not folded. */
export function spansOf(text: string, term: string, limit = Infinity): Span[] {
  const lengths = new Map<number, number>();
  let [place, foldedPlace] = [0, 0];
  /** Moves over the characters that end at or before a place in the folded text, or that start before it. */
  const advance = (target: number, partly: boolean): number => {
    for (let code; (code = text.codePointAt(place)) !== undefined; place += code > 0xffff ? 2 : 1) {
      const length = lengths.get(code) ?? fold(String.fromCodePoint(code)).length;
      lengths.set(code, length);
      if (foldedPlace + length > target && !(partly && foldedPlace < target)) break;
      foldedPlace += length;
    }
    return place;
  };
  return startsOf(fold(text), term)
    .slice(0, limit)
    .map((start) => [advance(start, false), advance(start + term.length, true)]);
}
