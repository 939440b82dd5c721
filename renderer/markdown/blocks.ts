import { Lexer, type MarkedToken } from 'marked';

/** A text as Markdown blocks. Those before `settledLength` can no longer change, whatever is appended. */
export interface Blocks {
  text: string;
  tokens: MarkedToken[];
  settled: number;
  settledLength: number;
}

export const NO_BLOCKS: Blocks = { text: '', tokens: [], settled: 0, settledLength: 0 };

/** A definition gives its meaning to links anywhere, so a text with one is always parsed whole. */
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;

/** Parses only the end of a text that has grown. Settled blocks keep their identity, so they are not drawn again. */
export function parseBlocks(previous: Blocks, source: string): Blocks {
  const text = source.replace(/\r\n?/g, '\n');
  if (text === previous.text) return previous;
  const grown = text.startsWith(previous.text.slice(0, previous.settledLength)) && !DEFINITION.test(text);
  const { tokens: old, settled, settledLength } = grown ? previous : NO_BLOCKS;
  const fresh = new Lexer({ gfm: true }).lex(text.slice(settledLength)) as MarkedToken[];
  // The last block may yet turn out to continue the one before it: "1" becomes "1. " after a list.
  const starts = fresh.flatMap(({ type }, index) => (type === 'space' ? [] : [index]));
  const open = starts.at(-2) ?? 0;
  const done = fresh
    .slice(0, open)
    .map(({ raw }) => raw)
    .join('');
  const exact = text.startsWith(done, settledLength);
  return {
    text,
    tokens: [...old.slice(0, settled), ...fresh],
    settled: settled + (exact ? open : 0),
    settledLength: settledLength + (exact ? done.length : 0),
  };
}
