/** Without case or accents. */
const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Whether the letters are the starts of words, in order, as `restc` is of `reset tool confirmations`. */
function abbreviates(letters: string, words: readonly string[]): boolean {
  const reached = new Set([0]);
  for (const word of words) {
    for (const from of new Set(reached))
      for (let at = 0; at < word.length && word[at] === letters[from + at]; at++) reached.add(from + at + 1);
  }
  return reached.has(letters.length);
}

function holdsInOrder(text: string, letters: string): boolean {
  let next = 0;
  for (const letter of letters) if ((next = text.indexOf(letter, next) + 1) === 0) return false;
  return true;
}

/** Lower is better. */
function costOf(term: string, text: string, words: readonly string[]): number {
  if (words.some((word) => word.startsWith(term))) return 0;
  if (abbreviates(term, words)) return 1;
  if (text.includes(term)) return 2;
  return holdsInOrder(text, term) ? 4 : Infinity;
}

/** The items that fit every word of a query, the best first. Equally good ones keep their order. */
export function rank<Item extends { title: string }>(items: readonly Item[], query: string): Item[] {
  // In VS Code, a command is typed after `>`.
  const typed = folded(query).replace(/^\s*>/, '').trim();
  const terms = typed.match(/[^\s:]+/g) ?? [];
  if (terms.length === 0) return [...items];
  return items
    .map((item) => {
      const text = folded(item.title);
      const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
      const isWhole = text === typed || text.endsWith(`: ${typed}`);
      const isPhrase = terms.length > 1 && text.includes(typed);
      if (isWhole || isPhrase) return { item, cost: isWhole ? -2 : -1 };
      return { item, cost: terms.reduce((sum, term) => sum + costOf(term, text, words), 0) };
    })
    .filter(({ cost }) => cost < Infinity)
    .toSorted((a, b) => a.cost - b.cost)
    .map(({ item }) => item);
}
