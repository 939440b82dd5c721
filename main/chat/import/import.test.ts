import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { CONFIG, OTHER_APPS, TOKEN, writeIn } from '../../../e2e/support/other-apps.ts';
import type { Files } from '../../../e2e/support/scratch.ts';
import type { ImportItem } from '../../../preload/contract/import.ts';
import { readConfig } from '../../mcp/config-file.ts';
import { inputKey } from '../../mcp/entry.ts';
import { importHandlers } from './handlers.ts';

const RULES = 'chat.tools.terminal.autoApprove';
const SETTINGS = 'Code/User/settings.json';
const SERVERS = 'Code/User/mcp.json';

function textsIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), 'utf8')]);
}

async function start(files: Files, own: Files = {}, platform: keyof typeof CONFIG = 'linux', variables = {}) {
  const harness = await startBackend();
  const { scratch, backend } = harness;
  const theirs = (more: Files) => writeIn(scratch, CONFIG[platform], more);
  const ours = (more: Files) => writeIn(scratch, '../data', more);
  theirs(files);
  ours(own);
  const handlers = importHandlers(backend, { home: scratch.home, platform, variables });
  const preview = () => handlers['import.preview'](undefined);
  const items = async () => (await preview()).flatMap((source) => source.items);
  const apply = (some: ImportItem[]) => handlers['import.apply'](some.map(({ id }) => id));
  const leftOut = async () =>
    (await preview()).flatMap((source) =>
      source.leftOut.map(({ what, line, why }) => [what.split(/[\\/]/).at(-1), line, why].filter(Boolean).join(' | ')),
    );
  const read = (name: string) => scratch.read(join(scratch.userData, name));
  const secret = (id: string) =>
    backend.servers.services.keychain.get(inputKey(join(scratch.userData, 'mcp.json'), id));
  return { ...harness, handlers, theirs, ours, preview, items, apply, leftOut, read, secret };
}

test.for(['linux', 'darwin', 'win32'] as const)('imports every kind once, with the folders of %s', async (platform) => {
  const it = await start(OTHER_APPS, { 'settings.json': '{\n  // Keep me\n  "unknown": 1 // and me\n}\n' }, platform);
  writeIn(it.scratch, '.cursor', { 'mcp.json': '{"mcpServers": {"cursor": {"command": "belay-test-cursor"}}}' });
  const sources = textsIn(it.scratch.home);
  const items = await it.items();
  expect(JSON.stringify(await it.preview())).not.toContain(TOKEN);
  expect(items.filter(({ widens }) => widens).map(({ name }) => name)).toEqual([
    'github',
    'older',
    `${RULES}: make`,
    'notes',
    'cursor',
  ]);
  expect(items.filter(({ ticked }) => !ticked).map(({ name }) => name)).toEqual([`${RULES}: make`]);
  expect(await it.leftOut()).toEqual([
    'chat.editor.fontSize | Belay has no such setting.',
    expect.stringContaining('chat.tools.global.autoApprove | Allow all is never imported'),
    expect.stringMatching(/^2 other settings/),
    expect.stringMatching(/^claude_desktop_config.json \| 4 \| bad: args/),
  ]);

  expect(await it.apply(items)).toEqual({ imported: 11, failures: [] });
  const settings = it.backend.settingsFiles.read(null);
  expect(settings[RULES].get('make')).toEqual({ value: true, source: 'user' });
  expect([settings['chat.agent.maxRequests'].value, settings['chat.tools.global.autoApprove'].value]).toEqual([
    40,
    false,
  ]);
  expect(it.read('settings.json')).toContain('// Keep me\n  "unknown": 1, // and me');
  const { servers, problems } = readConfig(join(it.scratch.userData, 'mcp.json'));
  expect(problems).toEqual([]);
  expect(servers.map(({ definition }) => definition)).toMatchObject([
    { env: { GITHUB_TOKEN: '${input:github-github-token}' } },
    { command: 'belay-test-older' },
    { cwd: '${userHome}' },
    { command: 'belay-test-cursor' },
  ]);
  expect(await it.secret('github-github-token')).toBe(TOKEN);
  expect(JSON.stringify(textsIn(it.scratch.userData))).not.toContain(TOKEN);
  for (const { kind, name, text } of items) if (kind === 'file') expect(it.read(name)).toBe(text);
  expect(it.read('prompts/mine.toolsets.jsonc')).toContain('// Reads only');
  expect(textsIn(it.scratch.home)).toEqual(sources);
  expect(await it.items()).toEqual([]);
});

