import { expect, test } from 'vitest';
import { bestMatches, referenceAt } from './reference-items.ts';

const at = (marked: string) => referenceAt(marked.replace('|', ''), marked.indexOf('|'));

test.each([
  ['#|', { name: '', index: 0 }],
  ['see (#rea|der)', { name: 'rea', index: 5 }],
  ['`code` #src/a.|', { name: 'src/a.', index: 7 }],
  ['#file:12|', { name: '12', kind: 'file' }],
  ['#file:"my no|', { name: 'my no', kind: 'file' }],
  ['```\nx\n```\n#查|', { name: '查' }],
])('%j is being completed', (text, expected) => expect(at(text)).toMatchObject(expected));

test.each([
  'fix #123|',
  'C#|',
  '##|',
  '#edit |',
  '#edit,|',
  '#file:"a b"|',
  'https://example.com/(#top|',
  '`color: #f|`',
  '`color: #f|',
  '```c\n#inc|',
  '```c\n#inc|\n```',
])('%j is plain text', (text) => expect(at(text)).toBeUndefined());

test('the whole name comes first, then its start, a word in it, and any part', () => {
  const items = ['research', 'web/search', 'other', 'searchResults', 'search'].map((name) => ({
    name,
    keys: [name.toLowerCase()],
  }));
  expect(bestMatches(items, 'Search', 9).map(({ name }) => name)).toEqual([
    'search',
    'searchResults',
    'web/search',
    'research',
  ]);
});
