import { countTerms, identifiersOf } from '../../workspace/codebase/words.ts';

/** BM25's usual `b`: how much a long text's terms are discounted. */
const LENGTH_DISCOUNT = 0.75;

/** One text of every tool, such as its description, by term. */
export class Field {
  /** For each term, a tool's place for each time that it occurs there. */
  readonly #postings = new Map<string, number[]>();
  /** For each tool, what one occurrence counts for. */
  readonly #weights: number[];

  constructor(texts: readonly string[], weight: number) {
    const known = new Map<string, number[][]>();
    const lengths = texts.map((text, place) => {
      let length = 0;
      for (const identifier of identifiersOf(text)) {
        let lists = known.get(identifier);
        if (!lists) known.set(identifier, (lists = this.#postingsOf(identifier)));
        for (const places of lists) places.push(place);
        length += lists.length;
      }
      return length;
    });
    const typical = lengths.reduce((sum, length) => sum + length, 0) / lengths.filter(Boolean).length;
    this.#weights = lengths.map((length) => weight / (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * length) / typical));
  }

  /** Adds to each tool's frequency how often it has the term, for a text of typical length. */
  addTo(frequencies: Map<number, number>, term: string, fit: number): void {
    for (const place of this.#postings.get(term) ?? [])
      frequencies.set(place, (frequencies.get(place) ?? 0) + fit * (this.#weights[place] ?? 0));
  }

  #postingsOf(identifier: string): number[][] {
    const lists: number[][] = [];
    for (const term of countTerms(identifier).keys()) {
      const places = this.#postings.get(term) ?? [];
      this.#postings.set(term, places);
      lists.push(places);
    }
    return lists;
  }
}
