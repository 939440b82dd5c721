import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { revokeGrants } from './grants.ts';

const read = (filePath: string) => ['read_file', { filePath }] as const;
const write = (filePath: string) => ['create_file', { filePath, content: 'new\n' }] as const;
const run = (command: string) => ['run_in_terminal', { command }] as const;
const outside = { '../other/.git/HEAD': '', '../other/src/a.txt': 'far', '../other/b.txt': 'farther' };

describe('files', () => {
  test('reads and writes inside the workspace run, and say why', async () => {
    const { newChat, call, events, scratch } = await startBackend({ files: { 'a.txt': 'near' } });
    const chat = newChat();
    expect(await call(chat, ...read('src/../a.txt'))).toBe('near');
    expect(await call(chat, ...read('~/project/a.txt'))).toBe('near');
    await call(chat, ...write('src/b.txt'));
    expect(scratch.read('src/b.txt')).toBe('new\n');
    expect(events(chat).findLast(({ type }) => type === 'decision')).toMatchObject({
      outcome: 'unasked',
      verdict: { reasons: [{ subject: 'src/b.txt', text: 'Inside the workspace' }] },
    });
  });

  test('anything outside asks, however it is spelled', async () => {
    const { newChat, asks, scratch } = await startBackend({ files: { ...outside, '../project-2/a': '' } });
    const chat = newChat();
    for (const path of ['../other/b.txt', '~/other/b.txt', join(scratch.home, 'other/b.txt'), '../project-2/a'])
      expect(await asks(chat, ...read(path)), path).toBe(true);
    expect(await asks(chat, ...write('../new.txt'))).toBe(true);
    expect(await asks(chat, 'list_dir', { path: '..' })).toBe(true);
    expect(await asks(chat, 'file_search', { query: '../**/*.txt' })).toBe(true);
    expect(await asks(chat, 'grep_search', { query: 'far', includePattern: '..' })).toBe(true);
  });

  test('outside, the card offers the file, its folder and its repository, but never the home folder', async () => {
    const { newChat, ask, scratch } = await startBackend({ files: outside });
    const offered = async (path: string) =>
      (await ask(newChat(), ...read(path))).review.offers.flatMap(({ scope, approval }) =>
        scope === 'chat' && 'path' in approval ? [approval.path] : [],
      );
    const inHome = (...names: string[]) => names.map((name) => join(scratch.home, name));
    expect(await offered('../other/src/a.txt')).toEqual(inHome('other/src/a.txt', 'other/src', 'other'));
    expect(await offered('~/notes.txt')).toEqual(inHome('notes.txt'));
  });

  test('approving a folder for reading covers neither writes nor its secret files', async () => {
    const { newChat, ask, asks, allow } = await startBackend({ files: { ...outside, '../other/.env': '' } });
    const chat = newChat();
    const { review } = await ask(chat, ...read('../other/b.txt'));
    await allow(chat, { save: review.offers.find(({ approval }) => approval.kind === 'folder') });
    expect(await asks(chat, ...read('../other/src/a.txt'))).toBe(false);
    expect(await asks(chat, ...write('../other/c.txt'))).toBe(true);
    expect(await asks(chat, ...read('../other/.env'))).toBe(true);
  });

  test('a link is judged by where it leads, also when that does not exist yet', async () => {
    const { newChat, ask, asks, scratch } = await startBackend({ files: { ...outside, '.env': '', 'a.txt': '' } });
    const links = { door: '../other', hole: '../other/new.txt', notes: '.env', alias: 'a.txt', loop: 'loop' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(scratch.root, name));
    const { review } = await ask(newChat(), ...read('door/b.txt'));
    expect(review.verdict.reasons[0]?.subject).toBe(`door/b.txt → ${join(scratch.home, 'other/b.txt')}`);
    const chat = newChat();
    for (const path of ['hole', 'door/deep/new.txt']) expect(await asks(chat, ...write(path)), path).toBe(true);
    for (const path of ['notes', 'loop']) expect(await asks(chat, ...read(path)), path).toBe(true);
    expect(await asks(chat, ...read('alias'))).toBe(false);
  });

  test('a yes does not carry over to a link that changed while the card waited', async () => {
    const { newChat, ask, allow, scratch, backend } = await startBackend({ files: outside });
    const link = join(scratch.root, 'link');
    symlinkSync('../other/b.txt', link);
    const chat = newChat();
    const first = await ask(chat, ...read('link'));
    rmSync(link);
    symlinkSync('../other/src/a.txt', link);
    await allow(chat, { save: first.review.offers[0] });
    expect(chat.live.state.confirmation?.review.verdict.reasons[0]?.subject).toMatch(/a\.txt$/);
    expect(backend.store.get('approvals')).toEqual([]);
    expect(await allow(chat)).toBe('far');
  });

  test('a secret file asks, and an approval to write it does not cover reading it', async () => {
    const { newChat, ask, asks, allow } = await startBackend({ files: { '.env.example': '' } });
    const chat = newChat();
    expect(await asks(chat, ...read('.env.example'))).toBe(false);
    await allow(chat, { save: (await ask(chat, ...write('.env'))).review.offers[0] });
    expect(await asks(chat, ...write('.env'))).toBe(false);
    expect(await asks(chat, ...read('.env'))).toBe(true);
  });

  test('writing a protected file asks and shows the diff', async () => {
    const { newChat, ask, asks, scratch } = await startBackend({ files: { 'package.json': '{}\n' } });
    const edit = { filePath: 'package.json', oldString: '{}', newString: '[]' };
    const { review } = await ask(newChat(), 'replace_string_in_file', edit);
    expect(review.preview).toMatchObject({ path: 'package.json', diff: [{ lines: ['-{}', '+[]'] }] });
    expect(scratch.read('package.json')).toBe('{}\n');
    const chat = newChat();
    const others =
      '.git/hooks/pre-commit .husky/pre-push .github/workflows/ci.yml a/AGENTS.md x.prompt.md a/Package.JSON';
    for (const path of others.split(' ')) expect(await asks(chat, ...write(path)), path).toBe(true);
  });

  test('writing what configures Belay asks once only, whatever the rules and the level', async () => {
    const settings = { 'chat.tools.edits.autoApprove': { '**': true }, 'chat.tools.global.autoApprove': true };
    const { newChat, ask, scratch, policyFile } = await startBackend({ settings });
    scratch.write({ 'config/mcp.json': '' });
    symlinkSync('config', join(scratch.root, '.vscode'));
    const own = ['.vscode/settings.json', 'config/mcp.json', join(scratch.userData, 'state.json'), policyFile];
    for (const path of own) expect((await ask(newChat(), ...write(path))).review.offers, path).toEqual([]);
  });

  test('the home folder as a workspace keeps its dot files out of reach, and out of searches', async () => {
    const files = { '../.bashrc': 'word', '../notes.txt': 'word', '.hidden': 'word', '../Library/x': 'word' };
    const { backend, asks, ask, allow, call, scratch } = await startBackend({ files: { ...files, '../.a/b': 'word' } });
    const chat = backend.chats.create(scratch.home, { agent: 'agent', model: '', level: 'ask', tools: null });
    for (const path of ['.bashrc', 'Library/x']) expect(await asks(chat, ...read(path)), path).toBe(true);
    expect(await asks(chat, ...write('.profile'))).toBe(true);
    expect(await call(chat, 'grep_search', { query: 'word' })).toBe('notes.txt:1: word');
    expect(await call(chat, 'grep_search', { query: 'word', includePattern: 'project' })).toMatch(/^No matches/);
    await ask(chat, 'grep_search', { query: 'word', includePattern: '.a' });
    expect(await allow(chat)).toBe('.a/b:1: word');
  });

  test('without a folder every file asks, and nothing is offered for the workspace', async () => {
    const { backend, ask } = await startBackend({ files: { 'a.txt': '' } });
    const chat = backend.chats.create(null, { agent: 'agent', model: '', level: 'ask', tools: null });
    const { offers } = (await ask(chat, ...read('project/a.txt'))).review;
    expect(new Set(offers.map(({ scope }) => scope))).toEqual(new Set(['chat', 'always']));
  });

  test('of Belay’s data, only this chat’s command output is read unasked', async () => {
    const { newChat, asks, ask, allow, scratch } = await startBackend();
    const chat = newChat();
    const log = join(scratch.userData, 'outputs', chat.summary.id, 'call.log');
    scratch.write({ [log]: 'scripted' });
    expect(await asks(chat, ...read(log))).toBe(false);
    expect(await asks(chat, ...write(log))).toBe(true);
    expect(await asks(newChat(), ...read(log))).toBe(true);
    await ask(chat, 'grep_search', { query: 'scripted', includePattern: scratch.userData });
    expect(await allow(chat)).toBe(`${log}:1: scripted`);
  });
});

