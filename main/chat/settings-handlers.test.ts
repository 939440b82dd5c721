import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { unruly } from '../../e2e/support/mcp/servers.ts';
import type { TestSubject } from '../../preload/contract/settings-screen.ts';
import { saveUrlRules, trustDomain } from '../approvals/url-lists.ts';
import { acceptServer } from '../mcp/editing.ts';
import { settingsHandlers } from './settings-handlers.ts';

const COMMANDS = 'chat.tools.terminal.autoApprove';
const URLS = 'chat.tools.urls.autoApprove';
const EDITS = 'chat.tools.edits.autoApprove';
const ALL = 'chat.tools.global.autoApprove';
const FOLDER_FILE = '.vscode/settings.json';

async function setUp(options?: Parameters<typeof startBackend>[0]) {
  const app = await startBackend(options);
  const { root, userData } = app.scratch;
  const screen = settingsHandlers(app.backend, { workspace: root, showSettings: () => undefined });
  return {
    app,
    screen,
    userFile: join(userData, 'settings.json'),
    settings: () => app.backend.settingsFiles.read(root),
    set: (key: string, entry: string | undefined, value: unknown, more?: object) =>
      screen['settings.change']({ key, entry, value, source: 'user', ...more }),
    decisions: async (subject: TestSubject, text: string) =>
      (await screen['settings.test']({ subject, text, revision: '' })).map(({ verdict }) => verdict.decision).join(),
    grants: async () => (await screen['grants.list']('')).flatMap(({ grants }) => grants),
  };
}

test('the tester gives the verdict of the card, with aliases and secrets, and follows a new rule', async () => {
  const secret = 'q8Zr4mX1vB7nK2pL9sT5';
  const files = { '../.bashrc': "alias ls='rm -r'", 'api/.env': `API_KEY=${secret}` };
  const { app, screen, set, decisions } = await setUp({ files, settings: { [URLS]: { 'a.test': true } } });
  const chat = app.newChat();
  const [tested] = await screen['settings.test']({ subject: 'command', text: 'pwd && ls x', revision: '' });
  expect(tested.verdict).toEqual((await app.ask(chat, 'run_in_terminal', { command: 'pwd && ls x' })).review.verdict);
  await app.answer(chat, { type: 'skip', instead: '' });

  expect(await decisions('url', 'a.test/x')).toBe('allow,allow');
  expect(await decisions('url', `a.test/${secret}`)).toBe('ask,allow');
  expect(await decisions('path', 'package.json')).toBe('allow,ask');
  expect(await decisions('command', 'node -v -v')).toBe('ask');
  await set(COMMANDS, 'node', true);
  expect(await decisions('command', 'node -v -v')).toBe('allow');
  expect(await app.asks(chat, 'run_in_terminal', { command: 'node -v -v' })).toBe(false);
  expect(app.lookups).toEqual([]);
});

test('an edit goes where the file has the setting, and keeps comments and unknown keys', async () => {
  const { app, set, userFile, settings } = await setUp();
  const before = `{
  "editor.fontSize": 13, // mine
  "chat": { "agent": { "maxRequests": 5 } },
  "chat.tools": {
    "terminal.autoApprove": {
      // builds
      "make": true, // safe here
      "cargo": true
    }
  }
}`;
  app.scratch.write({ [userFile]: before });
  await set('chat.agent.maxRequests', undefined, 7);
  await set(COMMANDS, 'make all', false, { replaces: 'make' });
  expect(app.scratch.read(userFile)).toBe(before.replace('5', '7').replace('"make": true', '"make all": false'));
  await set(COMMANDS, 'go', true);
  await set(COMMANDS, 'cargo', undefined);
  expect([...settings()[COMMANDS].keys()]).toEqual(['make all', 'go']);
  expect(app.scratch.read(userFile)).toMatch(/mine[^]*builds[^]*safe here/);

  const kept = app.scratch.read(userFile);
  await expect(set(COMMANDS, 'go', false)).rejects.toThrow('already there');
  await expect(set(COMMANDS, '/(/', true)).rejects.toThrow('cannot work');
  await expect(set('chat.agent.maxRequests', undefined, 0)).rejects.toThrow('>=1');
  await expect(set('editor.fontSize', undefined, 1)).rejects.toThrow('no such setting');
  expect(app.scratch.read(userFile)).toBe(kept);
});

