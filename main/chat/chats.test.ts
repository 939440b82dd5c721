import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { ChatDatabase } from './database.ts';

const secret = ['read_file', { filePath: '.env' }] as const;

test('chats run at the same time, each with its own cards and Stop', async () => {
  const { newChat, ask, call, allow } = await startBackend({ files: { '.env': 'A=1', a: 'plain' } });
  const [first, second, third] = [newChat(), newChat(), newChat()];
  await ask(first, ...secret);
  await ask(second, ...secret);
  expect(await call(third, 'read_file', { filePath: 'a' })).toBe('plain');
  await second.stop();
  expect(await allow(first)).toBe('A=1');
});

test('chats are listed by workspace once they have a message, and keep their name and options', async () => {
  const app = await startBackend();
  const chat = app.newChat({ agent: 'ask' });
  app.newChat();
  await app.call(chat, 'list_dir', {});
  chat.configure({ title: 'Mine' });
  await app.restart();
  expect(app.backend.chats.list(app.scratch.root)).toMatchObject([{ title: 'Mine', agent: 'ask', state: 'idle' }]);
  expect(app.backend.chats.list(null)).toEqual([]);
});

test('a message is kept whole, whatever characters it holds', async () => {
  const { newChat, paused, told, backend, scratch } = await startBackend();
  const chat = newChat();
  chat.send('\0a\0😀\n');
  await paused(chat);
  expect([told(), backend.database.list(scratch.root)[0].title]).toEqual(['\0a\0😀\n', 'a 😀']);
});

test('deleting a chat, even a waiting one, removes its log, approvals and output', async () => {
  const { newChat, ask, allow, backend, scratch } = await startBackend();
  const chat = newChat();
  const { id } = chat.summary;
  const log = join(scratch.userData, 'outputs', id, 'call.log');
  scratch.write({ [log]: '' });
  await allow(chat, { save: (await ask(chat, ...secret)).review.offers[0] });
  await ask(chat, 'read_file', { filePath: '.npmrc' });
  await backend.chats.delete(id);
  expect([backend.database.events(id), backend.store.get('approvals'), existsSync(log)]).toEqual([[], [], false]);
  expect(() => backend.chats.get(id)).toThrow(/no longer exists/);
});

test('after a crash every call has exactly one result, and the chat goes on', async () => {
  const app = await startBackend({ files: { a: 'plain' } });
  const before = app.newChat({ level: 'all' });
  app.model.script({
    calls: [
      ['read_file', { filePath: 'a' }],
      ['run_in_terminal', { command: 'sleep 600' }],
      ['list_dir', {}],
    ],
  });
  before.send('One');
  await expect.poll(() => before.live.state.progress).not.toBeNull();
  before.send('Two');
  await app.crash();
  await app.crash();

  const chat = app.backend.chats.get(before.summary.id);
  expect(app.events(chat).filter(({ type }) => type === 'end')).toEqual([{ type: 'end', reason: 'interrupted' }]);
  expect([chat.summary.state, chat.live.state.queued]).toMatchObject(['idle', [{ text: 'Two' }]]);
  chat.resume();
  await app.paused(chat);
  expect(app.model.rejections).toEqual([]);
  expect(app.model.requests[1].messages.slice(2).map(({ text }) => text)).toEqual([
    'plain',
    expect.stringMatching(/while this call was running/),
    expect.stringMatching(/before this call ran/),
    'Two',
  ]);
});

test('a crash during a reply or at a card keeps the message, and runs nothing', async () => {
  const app = await startBackend();
  const [asking, streaming] = [app.newChat(), app.newChat()];
  await app.ask(asking, 'create_file', { filePath: 'package.json', content: '' });
  app.model.script({ text: 'Half', end: 'hang' });
  streaming.send('One');
  await expect.poll(() => streaming.live.draft).toHaveLength(1);
  await app.crash();
  expect(app.events(streaming)).toMatchObject([{ text: 'One' }, { reason: 'interrupted' }]);
  expect(app.events(asking).slice(2)).toMatchObject([{ status: 'interrupted' }, { reason: 'interrupted' }]);
  expect(existsSync(join(app.scratch.root, 'package.json'))).toBe(false);
});

test('a long log comes in pages that cover it once, and never part a call from its result', async () => {
  const { newChat, backend } = await startBackend();
  const { id } = newChat().summary;
  const { database } = backend;
  const all = Array.from({ length: 250 }).flatMap(() => [
    database.append(id, { event: { type: 'reply', model: '', parts: [] } }),
    database.append(id, { event: { type: 'result', callId: '', status: 'ok', summary: {} } }),
  ]);
  const pages = [database.page(id)];
  while (pages[0].hasEarlier) pages.unshift(database.page(id, pages[0].events[0].seq));
  expect(pages.map(({ events }) => events[0].event.type)).toEqual(['reply', 'reply', 'reply']);
  expect(pages.flatMap(({ events }) => events.map(({ seq }) => seq))).toEqual(all);
});

test('the database of a newer Belay is refused and left as it is', async () => {
  const { scratch } = await startBackend();
  const file = join(scratch.base, 'newer.db');
  const newer = new DatabaseSync(file);
  newer.exec('PRAGMA user_version = 999');
  newer.close();
  const bytes = readFileSync(file);
  expect(() => new ChatDatabase(file)).toThrow(/newer Belay/);
  expect(readFileSync(file)).toEqual(bytes);
});

test('quitting in mid-call is not blamed on the user', async () => {
  const app = await startBackend();
  const before = app.newChat({ level: 'all' });
  app.model.script({ calls: [['run_in_terminal', { command: 'sleep 600' }]] });
  before.send('One');
  await expect.poll(() => before.live.state.progress).not.toBeNull();
  await app.restart();
  const chat = app.backend.chats.get(before.summary.id);
  expect(app.events(chat).at(-1)).toEqual({ type: 'end', reason: 'interrupted' });
  chat.resume();
  await app.paused(chat);
  expect(app.told()).toMatch(/^Interrupted: Belay was closed while this call was running/);
});

test('the question at maxRequests outlasts a restart', async () => {
  const app = await startBackend({ settings: { 'chat.agent.maxRequests': 1 } });
  await app.asks(app.newChat(), 'list_dir', {});
  await app.restart();
  expect(app.backend.chats.list(app.scratch.root)).toMatchObject([{ state: 'waiting' }]);
});

test('a provider with an unknown property is reported, and not used', async () => {
  const providers = { mine: { type: 'openai', baseURL: 'http://127.0.0.1:1/v1', models: ['a'] } };
  const { backend } = await startBackend({ settings: { 'chat.providers': providers } });
  const settings = backend.settingsFiles.read(null);
  expect(settings.problems).toMatchObject([{ message: expect.stringContaining('baseURL') }]);
  expect(settings['chat.providers'].size).toBe(0);
});
