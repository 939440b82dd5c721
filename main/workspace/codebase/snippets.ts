import { clipped } from '../source-text.ts';
import type { Chunk } from './chunks.ts';
import type { RankedFile } from './rank.ts';

const MAX_SHOWN_FILES = 8;
/** The first files get a second snippet, if it is nearly as good as their first. */
const FILES_WITH_TWO = 3;
const MAX_LINE_LENGTH = 240;
const MAX_SNIPPET_LENGTH = 2000;

export interface Snippet {
  /** From the root, with forward slashes. */
  path: string;
  /** Counted from 1. */
  first: number;
  last: number;
  text: string;
}

/** Shortens long lines more and more, since dropping the last lines could drop the one that was looked for. */
function fitted(lines: readonly string[], width = MAX_LINE_LENGTH): string {
  const text = lines.map((line) => clipped(line, width)).join('\n');
  return text.length <= MAX_SNIPPET_LENGTH ? text : fitted(lines, Math.floor(width * 0.9));
}

function snippetOf(path: string, { first, lines }: Chunk): Snippet[] {
  const [start, end] = [lines.findIndex((line) => line.trim()), lines.findLastIndex((line) => line.trim())];
  return start < 0
    ? []
    : [{ path, first: first + start, last: first + end, text: fitted(lines.slice(start, end + 1)) }];
}

export function snippetsOf(ranked: readonly RankedFile[]): Snippet[] {
  return ranked.slice(0, MAX_SHOWN_FILES).flatMap(({ path, chunks }, place) =>
    chunks
      .slice(0, place < FILES_WITH_TWO ? 2 : 1)
      .filter(({ score }, index) => index === 0 || score > 0.7 * (chunks[0]?.score ?? 0))
      .flatMap((chunk) => snippetOf(path, chunk)),
  );
}

export function formatSnippets(snippets: readonly Snippet[]): string {
  return snippets.map(({ path, first, last, text }) => `${path}:${first}-${last}\n${text}`).join('\n\n');
}
