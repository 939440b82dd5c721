const MIN_LINES = 8;
export const MAX_CHUNK_LINES = 40;

const NAME = String.raw`([\p{L}_$][\p{L}\p{N}_$]*)`;
const MODIFIERS = String.raw`(?:(?:export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|abstract|final|async|unsafe|override|open|data|sealed|typedef|local) )*`;
const KEYWORDS =
  'class|def|defp|defmodule|enum|fn|fun|func|function|impl|interface|module|namespace|object|protocol|record|struct|sub|trait|type|#define';

/** Definitions by their look, which serves for any language and for files that do not parse. */
const DEFINITIONS = [
  String.raw`^\s*${MODIFIERS}(?:${KEYWORDS})\*? (?:\([^)]*\) )?(?:self\.)?${NAME}`,
  String.raw`^${MODIFIERS}(?:const|let|var|val) ${NAME}(?!.*\brequire\()`,
  String.raw`^\s*(?:\w+ )*${NAME} ?[:=] (?:async )?(?:function\b|\([^()]*\)[^=()]*=>)`,
  // Methods, and functions that start with their type.
  String.raw`^\s*(?!(?:if|else|for|foreach|while|switch|catch|return|await|new|match)\b)(?:[\w<>\[\],:*&?]+ )*[*&#]?(?:\w+::)?${NAME}\([^()]*\)[^(){};=]*\{$`,
  String.raw`^(?:\w+ )+\**${NAME}\([^;]*[,)]$`,
  String.raw`^([A-Z][A-Z\d_]+) ?[:=]`,
].map((source) => new RegExp(source, 'u'));
const MAX_DEFINITION_LENGTH = 200;
/** Comments and decorators belong to what follows them. */
const PREAMBLE = /^\s*(?:\/\/|\/?\*|#|@|--)/;

export interface Chunk {
  /** Counted from 1. */
  first: number;
  lines: string[];
  /** The names that it defines. */
  defines: string[];
}

function definedBy(line: string): string | undefined {
  if (line.length > MAX_DEFINITION_LENGTH) return undefined;
  for (const definition of DEFINITIONS) {
    const name = definition.exec(line)?.[1];
    if (name) return name;
  }
  return undefined;
}

/** Cuts a file before definitions where it can, else at blank lines. Every line is in exactly one chunk. */
export function chunksOf(text: string): Chunk[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  const names = lines.map(definedBy);
  const starts = new Set<number>();
  for (const [index, name] of names.entries()) {
    if (!name) continue;
    let start = index;
    while (start > 0 && !names[start - 1] && PREAMBLE.test(lines[start - 1] ?? '')) start--;
    starts.add(start);
  }

  const endFrom = (start: number): number => {
    const limit = start + MAX_CHUNK_LINES;
    let afterBlank = limit;
    for (let end = start + MIN_LINES; end <= limit; end++) {
      if (end >= lines.length || starts.has(end)) return end;
      if (!lines[end - 1]?.trim()) afterBlank = end;
    }
    return afterBlank;
  };
  const chunks: Chunk[] = [];
  for (let start = 0; start < lines.length;) {
    const end = endFrom(start);
    const defines = names.slice(start, end).filter((name) => name !== undefined);
    chunks.push({ first: start + 1, lines: lines.slice(start, end), defines });
    start = end;
  }
  return chunks;
}
