import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { redirect, startSite } from '../../../e2e/support/web.ts';
import type { ActivityEntry, ActivityFilter } from '../../../preload/contract/activity.ts';

async function start(options?: Parameters<typeof startBackend>[0]) {
  const app = await startBackend(options);
  const list = async (filter: ActivityFilter = {}) => (await app.backend.activity.list(filter, 100)).entries;
  const lines = async (filter?: ActivityFilter) =>
    (await list(filter)).map((each) => `${each.caller} ${each.tool} ${each.decidedBy} ${each.outcome}`).toReversed();
  return { app, list, lines, chat: app.newChat() };
}

test('every kind of call is listed with who decided and how it ended', async () => {
  const { app, list, lines, chat } = await start({ files: { 'Änderung.txt': 'a' } });
  const before = Date.now();
  const outside = { filePath: join(app.scratch.base, 'outside', 'b.txt'), content: 'b' };
  await app.call(chat, 'read_file', { filePath: 'Änderung.txt' });
  await app.call(chat, 'read_file', { filePath: 'missing.txt' });
  await app.call(chat, 'no_such_tool', {});
  await app.call(chat, 'read_file', '{"filePath":');
  await app.asks(chat, 'create_file', outside);
  await app.ask(chat, 'create_file', outside);
  expect(await list({ outcome: 'open' })).toHaveLength(1);
  await chat.stop();
  const [save] = (await app.ask(chat, 'create_file', outside)).review.offers;
  await app.allow(chat, { save });
  await app.call(chat, 'read_file', { filePath: outside.filePath });
  app.model.script({ calls: [['runSubagent', { prompt: 'Look', description: 'Look' }]] });
  app.model.script({ calls: [['list_dir', { path: '.' }]] }, { text: 'Seen.' }, { text: 'Done.' });
  chat.send('Delegate');
  await app.paused(chat);
  chat.configure({ level: 'all' });
  chat.runByHand('list_dir', { path: '.' });
  await app.paused(chat);

  const all = [
    'model read_file rules done',
    'model read_file rules failed',
    'model no_such_tool nobody refused',
    'model read_file nobody refused',
    'model create_file user skipped',
    'model create_file nobody interrupted',
    'model create_file user done',
    'model read_file approval done',
    'model runSubagent rules done',
    'subagent list_dir rules done',
    'user list_dir allow-all done',
  ];
  expect(await lines()).toEqual(all);
  const [allowed] = await list({ decidedBy: 'user', outcome: 'done' });
  expect(allowed?.steps).toMatchObject([
    { step: 'call', answer: 'allowed', saved: save, verdict: { reasons: [{ text: 'Outside the workspace' }] } },
  ]);
  expect(Date.parse(allowed?.time ?? '')).toBeGreaterThanOrEqual(before);
  expect(await lines({ text: 'a\u0308NDERUNG inside' })).toEqual([all[0]]);
  for (const filter of [{ text: '%' }, { workspace: null }, { chat: 'other' }, { since: Date.now() + 1 }])
    expect(await list(filter)).toEqual([]);
  await app.restart();
  expect(await lines()).toEqual(all);
});

test('redirects and response reviews are steps of their call, also when refused', async () => {
  const site = await startSite({ '/guide': '<p>Text</p>' });
  onTestFinished(() => site.close());
  site.routes['/old'] = redirect(`${site.origin}/guide`);
  const { app, list, chat } = await start();
  const fetchOld = async () => {
    await app.ask(chat, 'fetch_webpage', { urls: [`${site.origin}/old`] });
    await app.allow(chat);
  };
  await fetchOld();
  await app.answer(chat, { type: 'skip', instead: '' });
  await fetchOld();
  await app.allow(chat);
  await app.review(chat, { type: 'decline' });

  const [withheld, skipped] = await list({ text: '/guide' });
  const stepsOf = (entry?: ActivityEntry) => entry?.steps.map(({ step, answer }) => `${step} ${answer}`);
  expect(stepsOf(skipped)).toEqual(['call allowed', 'further skipped']);
  expect(stepsOf(withheld)).toEqual(['call allowed', 'further allowed', 'response skipped']);
  expect(withheld?.outcome).toBe('withheld');
});

