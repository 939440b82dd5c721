import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Transcript } from './transcript.ts';

function transcribe(...chunks) {
  let text = '';
  const transcript = new Transcript((final) => (text += final));
  for (const chunk of chunks) transcript.write(chunk);
  transcript.end();
  return text;
}

function cut(stream, sizes) {
  const chunks = [];
  for (let at = 0; at < stream.length; at += chunks.at(-1).length)
    chunks.push(stream.slice(at, at + sizes[chunks.length % sizes.length]));
  return chunks;
}

const sizes = (max) => fc.array(fc.integer({ min: 1, max }), { minLength: 1 });

test.each([
  ['a progress bar', '10%\r50%\r100%\r\n', '100%\n'],
  ['a shorter line over a longer one', 'downloading\r\x1b[Kdone', 'done'],
  ['a spinner', 'wait |\b/\b-\b\x1b[Kok', 'wait ok'],
  ['lines that are redrawn', 'a 1\r\nb 1\r\n\x1b[2A\x1b[Ja 2\r\n', 'a 2\n'],
  ['a title and a link', '\x1b]0;title\x07\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\', 'link'],
  ['a full-screen program', 'before\r\n\x1b[?1049hhidden\x1b[?1049lafter', 'before\nafter'],
  ['a cleared screen', 'kept\r\n\x1b[H\x1b[2Jnext', 'kept\nnext'],
  ['line ends of a Windows file', 'a\r\r\nb\r\r\n', 'a\nb\n'],
])('leaves what a person would read of %s', (_name, stream, text) => {
  expect(transcribe(stream)).toBe(text);
});

test('keeps every character of coloured lines, however many and however cut', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', '\t', 'é', '😀', '[', 'm') });
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 400, size: 'max' }), sizes(5000), (lines, lengths) => {
      const stream = lines.map((text) => `\x1b[1;38:5:1m${text}\x1b[m`).join('\r\n');
      expect(transcribe(...cut(stream, lengths))).toBe(lines.join('\n'));
    }),
    { seed: 1 },
  );
});

test('gives the same text, free of controls, wherever a stream of redrawing is cut', async () => {
  const sequences = [
    '[A',
    '[2B',
    '[3C',
    '[D',
    '[G',
    '[H',
    '[J',
    '[K',
    '[1K',
    '[2K',
    '[31m',
    '[?1049h',
    '[?1049l',
    '7',
    '8',
  ];
  const others = ['word', 'x', '\r', '\n', '\r\n', '\b', '\x07', '\x1b]0;title\x07', '\x1b]8;;\x1b\\'];
  const unit = fc.constantFrom(...others, ...sequences.map((sequence) => `\x1b${sequence}`));
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), sizes(9), (stream, lengths) => {
      expect(transcribe(...cut(stream, lengths))).toBe(transcribe(stream));
      expect(transcribe(stream)).toMatch(/^[wordx \n]*$/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
