import { findWords } from '../search.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import type { Occurrences } from './rank.ts';
import type { SourceFile } from './source-files.ts';
import { countTerms, levelOf, startOf } from './words.ts';

/** Gives what the index would, without one: ripgrep picks out the identifiers that may hold a term. */
export async function scan(
  root: string,
  files: readonly SourceFile[],
  terms: readonly string[],
  signal: AbortSignal,
): Promise<Occurrences> {
  const wanted = new Set(files.map(({ path }) => path));
  const occurrences: Occurrences = new Map(terms.map((term) => [term, new Map()]));
  // Secret files are not among the wanted ones.
  const options = { includeIgnored: false, conceal: (): boolean => false, signal };
  for await (const [path = '', words = ''] of findWords(root, terms.map(startOf), MAX_FILE_BYTES, options)) {
    if (!wanted.has(path)) continue;
    for (const [term, count] of countTerms(words)) occurrences.get(term)?.set(path, levelOf(count));
  }
  return occurrences;
}
