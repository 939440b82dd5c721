import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import type { Files } from '../../../e2e/support/scratch.ts';

async function setUp(files: Files, folder = '.') {
  const { backend, call, scratch } = await startBackend({ files });
  const root = join(scratch.root, folder);
  const chat = backend.chats.create(root, { agent: 'ask', model: '', level: 'ask', tools: null });
  return {
    root,
    find: async (query: string, more = {}) => (await call(chat, 'file_search', { query, ...more })).split('\n'),
    grep: async (query: string, more = {}) => (await call(chat, 'grep_search', { query, ...more })).split('\n'),
  };
}
const holding = (text: string, names: string) => Object.fromEntries(names.split(' ').map((name) => [name, text]));

test('files are found by name, glob or folder', async () => {
  const { find } = await setUp(holding('', 'a.ts src/a.ts src/b.js src/deep/c.ts app/[id]/page.ts .config/d.js'));
  const cases = {
    'a.ts': 'a.ts src/a.ts',
    './a.ts': 'a.ts',
    './*.ts': 'a.ts',
    '*.js': '.config/d.js src/b.js',
    '!*.ts': '.config/d.js src/b.js',
    'src/*.{ts,js}': 'src/a.ts src/b.js',
    '**/deep/*.ts': 'src/deep/c.ts',
    'deep/c.ts': 'src/deep/c.ts',
    PAG: 'app/[id]/page.ts',
    'deep/c': 'src/deep/c.ts',
    src: 'src/a.ts src/b.js src/deep/c.ts',
    'app/[id]': 'app/[id]/page.ts',
    'app/[id]/*.ts': 'app/[id]/page.ts',
  };
  for (const [query, expected] of Object.entries(cases)) expect((await find(query)).join(' '), query).toBe(expected);
});

test('an absolute glob works in a workspace whose name has brackets', async () => {
  const { find, root } = await setUp({ 'copy (1)/src/a.ts': '' }, 'copy (1)');
  expect(await find(join(root, '**/*.ts'))).toEqual(['src/a.ts']);
});

test('text is found literally or by pattern, ignoring case unless the query has a capital', async () => {
  const { grep } = await setUp({ 'a.ts': 'f(x)\r\nF(y)\r\n', 'b.md': '--files\n' });
  expect(await grep('f(')).toEqual(['a.ts:1: f(x)', 'a.ts:2: F(y)']);
  expect(await grep('F(')).toEqual(['a.ts:2: F(y)']);
  expect(await grep('(?<=\\()x\\)$', { isRegexp: true })).toEqual(['a.ts:1: f(x)']);
  expect(await grep('--files')).toEqual(['b.md:1: --files']);
  expect(await grep('f', { includePattern: '*.md' })).toEqual(['b.md:1: --files']);
  expect((await grep('f(', { isRegexp: true }))[0]).toMatch(/^Error: .*regex/);
});

test('ignore files are honoured, also under a glob, unless the model asks otherwise', async () => {
  const { find, grep } = await setUp({ '.gitignore': 'out/\n*.gen.ts', ...holding('word', 'a.ts a.gen.ts out/b.ts') });
  expect(await find('*.ts')).toEqual(['a.ts']);
  expect(await grep('word', { includePattern: '**/*.ts' })).toEqual(['a.ts:1: word']);
  expect(await find('*.ts', { includeIgnoredFiles: true })).toEqual(['a.gen.ts', 'a.ts', 'out/b.ts']);
});

test('ignore files above the repository do not hide it', async () => {
  const { find } = await setUp({ '../.gitignore': '*', '.git/HEAD': '', 'a.ts': '' });
  expect(await find('*')).toEqual(['a.ts']);
});

test('secret files, .git and whatever links lead to are left out', async () => {
  const { find, grep, root } = await setUp(
    holding('word', '.env a/.npmrc a/tls.key .git/config .env.example ../far/x'),
  );
  symlinkSync('../far', join(root, 'door'));
  symlinkSync('.env', join(root, 'notes'));
  expect(await grep('word', { includeIgnoredFiles: true })).toEqual(['.env.example:1: word']);
  expect(await find('**', { includeIgnoredFiles: true })).toEqual(['.env.example']);
  expect((await grep('word', { includePattern: '.env*' })).join()).toBe('.env.example:1: word');
});

test('binary files do not get in the way of other matches', async () => {
  const late = `word\n${'x\n'.repeat(200_000)}\0word`;
  const { grep } = await setUp({ ...holding(late, 'a.bin m.bin z.bin'), early: '\0word', ...holding('word', 'b n y') });
  expect((await grep('word')).filter((line) => !line.includes('.bin'))).toEqual([
    'b:1: word',
    'n:1: word',
    'y:1: word',
  ]);
  expect((await grep('word', { includePattern: './early' }))[0]).toMatch(/^No matches/);
});

test('many or long matches are cut, and say so', async () => {
  const { grep } = await setUp({ many: 'word\n'.repeat(5000), wide: `${'long'.repeat(1000)}\n`.repeat(1000) });
  expect(await grep('word', { maxResults: 1 })).toEqual([
    'many:1: word',
    '[There are more matches. Narrow the search.]',
  ]);
  expect(await grep('word')).toHaveLength(101);
  const wide = (await grep('long', { maxResults: 1e6 })).join('\n');
  expect([wide.length < 51_000, wide.endsWith('Narrow the search.]')]).toEqual([true, true]);
});

test('patterns can be listed with commas', async () => {
  const { grep } = await setUp(holding('word', 'a.ts a.test.ts b.txt c.md x,y/d'));
  const cases = {
    '*.ts,*.txt': 'a.test.ts a.ts b.txt',
    '*.{md,txt}, b.*': 'b.txt c.md',
    '*.ts,!*.test.ts': 'a.ts',
    'x,y': 'x,y/d',
  };
  for (const [includePattern, expected] of Object.entries(cases))
    expect((await grep('word', { includePattern })).join(' ').replaceAll(':1: word', '')).toBe(expected);
});

test('a list of patterns asks if any of them leaves the workspace', async () => {
  const { asks, newChat } = await startBackend({ files: { '../far/x': 'word' } });
  expect(await asks(newChat(), 'grep_search', { query: 'word', includePattern: '*.ts,../far' })).toBe(true);
});

test('a literal query that finds nothing and looks like a regular expression says so', async () => {
  const { grep } = await setUp({ a: 'one' });
  expect((await grep('one|two'))[0]).toContain('set isRegexp');
  expect((await grep('two()'))[0]).not.toContain('isRegexp');
  expect((await grep('two|three', { isRegexp: true }))[0]).not.toContain('isRegexp');
});

test('a match late in a long line is in its excerpt', async () => {
  const { grep } = await setUp({
    a: `first\n${'é'.repeat(5000)}word${'x'.repeat(5000)}\n${'y'.repeat(999)}word\r\nnext`,
  });
  expect(await grep('word')).toEqual([
    `a:2: …${'é'.repeat(50)}word${'x'.repeat(196)}…`,
    `a:3: …${'y'.repeat(100)}word`,
  ]);
});
