import { type Concept, parseQuery } from '../../workspace/codebase/query.ts';
import { countTerms } from '../../workspace/codebase/words.ts';
import { Field, type Frequencies } from './field.ts';
import { namedBy, type Names, namesOf } from './names.ts';
import { textOfSchema } from './schema-text.ts';

export interface Searchable {
  server: string;
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

const MAX_NAME = 200;
const MAX_DESCRIPTION = 2000;
const MAX_QUERY = 1000;
/** BM25's usual `k1`: how soon more of the same term stops counting. */
const SATURATION = 1.2;
/** For words such as `for` and `get`, which seldom matter. */
const FILLER_WEIGHT = 0.25;
/** The share of its server's mean score that a tool gains, since a server's tools together say what it is about. */
const SERVER_SHARE = 0.5;
/** What a tool keeps of its score for each better one of the same name, so that look-alikes leave room for others. */
const REPEAT_SHARE = 0.75;

const FIELDS: { weight: number; textOf: (tool: Searchable) => string }[] = [
  { weight: 3, textOf: ({ name }) => name.slice(0, MAX_NAME) },
  { weight: 1, textOf: ({ server }) => server.slice(0, MAX_NAME) },
  { weight: 1, textOf: ({ description }) => description.slice(0, MAX_DESCRIPTION) },
  { weight: 0.3, textOf: ({ inputSchema }) => textOfSchema(inputSchema) },
];

interface Match<Item> {
  item: Item;
  named: number;
  score: number;
}

const bestFirst = (a: Match<unknown>, b: Match<unknown>): number => b.named - a.named || b.score - a.score;
const saturated = (frequency: number): number => (frequency * (SATURATION + 1)) / (frequency + SATURATION);

/** A word that the query repeats counts for more. */
function conceptsOf(text: string): Concept[] {
  const { concepts } = parseQuery(text);
  return Array.from(countTerms(text), ([term, count]) => {
    const concept = concepts.find(({ terms }) => terms.get(term) === 1);
    return { terms: concept?.terms ?? new Map([[term, 1]]), weight: concept ? saturated(count) : FILLER_WEIGHT };
  }).concat(concepts.filter(({ weight }) => weight < 1));
}

/** Finds tools by name or by what they do, with BM25F over their names, servers, descriptions and parameters. */
export class ToolIndex<Item extends Searchable> {
  readonly #tools: { item: Item; names: Names }[];
  readonly #fields: Field[];

  constructor(items: readonly Item[]) {
    this.#tools = items.map((item) => ({
      item,
      names: namesOf(item.server.slice(0, MAX_NAME), item.name.slice(0, MAX_NAME)),
    }));
    this.#fields = FIELDS.map(
      ({ weight, textOf }) =>
        new Field(
          items.map((item) => textOf(item).normalize('NFKC')),
          weight,
        ),
    );
  }

  /** The best first, and before all a tool that the query names. Tools that share no word with it are left out. */
  search(query: string, limit: number): Item[] {
    const text = query.slice(0, MAX_QUERY).normalize('NFKC');
    const scores = new Float64Array(this.#tools.length);
    addScores(scores, text, this.#fields);

    const naming = namedBy(query.slice(0, MAX_QUERY));
    const all = this.#tools.map(({ item, names }, place) => ({
      item,
      named: naming(names),
      score: scores[place] ?? 0,
    }));
    const matches: Match<Item>[] = [];
    for (const siblings of Map.groupBy(all, ({ item }) => item.server).values()) {
      const mean = siblings.reduce((sum, { score }) => sum + score, 0) / siblings.length;
      for (const { item, named, score } of siblings)
        if (named > 0 || score > 0) matches.push({ item, named, score: score + SERVER_SHARE * mean });
    }
    for (const namesakes of Map.groupBy(matches, ({ item }) => item.name).values())
      for (const [better, match] of namesakes.toSorted(bestFirst).entries()) match.score *= REPEAT_SHARE ** better;
    return matches
      .toSorted(bestFirst)
      .slice(0, Math.max(0, limit))
      .map(({ item }) => item);
  }
}

function addScores(scores: Float64Array, query: string, fields: readonly Field[]): void {
  const concepts = conceptsOf(query);
  if (concepts.length === 0) return;
  const byTerm: Frequencies = new Map();
  for (const { terms } of concepts) for (const term of terms.keys()) byTerm.set(term, new Map());
  for (const field of fields) field.addTo(byTerm);
  for (const { terms, weight } of concepts) {
    const frequencies = new Map<number, number>();
    for (const [term, fit] of terms)
      byTerm.get(term)?.forEach((count, place) => frequencies.set(place, (frequencies.get(place) ?? 0) + fit * count));
    const rarity = Math.log((scores.length + 1) / (frequencies.size + 0.5));
    for (const [place, frequency] of frequencies)
      scores[place] = (scores[place] ?? 0) + weight * rarity * saturated(frequency);
  }
}
