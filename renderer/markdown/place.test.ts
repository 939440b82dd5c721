import { expect, test } from 'vitest';
import { placeInCode } from './place.ts';

test.each([
  ['src/a.ts:12', 'src/a.ts', 12],
  ['a.ts:12:3', 'a.ts', 12],
  ['a.ts:12-20', 'a.ts', 12],
  ['bin/run#L4', 'bin/run', 4],
  ['C:\\code\\a.cs:7', 'C:\\code\\a.cs', 7],
])('%s is a place', (text, path, line) => expect(placeInCode(text)).toEqual({ path, line }));

test.each(['localhost:3000', '127.0.0.1:80', 'example.com:443', 'http://a.b:80', '12:30', 'a.ts', 'node:20'])(
  '%s is not',
  (text) => expect(placeInCode(text)).toBeUndefined(),
);
