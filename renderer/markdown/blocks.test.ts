import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_BLOCKS, parseBlocks } from './blocks.ts';

const lines = [
  '',
  '',
  'text',
  '# Title',
  '===',
  '- item',
  '1. item',
  '  more',
  '    code',
  '```',
  '```js',
  '> quote',
  '| a | b |',
  '|---|---|',
  '---',
  '<div>',
  '<!--',
  '-->',
  '[a]',
  '[a]: /url',
  '\tTab',
  'CR\r',
];

test('a text that grows piece by piece is parsed as it would be whole', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...lines), { maxLength: 25, size: 'max' }),
      fc.integer({ min: 1, max: 9 }),
      (chosen, step) => {
        const text = chosen.join('\n');
        let blocks = NO_BLOCKS;
        for (let end = step; end < text.length + step; end += step) blocks = parseBlocks(blocks, text.slice(0, end));
        expect(blocks.tokens).toEqual(parseBlocks(NO_BLOCKS, text).tokens);
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});

test('earlier blocks are not parsed again', () => {
  const before = parseBlocks(NO_BLOCKS, 'One\n\nTwo\n\nThree\n\nFo');
  expect(parseBlocks(before, `${before.text}ur`).tokens[2]).toBe(before.tokens[2]);
});
