import { stemmer } from 'stemmer';

const IDENTIFIER = /[\p{L}\p{M}\p{N}_]+/gu;
/** Scripts that put no spaces between words, or glue particles to them. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const PART = new RegExp(
  [
    `[${UNSPACED}]+`,
    // Capitals, as in `HTTPServer` and `userIDs`.
    String.raw`\p{Lu}{2,}s(?!\p{Ll})|(?:\p{Lu}\p{M}*)+(?![\p{Ll}\p{M}])`,
    String.raw`\p{Lu}?[\p{Ll}\p{M}]+`,
    String.raw`[[\p{L}\p{M}]--[\p{Lu}\p{Ll}${UNSPACED}]]+`,
    String.raw`\p{N}+`,
  ].join('|'),
  'gv',
);
const MAX_TERM_LENGTH = 48;
const FOREIGN_STEM_LENGTH = 6;
const MAX_CACHED = 100_000;

export function identifiersOf(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** In lower case. Text without spaces becomes overlapping pairs of characters. */
export function partsOf(identifier: string): string[] {
  return (identifier.match(PART) ?? []).flatMap((part) => {
    if (!IS_UNSPACED.test(part)) return part.toLowerCase();
    const characters = Array.from(part);
    return characters.length === 1 ? part : characters.slice(1).map((second, index) => characters[index] + second);
  });
}

/** Only English has a stemmer. Most other languages inflect at the end, so a word's start stands for it. */
export function stemOf(word: string): string {
  return /^[a-z\d]*$/.test(word) ? stemmer(word) : Array.from(word).slice(0, FOREIGN_STEM_LENGTH).join('');
}

/** What the words with this stem start with: `entri` stands for `entry`, and `visibl` for `visibility`. */
export function startOf(stem: string): string {
  return stem.replace(/(?<=..)(?:[ie]|(?<=b)l)$/, '');
}

// Code repeats its names so often that this saves most of the time of indexing.
const cache = new Map<string, string[]>();

/** The stems of an identifier's parts, and of the whole, so that `timeZone`, `time_zone` and `timezone` meet. */
function termsOfIdentifier(identifier: string): string[] {
  let terms = cache.get(identifier);
  if (terms) return terms;
  const parts = partsOf(identifier);
  const joins = parts.length > 1 && /^\w+$/.test(identifier);
  terms = (joins ? [...parts, parts.join('')] : parts)
    .filter((word) => word.length <= MAX_TERM_LENGTH && !/^[a-z\d]$/.test(word))
    .map(stemOf);
  if (cache.size >= MAX_CACHED) cache.clear();
  // A copy, since a piece of a string keeps the whole file's text in memory.
  cache.set(structuredClone(identifier), (terms = structuredClone(terms)));
  return terms;
}

export function countTerms(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const identifier of identifiersOf(text))
    for (const term of termsOfIdentifier(identifier)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** How often a file has a term, as a power of two from 1 to 7. Ranking needs no more, and the index stays small. */
export function levelOf(count: number): number {
  return Math.min(7, 32 - Math.clz32(count));
}
