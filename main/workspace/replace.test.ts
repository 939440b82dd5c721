import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { replaceOnce } from './replace.ts';

const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '$&', '😀', '😁'), maxLength: 8 });
const crlf = (it: string) => it.replaceAll('\n', '\r\n');
const ends = fc.constantFrom((it: string) => it, crlf);
const options = { seed: 1, numRuns: 500 };

test('the one match is replaced in the file’s line ends, whichever the model uses', async () => {
  const property = fc.property(text, text, text, text, ends, ends, (head, old, tail, added, ofFile, ofModel) => {
    const replaced = replaceOnce(ofFile(`\n${head}<${old}>${tail}`), ofModel(`<${old}>`), ofModel(added));
    expect(replaced).toBe(ofFile(`\n${head}${added}${tail}`));
  });
  await fc.assert(property, options);
});

test('in a file of mixed line ends, the lines around the change keep theirs', async () => {
  const mixed = fc.string({ unit: fc.constantFrom('a', '\n', '\r\n'), maxLength: 8 });
  const property = fc.property(mixed, mixed, (head, tail) => {
    const asModel = (word: string) => `${head}${word}${tail}`.replaceAll('\r', '');
    expect(replaceOnce(`${head}X${tail}`, asModel('X'), asModel('Y'))).toBe(`${head}Y${tail}`);
  });
  await fc.assert(property, options);
});

test.each([
  ['a\nb\na\n', 'a', /line 1 and line 3/],
  ['aaa', 'aa', /more than one place/],
  ['x\n\tif (a) {\n', '  if (a) {', /not found\. Its first line is at line 2/],
  ['a', '', /empty/],
  ['new', 'new', /the same/],
])('in %j, replacing %j is refused with the reason', (file, old, message) => {
  expect(() => replaceOnce(file, old, 'new')).toThrow(message);
});
