import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { referencesIn, writeReference } from './references.ts';

test.each([
  ['#fetch https://a.example/#problems, then (#changes).', ['fetch', 'changes']],
  ['fix #123 and a#b and &#x20; and ## heading', []],
  ['`#edit` and ``a ` #edit`` but #search.', ['search']],
  ['```sh\r\n#edit\r\n```\r\n#usages\n~~~\n#edit', ['usages']],
  ['an odd ` and #github/get_commit: #github/*', ['github/get_commit', 'github/*']],
  ['看，#文档/说明.md。 #file:"a b.txt" #tool:7', ['文档/说明.md', 'a b.txt', '7']],
  [`<a href="#edit">, [up](#search), $('#edit'), on(x, '#read'), { id: "#web" }, url(#edit)`, []],
  ['#search {\n#edit:hover {\n#read, #web {\n#edit > a {\n  #read() {\n  #todo = []\n  #edit;\n    #edit\n\t#edit', []],
  [
    'Use "#search"; then #changes; #usages: of x, #read + all\n  - #edit\n    #file:a.ts',
    ['search', 'changes', 'usages', 'read', 'edit', 'a.ts'],
  ],
])('%j', (text, names) => {
  expect(referencesIn(text).map(({ name }) => name)).toEqual(names);
});

test('a written reference is read back', async () => {
  const name = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !text.includes('"'));
  const property = fc.property(name, fc.constantFrom(undefined, 'file'), (text, kind) => {
    expect(referencesIn(`See ${writeReference(text, kind)} now`).map((each) => each.name)).toEqual([text]);
  });
  await fc.assert(property, { seed: 8, numRuns: 500 });
});
