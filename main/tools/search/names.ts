import { identifiersOf, partsOf } from '../../workspace/codebase/words.ts';

const keyOf = (text: string): string => identifiersOf(text).join('').replaceAll('_', '').toLowerCase();

/**
 * Tells how plainly a query names a tool: 3 if it is the name, 2 if it is so but for case, separators or the server in
 * front, 1 if it holds a name of several words as written, and else 0.
 */
export function namedBy(query: string): (tool: Names) => number {
  const key = keyOf(query);
  const words = query.match(/[\p{L}\p{M}\p{N}_]+(?:[.-][\p{L}\p{M}\p{N}_]+)*/gu) ?? [];
  const mentioned = new Set(words.filter((word) => partsOf(word).length > 1));
  return ({ name, keys }) => {
    if (name === query) return 3;
    if (key && keys.includes(key)) return 2;
    return mentioned.has(name) ? 1 : 0;
  };
}

export interface Names {
  name: string;
  keys: string[];
}

export function namesOf(server: string, name: string): Names {
  const key = keyOf(name);
  return { name, keys: [key, keyOf(server) + key] };
}
