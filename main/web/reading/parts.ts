import { countTerms, startOf } from '../../workspace/codebase/words.ts';
import { type Passage, passagesOf } from './passages.ts';

const MAX_HEADINGS_LENGTH = 400;
const MAX_QUERY_TERMS = 64;
/** A passage fits if it scores at least this share of the best one. */
const LEAST_SHARE = 0.4;
const HEADING_WEIGHT = 3;

const withoutTargets = (markdown: string): string => markdown.replaceAll(/\]\([^\s()]*\)/g, ']');

/** The passages that fit the query, best first, by BM25. */
function ranked(passages: Passage[], query: string): Passage[] {
  const terms = [...countTerms(query).keys()].slice(0, MAX_QUERY_TERMS);
  if (terms.length === 0) return [];
  // To split only the words that may match saves most of the time. Terms hold no sign that a pattern would read.
  const mayMatch = new RegExp(terms.map(startOf).join('|'), 'i');
  const countsOf = (text: string): Map<string, number> => {
    const words = mayMatch.test(text) ? withoutTargets(text).split(/[\s`*()[\],.:;"]+/) : [];
    return countTerms(words.filter((word) => mayMatch.test(word)).join(' '));
  };
  const rows = passages.map((passage) => {
    const own = /^#{1,6} .*/.exec(passage.text)?.[0] ?? passage.headings.at(-1) ?? '';
    return { passage, body: countsOf(passage.text), heading: countsOf(own.slice(0, MAX_HEADINGS_LENGTH)), score: 0 };
  });
  const average = passages.reduce((sum, { text }) => sum + text.length, 0) / passages.length;
  for (const term of terms) {
    const holders = rows.filter(({ body, heading }) => body.has(term) || heading.has(term));
    const rarity = Math.log(1 + (rows.length - holders.length + 0.5) / (holders.length + 0.5));
    for (const row of holders) {
      const inBody = (row.body.get(term) ?? 0) / (0.5 + (0.5 * row.passage.text.length) / average);
      const count = inBody + (row.heading.has(term) ? HEADING_WEIGHT : 0);
      row.score += (rarity * count) / (count + 1.2);
    }
  }
  const found = rows.filter(({ score }) => score > 0).toSorted((a, b) => b.score - a.score);
  return found.filter(({ score }) => score >= (found[0]?.score ?? 0) * LEAST_SHARE).map(({ passage }) => passage);
}

/** As many of the nearest headings as there is room for. */
function trailOf({ headings }: Passage, room: number): string {
  let trail = '';
  for (const heading of headings.toReversed()) {
    const line = `${withoutTargets(heading.slice(0, MAX_HEADINGS_LENGTH * 4))}\n\n`;
    if (trail.length + line.length > room) break;
    trail = line + trail;
  }
  return trail;
}

/**
 * Cuts a text into parts of at most `size` characters that together hold all of it once. The first part starts with
 * the passages that fit the query, and the rest follows in order. Only headings, fences and table headers are repeated.
 */
export function partsOf(text: string, query: string | undefined, size: number): string[] {
  if (!(size >= 1)) throw new RangeError('A part must have room for at least one character.');
  if (text.length <= size) return [text];
  const trailRoom = Math.min(MAX_HEADINGS_LENGTH, Math.floor(size / 4));
  const passages = passagesOf(text, Math.floor(size) - trailRoom);
  const before = new Map(passages.map((passage, index) => [passage, passages[index - 1]]));
  const parts: string[] = [];
  let part = '';
  let last: Passage | undefined;

  /** Adds the passage if the part has room for it. */
  function add(passage: Passage): boolean {
    const follows = part && before.get(passage) === last;
    const gap = follows || !part || part.endsWith('\n\n') ? '' : part.endsWith('\n') ? '\n' : '\n\n';
    const addition = gap + (follows ? '' : trailOf(passage, trailRoom)) + passage.text;
    if (part.length + addition.length > size) return false;
    part += addition;
    last = passage;
    return true;
  }

  const first = new Set(ranked(passages, query ?? '').filter(add));
  for (const passage of passages) {
    if (first.has(passage) || add(passage)) continue;
    parts.push(part);
    part = '';
    add(passage);
  }
  return [...parts, part];
}

/** A passage may be cut between parts, and then its pieces are looked for. */
export function hiddenIn(part: string, passages: readonly string[]): string[] {
  const isIn = (text: string): boolean => part.includes(text);
  return passages.flatMap((passage) => (isIn(passage) ? passage : (passage.match(/.{20,200}/gu) ?? []).filter(isIn)));
}