test('follows the variable that moves the folder, and offers once', async () => {
  const variables: Record<string, string> = {};
  const it = await start({}, {}, 'linux', variables);
  writeIn(it.scratch, 'elsewhere', OTHER_APPS);
  expect(await it.handlers['import.offer'](undefined)).toEqual([]);
  variables.XDG_CONFIG_HOME = join(it.scratch.home, 'elsewhere');
  expect(await it.handlers['import.offer'](undefined)).toEqual(['VS Code', 'Claude Desktop']);
  expect(await it.handlers['import.offer'](undefined)).toEqual([]);
});

test('replaces nothing, and gives no server the secret of another', async () => {
  const using = (command: string) => ({ command, args: ['<as-is>', '${input:key}'] });
  const it = await start(
    {
      [SETTINGS]: '{"chat.agent.maxRequests": 7, "chat.agent.terminal.autoApprove": {"make": true}}',
      [SERVERS]: JSON.stringify({
        servers: { db: using('belay-test-b'), other: using('belay-test-c') },
        inputs: [{ id: 'key', password: true, default: TOKEN }],
      }),
      'Code/User/prompts/a.prompt.md': 'Theirs',
      'Code/User/prompts/b.prompt.md': '---\nname: a\n---\nTheirs',
    },
    {
      'settings.json': `{"chat.agent.maxRequests": "many", "${RULES}": {"make": false}}`,
      'mcp.json': `{"mcpServers": {/* Mine */ "db": ${JSON.stringify(using('belay-test-a'))}}}`,
      'prompts/a.prompt.md': 'Mine',
    },
  );
  const items = await it.items();
  expect(items.map(({ name, ticked }) => [name, ticked])).toEqual([
    ['db-2', false],
    ['other', true],
  ]);
  expect(JSON.stringify(items)).not.toContain(TOKEN);
  expect(await it.leftOut()).toHaveLength(4);
  await it.apply(items);
  const { servers, inputs } = readConfig(join(it.scratch.userData, 'mcp.json'));
  expect(servers.map(({ definition }) => 'args' in definition && definition.args.join())).toEqual([
    '<as-is>,${input:key}',
    '<as-is>,${input:key-2}',
    '<as-is>,${input:key-2}',
  ]);
  expect([inputs.length, await it.secret('key'), await it.secret('key-2')]).toEqual([1, undefined, TOKEN]);
  expect(it.read('mcp.json')).toContain('/* Mine */');
  expect(await it.items()).toEqual([]);
});

test('offers rival values and profiles without a tick, and takes one of them', async () => {
  const limit = (count: number) => `{"chat.agent.maxRequests": ${count}}`;
  const it = await start({
    [SETTINGS]: limit(5),
    'Code - Insiders/User/settings.json': limit(5),
    'VSCodium/User/settings.json': limit(6),
    'Code/User/globalStorage/storage.json': '{"userDataProfiles": [3, {"location": "-5c2f", "name": "Work"}]}',
    'Code/User/profiles/-5c2f/prompts/work.prompt.md': 'Work',
  });
  expect((await it.preview()).map(({ label, items }) => [label, ...items.map(({ ticked }) => ticked)])).toEqual([
    ['VS Code', true],
    ['VS Code Insiders'],
    ['VSCodium', false],
    ['VS Code, profile Work', false],
  ]);
  await expect(it.apply(await it.items())).rejects.toThrow('ticked twice');
  await it.apply((await it.items()).slice(1));
  expect(it.backend.settingsFiles.read(null)['chat.agent.maxRequests'].value).toBe(6);
});

