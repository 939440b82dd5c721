import { countTerms, identifiersOf, startOf } from '../../workspace/codebase/words.ts';

/** BM25's usual `b`: how much a long text's terms are discounted. */
const LENGTH_DISCOUNT = 0.75;

/** For each term, by a tool's place, how often the tool has it, weighted and for a text of typical length. */
export type Frequencies = Map<string, Map<number, number>>;

interface Word {
  /** In lower case and without underscores, so that it holds the start of each of its terms. */
  letters: string;
  /** A tool's place for each time that the word occurs there. */
  places: number[];
}

/**
 * One text of every tool, such as its description. Cutting and stemming every word would double the time to build it,
 * so that is left until a query comes near the word.
 */
export class Field {
  readonly #words = new Map<string, Word>();
  /** For each tool, what one occurrence counts for. */
  readonly #weights: number[];

  constructor(texts: readonly string[], weight: number) {
    texts.forEach((text, place) => {
      for (const identifier of identifiersOf(text)) {
        const word = this.#words.get(identifier);
        if (word) word.places.push(place);
        else this.#words.set(identifier, { letters: identifier.toLowerCase().replaceAll('_', ''), places: [place] });
      }
    });
    const typical = texts.reduce((sum, { length }) => sum + length, 0) / texts.filter(Boolean).length;
    this.#weights = texts.map(({ length }) => weight / (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * length) / typical));
  }

  /** Counts the terms that `frequencies` has. */
  addTo(frequencies: Frequencies): void {
    // Terms are made of letters and digits, so none needs escaping.
    const near = new RegExp(Array.from(frequencies.keys(), startOf).join('|'));
    this.#words.forEach(({ letters, places }, identifier) => {
      if (!near.test(letters)) return;
      for (const term of countTerms(identifier).keys()) {
        const counts = frequencies.get(term);
        if (counts)
          for (const place of places) counts.set(place, (counts.get(place) ?? 0) + (this.#weights[place] ?? 0));
      }
    });
  }
}
