/** A piece of a text that is well-formed Markdown by itself. */
export interface Passage {
  text: string;
  /** The headings that it stands under, from the top. One that it starts with is not among them. */
  headings: string[];
}

interface Block {
  kind: 'heading' | 'code' | 'table' | 'prose';
  /** Each with its line break. The empty lines that follow a block are its last. */
  lines: string[];
}

const FENCE = /^([ \t>]*)(`{3,}(?=[^`]*$)|~{3,})/;
const TABLE_RULE = /^(?=[^|]*\|)(?=[^-]*-)[ \t:|-]+\r?\n?$/;
/** About what one thought takes. Passages are ranked one by one. */
const PASSAGE_LENGTH = 1500;

function closes(line: string, fence: string): boolean {
  const [whole = '', , marks = ''] = FENCE.exec(line) ?? [];
  return marks.startsWith(fence) && !line.slice(whole.length).trim();
}

function* blocksOf(text: string): Generator<Block> {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const line = (index: number): string => lines[index] ?? '';
  function kindAt(index: number): Block['kind'] {
    if (FENCE.test(line(index))) return 'code';
    if (/^#{1,6} /.test(line(index))) return 'heading';
    return line(index).includes('|') && TABLE_RULE.test(line(index + 1)) ? 'table' : 'prose';
  }
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const kind = kindAt(start);
    if (kind === 'code') {
      const fence = FENCE.exec(line(start))?.[2] ?? '';
      while (end < lines.length) if (closes(line(end++), fence)) break;
    } else if (kind === 'table') while (line(end).includes('|')) end++;
    else if (kind === 'prose') while (line(end).trim() && kindAt(end) === 'prose') end++;
    while (end < lines.length && !line(end).trim()) end++;
    yield { kind, lines: lines.slice(start, end) };
  }
}

/** Cuts after a space or a comma if there is one, and never within a character. */
function* cutLine(line: string, room: number): Generator<string> {
  let start = 0;
  while (line.length - start > room) {
    const piece = line.slice(start, start + room);
    const gap = Math.max(piece.lastIndexOf(' '), piece.lastIndexOf(',')) + 1;
    const length = gap > room / 2 ? gap : room - Number(room > 1 && /[\uD800-\uDBFF]$/.test(piece));
    yield piece.slice(0, length);
    start += length;
  }
  yield line.slice(start);
}

function packLines(lines: string[], room: number): string[] {
  const pieces: string[] = [];
  let piece = '';
  for (const line of lines)
    for (const bit of cutLine(line, room)) {
      if (piece.length + bit.length > room) {
        pieces.push(piece);
        piece = '';
      }
      piece += bit;
    }
  return [...pieces, piece];
}

/** Each piece of code gets its fences, and each piece of a table its header. */
function cutBlock({ kind, lines }: Block, room: number): string[] {
  const whole = lines.join('');
  if (whole.length <= (kind === 'prose' ? Math.min(room, PASSAGE_LENGTH * 2) : room)) return [whole];
  const headLength = kind === 'code' ? 1 : kind === 'table' ? 2 : 0;
  const head = lines.slice(0, headLength).join('');
  const [opening = '', , fence = ''] = (kind === 'code' && FENCE.exec(head)) || [];
  const tail = opening ? `${opening}\n\n` : '\n';
  const left = room - head.length - tail.length - 1;
  if (!head || left < room / 4) return packLines(lines, Math.min(room, PASSAGE_LENGTH));
  const last = lines.findLastIndex((line) => line.trim());
  const body = lines.slice(headLength, fence && closes(lines[last] ?? '', fence) ? last : last + 1);
  return packLines(body, left).map((piece) => head + piece + (piece.endsWith('\n') ? '' : '\n') + tail);
}

/** The text in order, in passages of at most `room` characters. */
export function passagesOf(text: string, room: number): Passage[] {
  const passages: Passage[] = [];
  let headings: string[] = [];
  let isOnlyHeading = false;
  for (const block of blocksOf(text)) {
    const heading = block.kind === 'heading' ? block.lines[0]?.trim() : undefined;
    if (heading) headings = headings.filter((above) => above.indexOf(' ') < heading.indexOf(' '));
    for (const piece of cutBlock(block, room)) {
      const last = passages.at(-1);
      // Code stays with the words that lead up to it, and a heading with what follows.
      const limit = isOnlyHeading || block.kind === 'code' ? room : Math.min(room, PASSAGE_LENGTH);
      const isOpen = last && !heading && (isOnlyHeading || last.text.length < PASSAGE_LENGTH);
      if (isOpen && last.text.length + piece.length <= limit) last.text += piece;
      else passages.push({ text: piece, headings });
      isOnlyHeading = !!heading;
    }
    if (heading) headings = [...headings, heading];
  }
  return passages;
}
