import { type Chunk, chunksOf } from './chunks.ts';
import { weightOfPath, weightOfText } from './file-kinds.ts';
import type { Concept, Query } from './query.ts';
import type { SourceFile } from './source-files.ts';
import { countTerms, startOf } from './words.ts';

/** For each term, the paths of the files that have it, with its level there. */
export type Occurrences = Map<string, Map<string, number>>;

export interface RankedFile {
  path: string;
  score: number;
  /** The best first. */
  chunks: (Chunk & { score: number })[];
}

const FILES_READ = 60;
const TYPICAL_CHUNK_LINES = 20;
/** Beside 1 for the file's text and 1 for its best chunk's. */
const WEIGHTS = { name: 0.8, folder: 0.3, definition: 0.5, nextChunks: 0.3 };

/** BM25's term frequency, from 0 to 1. `length` is 1 for a text of typical length. */
function saturated(count: number, length: number): number {
  return count / (count + 1.2 * (0.4 + 0.6 * length));
}

/** The sum over the concepts of how well the best of their terms is met. */
function scoreOf(concepts: readonly Concept[], met: (term: string) => number): number {
  let score = 0;
  for (const { terms, weight } of concepts) {
    let best = 0;
    for (const [term, fit] of terms) best = Math.max(best, fit * met(term));
    score += weight * best;
  }
  return score;
}

/** A concept counts for more the fewer of the `counted` files have it. */
function weighByRarity({ terms, weight }: Concept, occurrences: Occurrences, counted: ReadonlySet<string>): Concept {
  const having = new Set<string>();
  for (const term of terms.keys())
    for (const path of occurrences.get(term)?.keys() ?? []) if (counted.has(path)) having.add(path);
  // The root is taken since a question's everyday words are rare in code without being what it is about.
  return { terms, weight: weight * Math.sqrt(Math.log((counted.size + 2) / (having.size + 0.5))) };
}

/** Scores the name of a file or folder, in which words often run together, as in `autoreload`. */
function nameScorer(concepts: readonly Concept[], terms: readonly string[]): (name: string) => number {
  const starts = new Map(terms.map((term) => [term, startOf(term)]));
  const any = new RegExp([...starts.values()].join('|'), 'i');
  const scores = new Map<string, number>();
  const score = (name: string): number => {
    const [counts, lower] = [countTerms(name), name.toLowerCase()];
    const isWithin = (term: string): boolean => term.length >= 4 && lower.includes(starts.get(term) ?? term);
    return scoreOf(concepts, (term) => (counts.has(term) ? 1 : isWithin(term) ? 0.6 : 0));
  };
  return (name) => {
    if (!any.test(name)) return 0;
    if (!scores.has(name)) scores.set(name, score(name));
    return scores.get(name) ?? 0;
  };
}

/** A file that stands for its folder goes by the folder's name. */
function splitPath(path: string): { name: string; folder: string } {
  const steps = path.replace(/(?<=[^/])\.\w+$/, '').split('/');
  if (steps.length > 1 && /^(?:index|__init__|mod)$/.test(steps.at(-1) ?? '')) steps.pop();
  return { name: steps.pop() ?? '', folder: steps.join('/') };
}

function scoreChunk({ lines, defines }: Chunk, concepts: readonly Concept[]): number {
  const [counts, defined] = [countTerms(lines.join('\n')), countTerms(defines.join(' '))];
  const length = lines.length / TYPICAL_CHUNK_LINES;
  return scoreOf(
    concepts,
    (term) => saturated(counts.get(term) ?? 0, length) + (defined.has(term) ? WEIGHTS.definition : 0),
  );
}

const byScore = (a: { score: number }, b: { score: number }): number => b.score - a.score;

/** Picks files by their terms and paths, then reads the best to see where the terms come together. */
export function rank(
  query: Query,
  files: readonly SourceFile[],
  occurrences: Occurrences,
  read: (path: string) => string,
): RankedFile[] {
  const weighed = files.map(({ path, size }) => ({ path, size, weight: weightOfPath(path, query.written) }));
  // Sixty translations of a message should not make its words common.
  const counted = new Set(weighed.filter(({ weight }) => weight === 1).map(({ path }) => path));
  const concepts = query.concepts.map((concept) => weighByRarity(concept, occurrences, counted));
  const typicalSize = files.reduce((sum, { size }) => sum + size, 0) / files.length;
  const scoreName = nameScorer(concepts, query.terms);
  const having = new Set([...occurrences.values()].flatMap((levels) => [...levels.keys()]));
  const candidates = weighed.flatMap(({ path, size, weight }) => {
    const inText = (term: string): number => {
      const level = occurrences.get(term)?.get(path);
      return level ? saturated(2 ** (level - 1), size / typicalSize) : 0;
    };
    const { name, folder } = splitPath(path);
    const score =
      (having.has(path) ? scoreOf(concepts, inText) : 0) +
      WEIGHTS.name * scoreName(name) +
      WEIGHTS.folder * scoreName(folder);
    return score > 0 ? { path, weight, score: score * weight } : [];
  });

  const ranked: RankedFile[] = [];
  for (const { path, weight, score } of candidates.toSorted(byScore)) {
    if (ranked.length === FILES_READ) break;
    const text = read(path);
    const chunks = chunksOf(text)
      .map((chunk) => ({ ...chunk, score: scoreChunk(chunk, concepts) }))
      .toSorted(byScore);
    const [best, second = 0, third = 0] = chunks.map((chunk) => chunk.score);
    if (best === undefined) continue;
    const inChunks = best + WEIGHTS.nextChunks * (second + third);
    ranked.push({ path, chunks, score: (score + weight * inChunks) * weightOfText(text, query.written) });
  }
  return ranked.toSorted(byScore);
}
