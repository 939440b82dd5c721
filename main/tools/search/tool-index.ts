import { type Concept, parseQuery } from '../../workspace/codebase/query.ts';
import { Field } from './field.ts';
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

const FIELDS: { weight: number; textOf: (tool: Searchable) => string }[] = [
  { weight: 3, textOf: ({ name }) => name.slice(0, MAX_NAME) },
  { weight: 1, textOf: ({ server }) => server.slice(0, MAX_NAME) },
  { weight: 1, textOf: ({ description }) => description.slice(0, MAX_DESCRIPTION) },
  { weight: 0.3, textOf: ({ inputSchema }) => textOfSchema(inputSchema) },
];

/** Finds tools by what they do, with BM25F. */
export class ToolIndex<Item extends Searchable> {
  readonly #items: readonly Item[];
  readonly #fields: { weight: number; field: Field }[];

  constructor(items: readonly Item[]) {
    this.#items = [...items];
    this.#fields = FIELDS.map(({ weight, textOf }) => ({ weight, field: new Field(items.map(textOf)) }));
  }

  /** The best first. Tools that share no word with the query are left out. */
  search(query: string, limit: number): Item[] {
    const scores = new Float64Array(this.#items.length);
    for (const concept of parseQuery(query.slice(0, MAX_QUERY)).concepts) this.#score(concept, scores);
    return this.#items
      .map((item, place) => ({ item, score: item.name === query.trim() ? Number.MAX_VALUE : (scores[place] ?? 0) }))
      .filter(({ score }) => score > 0)
      .toSorted((a, b) => b.score - a.score)
      .slice(0, Math.max(0, limit))
      .map(({ item }) => item);
  }

  #score({ terms, weight }: Concept, scores: Float64Array): void {
    const frequencies = new Map<number, number>();
    for (const [term, fit] of terms)
      for (const { field, weight: share } of this.#fields) field.addTo(frequencies, term, fit * share);
    const rarity = Math.log((scores.length + 1) / (frequencies.size + 0.5));
    for (const [place, frequency] of frequencies)
      scores[place] = (scores[place] ?? 0) + (weight * rarity * frequency) / (frequency + SATURATION);
  }
}