describe('saved approvals', () => {
  test.each([
    ['chat', [false, true, true]],
    ['workspace', [false, false, true]],
    ['always', [false, false, false]],
  ])('one for "%s" reaches as far as it says, also after a restart', async (scope, expected) => {
    const app = await startBackend({ files: { ...outside, '../third/x': '' } });
    const chat = app.newChat();
    const { review } = await app.ask(chat, ...read('~/other/b.txt'));
    await app.allow(chat, { save: review.offers.find((offer) => offer.scope === scope) });
    await app.restart();
    const { chats } = app.backend;
    const asked = [];
    for (const other of [
      chats.get(chat.summary.id),
      app.newChat(),
      chats.create(join(app.scratch.home, 'third'), chat.summary),
    ])
      asked.push(await app.asks(other, ...read('~/other/b.txt')));
    expect(asked).toEqual(expected);
  });

  test('a command asks every time until that exact line is saved, and again once it is revoked', async () => {
    const { newChat, ask, asks, allow, call, backend } = await startBackend();
    const chat = newChat();
    await ask(chat, ...run('node -p 1'));
    expect(await allow(chat)).toMatch(/^1\n/);
    await allow(chat, { save: (await ask(chat, ...run('node -p 1'))).review.offers[0] });
    expect(await call(chat, ...run('node -p 1'))).toMatch(/^1\n/);
    expect(await asks(chat, ...run('node -p 1; echo ho'))).toBe(true);
    await revokeGrants(backend, [{ kind: 'approval', saved: backend.store.get('approvals')[0] }]);
    expect(await asks(chat, ...run('node -p 1'))).toBe(true);
  });

  test('nothing is saved that the card did not offer', async () => {
    const { newChat, ask, allow, backend, scratch } = await startBackend({ files: outside });
    const chat = newChat();
    await ask(chat, ...read('../other/b.txt'));
    await allow(chat, { save: { scope: 'always', approval: { kind: 'folder', access: 'write', path: scratch.base } } });
    expect(backend.store.get('approvals')).toEqual([]);
  });
});

test('switching to Allow all lets the waiting call run', async () => {
  const { newChat, ask, paused, told } = await startBackend({ files: outside });
  const chat = newChat();
  await ask(chat, ...read('../other/b.txt'));
  chat.configure({ level: 'all' });
  await paused(chat);
  expect(told()).toBe('farther');
});

test('a restriction holds from the moment that it is saved, under any name of the tool', async () => {
  const { newChat, asks, scratch, model } = await startBackend();
  const chat = newChat({ level: 'all' });
  expect(await asks(chat, ...read('a'))).toBe(false);
  for (const name of ['readFile', 'read/readFile', 'search/readFile', 'read_file']) {
    scratch.configure(model.url, { 'chat.tools.eligibleForAutoApproval': { [name]: false } });
    expect(await asks(chat, ...read('a')), name).toBe(true);
  }
});
