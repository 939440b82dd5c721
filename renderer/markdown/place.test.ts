import { expect, test } from 'vitest';
import { placeInCode, splitPlaces } from './place.ts';

test.each([
  ['src/a.ts:12', 'src/a.ts', 12],
  ['a.ts:12:3', 'a.ts', 12],
  ['a.ts:12-20', 'a.ts', 12],
  ['Makefile:3', 'Makefile', 3],
  ['bin/run#L4', 'bin/run', 4],
  ['C:\\code\\a.cs:7', 'C:\\code\\a.cs', 7],
])('%s is a place', (text, path, line) => expect(placeInCode(text)).toEqual({ path, line }));

test.each(['localhost:3000', '127.0.0.1:80', 'example.com:443', 'http://a.b:80', '12:30', 'a.ts', 'node:20'])(
  '%s is not',
  (text) => expect(placeInCode(text)).toBeUndefined(),
);

test('in prose, only what is clearly a file and a line is a place', () => {
  const prose = 'See src/a.xyz:12, (b.py:3) and Makefile:3. Not db.prod:5432, and/or:2, 12:30 or example.com/a:80.';
  const pieces = splitPlaces(prose);
  expect(pieces.flatMap(({ text, place }) => (place ? text : []))).toEqual(['src/a.xyz:12', 'b.py:3', 'Makefile:3']);
  expect(pieces.map(({ text }) => text).join('')).toBe(prose);
});