test('a new rule stands where it and a broader one both have an effect', async () => {
  const settings = { [URLS]: { 'x.test': true, '*.a.test': false }, [EDITS]: { 'db/seed.ts': true } };
  const { app, set, userFile } = await setUp({ settings });
  await set(URLS, 'docs.a.test', true);
  await set(URLS, '*', true);
  await set(EDITS, 'db/**', false);
  await set(EDITS, 'db/notes.md', true);
  const written = parse(app.scratch.read(userFile));
  expect(Object.keys(written[URLS])).toEqual(['x.test', 'docs.a.test', '*.a.test', '*']);
  expect(Object.keys(written[EDITS])).toEqual(['db/**', 'db/seed.ts', 'db/notes.md']);
});

test('a rule for the workspace goes to its file, and accepts nothing but itself', async () => {
  const { app, set, settings } = await setUp({ files: { [FOLDER_FILE]: `{ "${COMMANDS}": { "curl": true } }` } });
  await set(COMMANDS, 'make', true, { source: 'workspace' });
  expect(parse(app.scratch.read(FOLDER_FILE))[COMMANDS]).toEqual({ curl: true, make: true });
  expect([...settings()[COMMANDS]]).toEqual([['make', { value: true, source: 'workspace' }]]);
  const pulled = app.scratch.read(FOLDER_FILE);
  await set(COMMANDS, 'make', undefined, { source: 'workspace' });
  app.scratch.write({ [FOLDER_FILE]: pulled });
  expect(settings().pending.map(({ entry }) => entry)).toEqual(['curl', 'make']);
  await expect(set(ALL, undefined, true, { source: 'workspace' })).rejects.toThrow('Only your own');
});

test('a workspace file that links elsewhere is not written', async () => {
  const { app, set, userFile } = await setUp();
  mkdirSync(join(app.scratch.root, '.vscode'));
  symlinkSync(userFile, join(app.scratch.root, FOLDER_FILE));
  await expect(set(COMMANDS, 'make', true, { source: 'workspace' })).rejects.toThrow('outside the workspace');
});

test('policy beats Allow all and the workspace, is locked, and fails closed', async () => {
  const eligible = 'chat.tools.eligibleForAutoApproval';
  const files = { [FOLDER_FILE]: JSON.stringify({ [eligible]: { createFile: true } }) };
  const { app, set, settings, decisions } = await setUp({ files, settings: { [ALL]: true } });
  expect([await decisions('path', '.env'), settings().pending.length]).toEqual(['allow,allow', 1]);
  const policy = { ChatToolsAutoApprove: false, ChatToolsEligibleForAutoApproval: { createFile: false } };
  app.scratch.write({ [app.policyFile]: JSON.stringify(policy) });
  expect([await decisions('path', '.env'), settings().pending]).toEqual(['ask,ask', []]);
  expect(await app.asks(app.newChat({ level: 'all' }), 'read_file', { filePath: '../.zshrc' })).toBe(true);
  await expect(set(ALL, undefined, true)).rejects.toThrow('policy');
  app.scratch.write({ [app.policyFile]: '{ ChatMCP: none }' });
  expect(settings()['chat.mcp.access']).toEqual({ value: 'none', source: 'policy' });
});

test('a reset takes back every kind of grant, but not the user’s rules, and waits for a broken file', async () => {
  const files = {
    [FOLDER_FILE]: `{ "${EDITS}": { "package.json": true } }`,
    '.vscode/mcp.json': '{ "servers": { "db": { "command": "db-server" } } }',
  };
  const { app, screen, settings, decisions, grants, userFile } = await setUp({
    files,
    settings: { [URLS]: { 'own.test': true } },
  });
  const { backend, scratch } = app;
  const chat = app.newChat();
  const card = await app.ask(chat, 'read_file', { filePath: '../.zshrc' });
  await app.allow(chat, { save: card.review.offers.find(({ scope }) => scope === 'workspace') });
  await saveUrlRules(backend, {
    kind: 'urls',
    extent: 'domain',
    steps: ['request', 'response'],
    patterns: ['https://a.test'],
  });
  await trustDomain(backend.store, 'b.test');
  await backend.settingsFiles.accept(scratch.root, settings().pending);
  const server = () => backend.servers.of(scratch.root).entries[0];
  await acceptServer(backend.servers, server().config.key, server().config.fingerprint);
  const state = async () => [
    ...(await Promise.all(['a.test', 'b.test', 'own.test'].map((url) => decisions('url', url)))),
    ...(await Promise.all(['../.zshrc', 'package.json'].map((path) => decisions('path', path)))),
    server().barred,
  ];
  expect(await state()).toEqual(['allow,allow', 'allow,ask', 'allow,allow', 'allow,ask', 'allow,allow', undefined]);
  expect((await screen['grants.list']('')).map(({ name, grants }) => [name, grants.map(({ kind }) => kind)])).toEqual([
    ['', ['url', 'domain']],
    [scratch.root, ['approval', 'setting', 'server']],
  ]);

  const whole = scratch.read(userFile);
  scratch.write({ [userFile]: `${whole}\n}` });
  await expect(screen['grants.revoke'](await grants())).rejects.toThrow(/line \d+.*Mend it first/);
  expect(scratch.read(userFile)).toBe(`${whole}\n}`);
  scratch.write({ [userFile]: whole });
  expect(await grants()).toMatchObject([{ kind: 'url' }]);
  await screen['grants.revoke'](await grants());
  expect(await state()).toEqual(['ask,ask', 'ask,ask', 'allow,allow', 'ask,ask', 'allow,ask', 'needs-acceptance']);
  expect(await grants()).toEqual([]);
});

