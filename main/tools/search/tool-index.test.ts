import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOfSchema } from './schema-text.ts';
import { type Searchable, ToolIndex } from './tool-index.ts';

const seed = 8;

function tool(server: string, name: string, description = '', inputSchema = {}): Searchable {
  return { server, name, description, inputSchema };
}

function find(tools: Searchable[], query: string, limit = 10): string[] {
  return new ToolIndex(tools).search(query, limit).map(({ server, name }) => `${server}/${name}`);
}

const tools = [
  tool('github', 'create_issue', 'Opens an issue in a repository.'),
  tool('gitlab', 'create_issue', 'Opens an issue in a project.'),
  tool('disk', 'removeDirectory', 'Takes away a directory.'),
  tool('clock', 'now', 'The time in a timezone.'),
  tool('paint', 'draw', '', { properties: { shape: { anyOf: [{ enum: ['hexagon'] }] } } }),
  tool('qx', 'yb', '查询城市的天气预报和潮汐'),
  tool('ru', 'zk', 'Возвращает заказы покупателя'),
  tool('jp', 'kr', 'カレンダーに予定を入れる'),
];

test.each([
  ['creating issues on GitLab', 'gitlab/create_issue'],
  ['gitlab/create_issue', 'gitlab/create_issue'],
  ['delete a folder', 'disk/removeDirectory'],
  ['time zone', 'clock/now'],
  ['hexagons', 'paint/draw'],
  ['ｈｅｘａｇｏｎ', 'paint/draw'],
  ['潮汐', 'qx/yb'],
  ['покупатели', 'ru/zk'],
  ['カレンダー', 'jp/kr'],
])('%s finds %s', (query, first) => {
  expect(find(tools, query)[0]).toBe(first);
});

test('nothing is found without a word in common', () => {
  for (const query of ['', ' ', '.*', 'zebra', '__proto__']) expect(find(tools, query)).toEqual([]);
  expect(find([], 'issue')).toEqual([]);
  expect(find(tools, 'issue', -1)).toEqual([]);
});

test('a tool that is named comes before one that matches more words', () => {
  const rivals = [tool('a', 'list_pods_logs', 'List pods, list pods with logs.'), tool('b', 'list-pods')];
  for (const query of ['list-pods', 'ListPods', 'b.list-pods', 'call list-pods for logs.'])
    expect(find(rivals, query)[0]).toBe('b/list-pods');
  expect(find(rivals, 'list the pods for logs')[0]).toBe('a/list_pods_logs');
});

test('of equal tools, the one whose server is about the query comes first', () => {
  const equal = [tool('a', 'export'), tool('a', 'paint'), tool('b', 'export'), tool('b', 'invoices')];
  expect(find(equal, 'export invoices').filter((name) => name.endsWith('export'))).toEqual(['b/export', 'a/export']);
});

test('tools of one name leave room for another', () => {
  const crowd = ['a', 'b', 'c'].map((server) => tool(server, 'mail', 'Sends mail.'));
  expect(find([...crowd, tool('d', 'mail_draft', 'Sends mail later.')], 'sends mail', 3)).toContain('d/mail_draft');
});

test('only the start of a huge description or schema is read', () => {
  const filler = 'lorem '.repeat(100_000);
  const properties: Record<string, unknown> = { outer: { description: `${filler} omega` } };
  const huge = [tool('a', 'b', `alpha ${filler} omega`, { properties })];
  expect(['alpha', 'outer', 'omega'].map((query) => find(huge, query).length)).toEqual([1, 1, 0]);

  const endless: Record<string, unknown> = {};
  endless.anyOf = [endless, endless];
  expect(textOfSchema(endless)).toBe('');
  expect(textOfSchema({ enum: Array.from({ length: 500_000 }, () => 'many words') }).length).toBeLessThanOrEqual(2000);
});

test('any tool is first for its own name, and a lower limit only shortens the results', async () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.lorem());
  const anyTool = fc.record({
    server: text,
    name: text.filter((name) => name.trim() !== ''),
    description: text,
    inputSchema: fc.dictionary(fc.constantFrom('properties', 'items', 'enum', 'anyOf', 'description'), fc.jsonValue()),
  });
  await fc.assert(
    fc.property(fc.array(anyTool, { minLength: 1 }), text, fc.nat(5), (items, query, limit) => {
      const index = new ToolIndex(items);
      for (const { name } of items) expect(index.search(name, 1)[0]?.name).toBe(name);
      const all = index.search(query, Infinity);
      expect(new Set(all).size).toBe(all.length);
      expect(index.search(query, limit)).toEqual(all.slice(0, limit));
    }),
    { seed },
  );
});