test('writes nothing if an item is no longer what was shown, and nothing twice', async () => {
  const it = await start(OTHER_APPS);
  const [items, before] = [await it.items(), it.read('settings.json')];
  it.theirs({ [SERVERS]: OTHER_APPS[SERVERS].replace('Zq81', 'Zq82') });
  await expect(it.apply(items)).rejects.toThrow('changed since the preview');
  expect(it.read('settings.json')).toBe(before);
  it.theirs(OTHER_APPS);
  const both = await Promise.allSettled([it.apply(items), it.apply(items)]);
  expect(both.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
});

test('a broken file on either side names its line and costs only itself', async () => {
  const it = await start(
    {
      ...OTHER_APPS,
      [SETTINGS]: `{"${RULES}": {\n"git": true\n"git push": false}}`,
      'Code/User/prompts/old.prompt.md': Buffer.from('a\n\xe9', 'latin1'),
    },
    { 'mcp.json': '{\n"servers": oops' },
  );
  const leftOut = (await it.leftOut()).join('\n');
  expect(leftOut).toMatch(/^settings.json \| 3 \| Comma expected/m);
  expect(leftOut).toMatch(/^old.prompt.md \| 2 \| .*UTF-8/m);
  expect(leftOut).toMatch(/^Server github \| Mend .* Line 2/m);
  expect(await it.apply(await it.items())).toEqual({ imported: 4, failures: [] });
  expect(it.read('mcp.json')).toBe('{\n"servers": oops');
});

test('marks what only looks harmless, and leaves out what policy sets', async () => {
  const it = await start({
    [SETTINGS]: JSON.stringify({
      [RULES]: { rm: null },
      'chat.tools.terminal.ignoreDefaultAutoApproveRules': true,
      'chat.tools.terminal.terminalProfile.linux': { path: 'sh', env: { GH_TOKEN: TOKEN } },
      'chat.mcp.access': 'none',
    }),
  });
  it.scratch.write({ [it.policyFile]: '{"ChatMCP": "registry"}' });
  expect(
    (await it.items()).map(({ widens, ticked, text }) => Boolean(widens) && !ticked && !text.includes(TOKEN)),
  ).toEqual([true, true, true]);
  expect(await it.leftOut()).toEqual([expect.stringContaining('policy')]);
});

test('keeps short passwords and listed tokens from the window, and reports a file that cannot be changed', async () => {
  const env = { DB_PASSWORD: 'my dog', KEY: '${input:pick}' };
  const it = await start(
    {
      [SETTINGS]: `{"${RULES}": {"make": false}}`,
      [SERVERS]: JSON.stringify({
        servers: { db: { command: 'belay-test-db', env } },
        inputs: [{ id: 'pick', options: [TOKEN] }],
      }),
    },
    { 'settings.json': `{"${RULES}": {},\n"${RULES}": {}}` },
  );
  const items = await it.items();
  expect(JSON.stringify(items)).not.toMatch(new RegExp(`my dog|${TOKEN}`));
  expect(await it.apply(items)).toEqual({ imported: 1, failures: [expect.stringMatching(/line 2: .* set twice/)] });
  expect(await it.secret('db-db-password')).toBe('my dog');
  expect((await it.items()).map(({ kind }) => kind)).toEqual(['setting']);
});

test('rules keep their order, and the user’s own keep the last word', async () => {
  const it = await start({});
  const table = fc.uniqueArray(
    fc.tuple(fc.constantFrom('a.test', 'b.test', 'c.test', 'd.test', 'e.test'), fc.boolean()),
    { selector: ([key]) => key },
  );
  const key = fc.constantFrom('chat.tools.urls.autoApprove', 'chat.tools.edits.autoApprove');
  await fc.assert(
    fc.asyncProperty(key, fc.option(table), table, async (name, own, theirs) => {
      it.ours({ 'settings.json': JSON.stringify(own ? { [name]: Object.fromEntries(own) } : {}, null, 2) });
      it.theirs({ [SETTINGS]: JSON.stringify({ [name]: Object.fromEntries(theirs) }) });
      await it.apply(await it.items());
      const added = theirs.filter(([entry]) => !own?.some(([mine]) => mine === entry));
      const written = (JSON.parse(it.read('settings.json')) as Record<string, object>)[name] ?? {};
      expect(Object.entries(written)).toEqual(
        name.includes('urls') ? [...(own ?? []), ...added] : [...added, ...(own ?? [])],
      );
      expect(await it.items()).toEqual([]);
    }),
    { seed: 9, numRuns: 30 },
  );
});

test('hides tokens in rules, arguments and language servers, and imports them whole', async () => {
  const token = 'Zx81kQ0pLm42VbN7';
  const it = await start({
    [SETTINGS]: JSON.stringify({
      [RULES]: { [`curl -H "Authorization: Bearer ${token}";make`]: true },
      'chat.tools.urls.autoApprove': { [`https://a.test/${TOKEN}`]: true },
      'chat.tools.terminal.terminalProfile.linux': { path: 'sh', args: ['--token', token] },
      'chat.languageServers': { php: { settings: { licenceKey: token } } },
    }),
  });
  const items = await it.items();
  expect(items).toHaveLength(4);
  expect(items[0]?.text).toContain(';make');
  await it.apply(items);
  expect(JSON.stringify([items, await it.preview()])).not.toMatch(new RegExp(`${token}|${TOKEN}`));
  expect(it.read('settings.json').split(token)).toHaveLength(4);
});

test('the user’s edit rules win also where the file nests them', async () => {
  const it = await start(
    { [SETTINGS]: '{ "chat.tools.edits.autoApprove": { "db/**": true } }' },
    { 'settings.json': '{ "chat.tools": { "edits.autoApprove": { "db/seed.ts": false } } }' },
  );
  await it.apply(await it.items());
  const rules = it.backend.settingsFiles.read(null)['chat.tools.edits.autoApprove'];
  expect([...rules.keys()].slice(-2)).toEqual(['db/**', 'db/seed.ts']);
});
