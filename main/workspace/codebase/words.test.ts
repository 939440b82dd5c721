import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { countTerms, partsOf, startOf, stemOf } from './words.ts';

const seed = 6;

test('identifiers are cut into their parts, in any script', () => {
  const cases = {
    parseHTTPResponse: 'parse http response',
    MAX_RETRY_count: 'max retry count',
    userIDs: 'user ids',
    sha256Sum: 'sha 256 sum',
    größeÄndern: 'größe ändern',
    получитьЗаказ: 'получить заказ',
    get用户名称: 'get 用户 户名 名称',
    שלום_עולם: 'שלום עולם',
  };
  for (const [identifier, parts] of Object.entries(cases)) expect(partsOf(identifier).join(' ')).toBe(parts);
});

test('words give the same terms in every style of name', async () => {
  const capital = (word) => word[0].toUpperCase() + word.slice(1);
  await fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-z]{2,9}$/), { minLength: 2, maxLength: 5 }), (words) => {
      const snake = countTerms(words.join('_'));
      expect(countTerms(words.map(capital).join(''))).toEqual(snake);
      expect(countTerms(words.join('_').toUpperCase())).toEqual(snake);
      for (const word of [...words, words.join('')]) expect(snake.has(stemOf(word))).toBe(true);
    }),
    { seed },
  );
});

test('no term of any text holds syntax of a regular expression or a separator of the index', async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' })), (text) => {
      for (const term of countTerms(text).keys()) expect(term).toMatch(/^[\p{L}\p{M}\p{N}]+$/u);
    }),
    { seed, numRuns: 500 },
  );
});

test('a word begins with the start of its stem', () => {
  for (const word of ['entry', 'entries', 'hoping', 'visibility', 'relational', 'заказами'])
    expect(word.startsWith(startOf(stemOf(word))), word).toBe(true);
});
