import { createContext, use } from 'react';

/** The words of the search that the enclosing titles do not hold. */
export const SoughtWords = createContext<readonly string[]>([]);

export function missingWords(words: readonly string[], ...texts: (string | undefined)[]): string[] {
  const text = words.length > 0 ? texts.join(' ').toLowerCase() : '';
  return words.filter((word) => !text.includes(word));
}

/** Tells whether something with these texts is shown. It must then carry `data-found`, or a search hides its section. */
export function useFinder(): (...texts: (string | undefined)[]) => boolean {
  const words = use(SoughtWords);
  return (...texts) => missingWords(words, ...texts).length === 0;
}
