import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { partsOf } from './parts.ts';

const filler = (count) =>
  Array.from({ length: count }, (_, index) => `## Topic ${index}\n\n${'Plain words. '.repeat(20)}`);

test.each([
  ['when are vouchers expiring?', 'A `voucherCode` expires in May.'],
  ['有効期限', 'クーポンの有効期限は五月です。'],
])('the passage that fits "%s" comes first, under its headings', (query, passage) => {
  const text = ['# Shop', ...filler(20), '## Refunds', passage, ...filler(20)].join('\n\n');
  const parts = partsOf(text, query, 1000);
  expect(parts[0].split('\n\n').slice(0, 3)).toEqual(['# Shop', '## Refunds', passage]);
  expect(parts.join('').split(passage)).toHaveLength(2);
});

test('a text without breaks is cut between characters, and a short one not at all', () => {
  const text = `a${'😀'.repeat(500)}`;
  const parts = partsOf(text, undefined, 101);
  expect(parts.join('')).toBe(text);
  expect(parts.every((part) => part.isWellFormed() && part.length <= 101)).toBe(true);
  expect(partsOf('a\n\nb', 'b', 100)).toEqual(['a\n\nb']);
});

const SHAPES = {
  heading: () => '## Heading',
  paragraph: (words) => words.join(' '),
  code: (words) => ['````js', '# no heading', '```', ...words.map((word) => `  ${word}`), '````'].join('\n'),
  table: (words) => ['| A | B |', '| --- | --- |', ...words.map((word) => `| ${word} | x |`)].join('\n'),
};

test('parts fit, and hold each word once in the kind of block that it came from', async () => {
  const block = fc.tuple(fc.constantFrom(...Object.keys(SHAPES)), fc.integer({ min: 1, max: 80 }));
  const query = fc.constantFrom(undefined, 'table', 'code 12', 'heading', '(*');
  await fc.assert(
    fc.property(fc.array(block), query, fc.integer({ min: 120, max: 3000 }), (blocks, words, size) => {
      let count = 0;
      const text = blocks
        .map(([kind, length]) => SHAPES[kind](Array.from({ length }, () => `${kind}_${count++}`)))
        .join('\n\n');
      const parts = partsOf(text, words, size);
      expect(Math.max(...parts.map((part) => part.length))).toBeLessThanOrEqual(size);
      const found = parts
        .flatMap((part) => marked.lexer(part))
        .flatMap(({ type, raw }) => (raw.match(/_\d+/g) ?? []).map((number) => type + number));
      const expected = text.match(/[a-z]+_\d+/g) ?? [];
      expect(words ? found.toSorted() : found).toEqual(words ? expected.toSorted() : expected);
    }),
    { seed: 1, numRuns: 100 },
  );
});
