import { join } from 'node:path';
import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { storeChats } from '../../../e2e/support/stored-chats.ts';
import { fold, spansOf } from '../../../preload/contract/matching.ts';
import { asMarkdown } from './formats.ts';

test('search reads any script, follows the log, and forgets what was replaced or deleted', async () => {
  const { backend, scratch, model, newChat, paused, call } = await startBackend({ files: { 'ledger.txt': 'x' } });
  const texts = ['数据库连接超时', 'Die STRASSE zum Cafe\u0301', 'ΟΔΟΣ ошибка', 'مُحَمَّد', 'use **bold** `a_b%` (x OR'];
  storeChats(scratch, [['Scripts', texts]], scratch.home);
  const search = async (query: string) => (await backend.archive.ask('search', query, scratch.root, 10)).hits;
  const marks = async (query: string) =>
    (await search(query)).flatMap(({ match }) => match?.marks.map((span) => match.snippet.slice(...span)) ?? 'title');
  const cases = {
    连接: ['连接'],
    'café straße': ['STRASSE', 'Cafe\u0301'],
    'οδος ОШИБ': ['ΟΔΟΣ', 'ошиб'],
    محمد: ['مُحَمَّد'],
    '"use bold" _b% (x': ['use bold', '_b%', '(x'],
    '"bold use"': [],
    '连接 bold': [],
    '"': [],
    scripts: ['title'],
  };
  for (const [query, expected] of Object.entries(cases)) expect(await marks(query), query).toEqual(expected);

  const chat = newChat();
  const { id } = chat.summary;
  await call(chat, 'read_file', { filePath: 'ledger.txt' });
  model.script({ text: 'A walrus, a walrus.' }, { text: 'A seal.' });
  chat.send('Name a walrus');
  await paused(chat);
  expect((await backend.archive.ask('find', id, 'ledger', undefined, 0)).current?.callId).toBeTruthy();
  const last = await backend.archive.ask('find', id, 'WALRUS', undefined, 0);
  expect(last).toMatchObject({ total: 3, current: { number: 3, nth: 1 } });
  const first = await backend.archive.ask('find', id, 'walrus', last.current, 1);
  expect(first.current).toMatchObject({ number: 1, nth: 0 });
  expect(await backend.archive.ask('find', id, 'walrus', first.current, -1)).toEqual(last);
  expect(await backend.archive.ask('search', 's', scratch.root, 1)).toMatchObject({
    hits: [{ chatId: id }],
    hasMore: true,
  });

  await chat.edit(first.current?.seq ?? 0, 'Name another');
  await paused(chat);
  expect([await marks('walrus'), await marks('seal')]).toEqual([[], ['seal']]);
  await backend.chats.delete(id);
  expect(await search('seal')).toEqual([]);
});

test('a search of a long log answers with the newest chats first, and goes further when asked again', async () => {
  const { backend, scratch } = await startBackend();
  storeChats(scratch, [['Elsewhere', ['needle']]], scratch.home);
  storeChats(scratch, [['Here', Array.from({ length: 10_000 }, () => 'needle')]]);
  const search = () => backend.archive.ask('search', 'needle', scratch.root, 10);
  expect(await search()).toMatchObject({ hits: [{ title: 'Here' }], unfinished: true });
  const { hits, unfinished } = await search();
  expect([hits.length, unfinished]).toEqual([2, undefined]);
});

test('an export holds the chat as it stands, and no secret', async () => {
  const key = 'q8Zr4Lm2Xv9Tb6Nc1Hs7Kd3W';
  const files = { '.env': `API_TOKEN=${key}\n`, id_rsa: 'private words', 'a.txt': 'public words' };
  const { backend, scratch, model, newChat, paused, call, ask, allow } = await startBackend({ files });
  const chat = newChat();
  model.script({ text: `Kept\nBasic ${btoa(`me:${key}`)}` });
  chat.send(`Use ${key}`, [
    { name: 'k', source: 'k', secret: true, content: [{ type: 'text', text: 'private words' }] },
  ]);
  await paused(chat);
  await call(chat, 'read_file', { filePath: 'a.txt' });
  await ask(chat, 'read_file', { filePath: 'id_rsa' });
  expect(await allow(chat)).toContain('private words');
  for (const format of ['markdown', 'json'] as const) {
    await backend.archive.ask('save', chat.summary.id, format, join(scratch.root, format), []);
    expect(scratch.read(format)).toMatch(/Use \[masked secret: API_TOKEN[^]*Kept[^]*public words/);
    for (const hidden of [key.slice(0, 12), btoa(`me:${key}`), 'private words'])
      expect(scratch.read(format)).not.toContain(hidden);
  }
  expect(JSON.parse(scratch.read('json'))).toMatchObject({ format: 'belay-chat', version: 1 });
  const nowhere = join(scratch.root, 'missing/chat.md');
  await expect(backend.archive.ask('save', chat.summary.id, 'json', nowhere, [])).rejects.toThrow(
    'could not be written',
  );
});

test('no text of a chat becomes markup or a heading of the export', async () => {
  const bits = [
    '<script>',
    '<!--',
    '![a](http://b/c)',
    '[a](javascript:b)',
    '[a]: b',
    '```',
    '~~~',
    '`',
    '\n',
    '\n\n',
    '\r',
    '\t',
    '- ',
    '> ',
    '## You',
    '===',
    '\\',
    'a',
  ];
  const texts = fc.array(fc.constantFrom(...bits), { minLength: 1, maxLength: 14 }).map((each) => each.join(''));
  const property = fc.property(texts, (text) => {
    const said = { type: 'message', time: 't', text, attachments: [] as never[] } as const;
    const markdown = [
      ...asMarkdown({ title: text, workspace: null }, [said, { type: 'reply', time: 't', model: 'm', text }, said]),
    ].join('');
    expect(marked.parse(markdown)).not.toMatch(/<script|<!--|<img|href="javascript/);
    expect(marked.lexer(markdown).filter(({ type }) => type === 'heading')).toHaveLength(4);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a match is traced back to the characters that it came from', async () => {
  const texts = fc.string({ unit: fc.constantFrom(...'aAßİΣéﬁ한ｶ😀*\u0301 '.match(/./gu)!), maxLength: 8 });
  const property = fc.property(
    texts,
    texts.filter((text) => fold(text) !== ''),
    texts,
    (before, sought, after) => {
      const [text, term] = [before + sought + after, fold(sought)];
      const spans = spansOf(text, term);
      expect(spans.length).toBeGreaterThan(0);
      for (const span of spans) expect(fold(text.slice(...span))).toContain(term);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
