import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayHold } from './when.ts';

const values: Record<string, unknown> = { yes: true, no: false, n: 3, word: 'a b', list: ['a b'], unset: null };
const valueOf = (key: string) => values[key];

test.for([
  ['unset', false],
  ["word == 'a b' && n >= 3 && n != 4", true],
  ['no == true || n < 3', false],
  ['word =~ /^A (b|c)$/i', true],
  ['word not in list', false],
  ['later && !later', true],
  ['later && no', false],
  ['word =~ /(/', true],
] as const)('%s can hold: %s', ([clause, expected]) => {
  expect(mayHold(clause, valueOf)).toBe(expected);
});

test('!, && and || bind as in JavaScript', async () => {
  const { clause } = fc.letrec<{ clause: string }>((tie) => ({
    clause: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom('yes', 'no'),
      fc.tuple(tie('clause'), fc.constantFrom(' && ', '||'), tie('clause')).map((parts) => parts.join('')),
      tie('clause').map((inner) => `!${inner}`),
      tie('clause').map((inner) => `(${inner})`),
    ),
  }));
  await fc.assert(
    fc.property(clause, (text) => {
      expect(mayHold(text, valueOf)).toBe(runInNewContext(text, values));
    }),
    { seed: 1 },
  );
});
