import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commands } from '../../preload/contract/commands.ts';
import { rank } from './rank.ts';

const TITLES = [
  'Chat: Configure Tool Sets',
  'Chat: Configure Tools',
  'Chat: Reset Tool Confirmations',
  'Café (新しい)',
];
const best = (query: string, titles = TITLES) =>
  rank(
    titles.map((title) => ({ title })),
    query,
  )[0]?.title;

test.each([
  ['rtc', TITLES[2]],
  ['confirm reset', TITLES[2]],
  ['> RESET', TITLES[2]],
  ['cnfrm', TITLES[2]],
  ['configure tools', TITLES[1]],
  ['conf', TITLES[0]],
  ['cafe (', TITLES[3]],
  ['しい', TITLES[3]],
  ['.*', undefined],
])('%s finds %s', (query, title) => expect(best(query)).toBe(title));

test('a command’s own title finds it first, and no two share a key', () => {
  const all = Object.values(commands);
  const titles = all.map(({ group, label }) => (group ? `${group}: ${label}` : label));
  expect(titles.map((title) => best(title, titles))).toEqual(titles);
  const keys = all.flatMap(({ key, shift }) => (key ? `${key} ${shift}` : []));
  expect(new Set(keys).size).toBe(keys.length);
});

test('any of a title’s characters, in order, find it', async () => {
  const typed = fc
    .string({ minLength: 1 })
    .chain((title) => fc.tuple(fc.constant(title), fc.subarray(title.split(''))));
  await fc.assert(
    fc.property(typed, ([title, letters]) => {
      expect(best(letters.join(''), [title])).toBe(title);
    }),
    { seed: 9 },
  );
});
