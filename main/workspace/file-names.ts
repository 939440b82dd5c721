import { listFiles } from './search.ts';

const MAX_FILES = 200_000;
const FRESH_MS = 10_000;
const RESULTS = 20;

interface Name {
  path: string;
  lower: string;
  /** Where its last part starts. */
  base: number;
}

function holdsInOrder(text: string, letters: string): boolean {
  let at = -1;
  for (const letter of letters) if ((at = text.indexOf(letter, at + 1)) < 0) return false;
  return true;
}

/** Lower is better. */
function rankOf({ lower, base }: Name, query: string): number | undefined {
  if (lower.startsWith(query, base)) return 0;
  if (lower.includes(query, base)) return 1;
  if (lower.includes(query)) return 2;
  return holdsInOrder(query.includes('/') ? lower : lower.slice(base), query) ? 3 : undefined;
}

/** Completes the names of a workspace's files. One listing serves the keystrokes of a few seconds. */
export function fileFinder(): (root: string, typed: string, conceal: (path: string) => boolean) => Promise<string[]> {
  let listing: { root: string; names: Promise<Name[]> } | undefined;
  const list = async (root: string, conceal: (path: string) => boolean): Promise<Name[]> => {
    const signal = AbortSignal.timeout(FRESH_MS);
    const { items } = await listFiles(root, { limit: MAX_FILES, includeIgnored: false, conceal, signal });
    return items
      .toSorted((a, b) => a.length - b.length)
      .map((path) => ({ path, lower: path.toLowerCase(), base: path.toLowerCase().lastIndexOf('/') + 1 }));
  };
  return async (root, typed, conceal) => {
    if (listing?.root !== root) {
      const own = (listing = { root, names: list(root, conceal) });
      setTimeout(() => (listing = listing === own ? undefined : listing), FRESH_MS).unref();
    }
    const query = typed.toLowerCase().replaceAll('\\', '/');
    const ranks: string[][] = [[], [], [], []];
    for (const name of await listing.names) {
      const rank = ranks[rankOf(name, query) ?? -1];
      if (rank && rank.length < RESULTS) rank.push(name.path);
    }
    return ranks.flat().slice(0, RESULTS);
  };
}