test('the edit of a message keeps its calls, and deleting the chat removes them', async () => {
  const { app, list, chat } = await start();
  await app.call(chat, 'list_dir', { path: '.' });
  app.model.script({ calls: [['file_search', { query: '*' }]] });
  await chat.edit(app.backend.database.lastMessage(chat.summary.id).seq, 'Again');
  await app.paused(chat);
  expect(await list()).toMatchObject([
    { tool: 'file_search', replaced: false },
    { tool: 'list_dir', replaced: true, outcome: 'done' },
  ]);
  await app.backend.chats.delete(chat.summary.id);
  expect(await list()).toEqual([]);
});

test('an export has one versioned line a call, and no known secret in any form', async () => {
  const [token, quoted] = ['tok-4f9a8b7c6d5e4f3a2b1c', 'pa"ss\\w0rd-77-Zq81xKv'];
  const { app, chat } = await start({ files: { '.env': `API_TOKEN=${token}\nDB_PASSWORD='${quoted}'\n` } });
  const queries = [`a\n${token}`, quoted, `b ${Buffer.from(token).toString('base64')}`, 'x'.repeat(5000)];
  for (const query of queries) await app.call(chat, 'grep_search', { query, isRegexp: false });
  chat.configure({ title: `Find ${token}` });
  const file = join(app.scratch.base, 'activity.jsonl');
  expect(await app.backend.activity.export({}, file)).toBe(4);

  const text = readFileSync(file, 'utf8');
  expect(text).not.toMatch(/4f9a8b7c|w0rd|dG9rLTRm/);
  const entries = text.split(/(?<=\n)/).map((line) => JSON.parse(line) as ActivityEntry);
  expect(entries[0]).toMatchObject({ version: 1, chat: { title: 'Find [masked secret: API_TOKEN]' } });
  expect(entries[1]?.input).toContain('"[masked secret: DB_PASSWORD]"');
  expect(entries[3]?.input).toContain(queries[3]);

  const names = readdirSync(app.scratch.base);
  await expect(app.backend.activity.export({}, app.scratch.root)).rejects.toThrow(/could not be written/);
  expect(readdirSync(app.scratch.base)).toEqual(names);
});

test('an export masks tokens that no file holds, and its parameters stay JSON', async () => {
  const { app, chat } = await start();
  const [header, github] = ['Zx81kQ0pLm42VbN7aa', `ghp_${'a1'.repeat(18)}`];
  const queries = [
    `curl -H "Authorization: Bearer ${header}" x`,
    `a\n${github}`,
    `API_KEY="${header}"`,
    `{"token": "${header}"}`,
    'token: nameOfAVariableHere',
  ];
  for (const query of queries) await app.call(chat, 'grep_search', { query, isRegexp: false });
  const file = join(app.scratch.base, 'activity.jsonl');
  await app.backend.activity.export({}, file);
  const text = readFileSync(file, 'utf8');
  expect(text).not.toMatch(new RegExp(`${header}|${github}`));
  expect(text.split(/(?<=\n)/).map((line) => JSON.parse(JSON.parse(line).input).query)).toEqual(
    queries.map((query) => query.replace(header, github).replace(github, '[masked secret: token]')),
  );
});

test('who decided does not depend on words, and counts an approval of a file that a command reads', async () => {
  const name = 'a: You allowed b';
  const { app, lines, chat } = await start({ files: { '../notes.txt': 'a' } });
  await app.call(chat, 'run_in_terminal', { command: `echo a > '${name}'` });
  const [save] = (await app.ask(chat, 'read_file', { filePath: '../notes.txt' })).review.offers;
  await app.allow(chat, { save });
  await app.call(chat, 'run_in_terminal', { command: 'cat ../notes.txt' });
  expect((await lines()).map((line) => line.split(' ')[2])).toEqual(['rules', 'user', 'approval']);
});