test('the tester says when policy has turned the tool off', async () => {
  const { app, screen } = await setUp();
  app.scratch.write({ [app.policyFile]: '{ "ChatAgentMode": false }' });
  const [read, edit] = await screen['settings.test']({ subject: 'path', text: 'a.txt', revision: '' });
  expect([read.refusal, edit.refusal]).toEqual([undefined, expect.stringContaining('chat.agent.enabled is off')]);
});

test('a change of one field keeps the comments and unknown keys inside the value', async () => {
  const { app, set, userFile } = await setUp();
  const key = 'chat.tools.terminal.terminalProfile.linux';
  const before = `{
  "${key}": {
    "icon": "terminal-bash", // for VS Code
    "path": "bash",
    "args": ["-l" /* login */],
    "env": {
      // no colours
      "NO_COLOR": "1"
    }
  }
}`;
  const profile = { path: 'zsh', args: ['-l'], env: { NO_COLOR: '1' } };
  app.scratch.write({ [userFile]: before });
  await set(key, undefined, profile);
  expect(app.scratch.read(userFile)).toBe(before.replace('"bash"', '"zsh"'));
  await set(key, undefined, { path: 'zsh' });
  expect(parse(app.scratch.read(userFile))[key]).toEqual({ icon: 'terminal-bash', path: 'zsh' });
});

test('a provider keeps its context size when saved again, and takes its key and default model along when removed', async () => {
  const draft = {
    name: 'far',
    type: 'openai-compatible',
    baseUrl: 'https://a.test/v1',
    key: 'key-0123456789',
  } as const;
  const far = { type: draft.type, baseUrl: draft.baseUrl, contextSize: 8192 };
  const { app, screen, settings } = await setUp({
    settings: { 'chat.providers': { far, near: far }, 'chat.model': 'far/a' },
  });
  const { models } = app.backend;
  expect(await models.adopt(draft, ['a'])).toEqual({ ...far, models: ['a'] });
  expect(await models.keys()).toEqual([draft.key]);
  await screen['settings.removeProvider']('far');
  expect([[...settings()['chat.providers'].keys()], settings()['chat.model'].value]).toEqual([['near'], '']);
  app.scratch.configure(undefined, { 'chat.providers': { far } });
  expect(await models.keys()).toEqual([]);
});

test('a reset stops the server of a workspace that is not on screen', async () => {
  const { app, grants } = await setUp({ files: { '.vscode/mcp.json': JSON.stringify({ servers: { a: unruly() } }) } });
  const { backend, scratch } = app;
  const [entry] = backend.servers.of(scratch.root).entries;
  await acceptServer(backend.servers, entry.config.key, entry.config.fingerprint);
  await backend.servers.ready(scratch.root, new AbortController().signal, () => undefined);
  expect(entry.client.status.state).toBe('running');
  await settingsHandlers(backend, { workspace: null, showSettings: () => undefined })['grants.revoke'](await grants());
  expect(entry.client.status.state).toBe('stopped');
});

test('a reset finds a card’s URL rule that the user has moved into a group', async () => {
  const { app, screen, decisions, grants, userFile } = await setUp();
  await saveUrlRules(app.backend, { kind: 'urls', extent: 'domain', steps: ['request'], patterns: ['https://a.test'] });
  const rules = parse(app.scratch.read(userFile))[URLS];
  app.scratch.write({ [userFile]: JSON.stringify({ 'chat.tools': { 'urls.autoApprove': rules } }) });
  expect(await decisions('url', 'a.test')).toBe('allow,ask');
  await screen['grants.revoke'](await grants());
  expect(await decisions('url', 'a.test')).toBe('ask,ask');
});
