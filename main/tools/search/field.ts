import { countTerms } from '../../workspace/codebase/words.ts';

/** BM25's usual `b`: how much a long text's terms are discounted. */
const LENGTH_DISCOUNT = 0.75;

/** One text of every tool, such as its description, by term. */
export class Field {
  /** For each term, pairs of a tool's place and how often it has the term. */
  readonly #postings = new Map<string, number[]>();
  /** For each tool, what one occurrence counts for. */
  readonly #weights: number[];

  constructor(texts: readonly string[], weight: number) {
    const lengths = texts.map((text, place) => {
      let length = 0;
      countTerms(text).forEach((count, term) => {
        const postings = this.#postings.get(term);
        if (postings) postings.push(place, count);
        else this.#postings.set(term, [place, count]);
        length += count;
      });
      return length;
    });
    const typical = lengths.reduce((sum, length) => sum + length, 0) / lengths.filter(Boolean).length;
    this.#weights = lengths.map((length) => weight / (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * length) / typical));
  }

  /** Adds to each tool's frequency how often it has the term, for a text of typical length. */
  addTo(frequencies: Map<number, number>, term: string, fit: number): void {
    const postings = this.#postings.get(term) ?? [];
    for (let at = 0; at < postings.length; at += 2) {
      const place = postings[at] ?? 0;
      const frequency = (postings[at + 1] ?? 0) * (this.#weights[place] ?? 0);
      frequencies.set(place, (frequencies.get(place) ?? 0) + fit * frequency);
    }
  }
}
