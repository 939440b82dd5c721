import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveSettings } from '../settings/resolve.ts';
import { declarations } from '../settings/schema.ts';
import { editRule } from './edit-rules.ts';
import { judgeUrl } from './judge-url.ts';
import { listSettings } from './settings-list.ts';

const COMMANDS = 'chat.tools.terminal.autoApprove';
const URLS = 'chat.tools.urls.autoApprove';
const EDITS = 'chat.tools.edits.autoApprove';

function setUp(key: string, user: object, workspace: object = {}) {
  const layer = (rules: object) => ({
    assignments: Object.entries(rules).map(([entry, value]) => ({ key, entry, value })),
    problems: [],
  });
  const layers = { user: layer(user), workspace: layer(workspace), policy: layer({}) };
  const settings = resolveSettings(layers, []);
  const all = listSettings(layers, settings);
  const values = all.find((setting) => setting.key === key)?.values ?? [];
  const flags = values.flatMap(({ entry, source, flag }) =>
    flag ? [`${source} ${entry}: ${flag.kind}${flag.by ? ` by ${flag.by.entry}` : ''}`] : [],
  );
  return { settings, all, values, flags };
}

test('every setting is listed with a control, but no provider and so no key', () => {
  const { all, flags } = setUp('chat.providers', { mine: { apiKey: 'sk-secret', models: [] } });
  const missing = [...declarations.keys()].filter((key) => !all.some((setting) => setting.key === key));
  expect(missing.filter((key) => !key.includes('terminalProfile'))).toEqual([
    'chat.providers',
    'chat.agent.terminal.autoApprove',
  ]);
  expect(JSON.stringify(all)).not.toContain('sk-secret');
  expect([...flags, ...all.flatMap(({ values }) => values.filter(({ flag }) => flag))]).toEqual([]);
});

test('command rules', () => {
  const user = { 'rm -rf dist': true, git: false, 'git log': true, '/[/': true, ls: null, nothing: null, make: true };
  expect(
    setUp(COMMANDS, { ...user, 'npm test': true, '/^npm test$/': false }, { make: false, cargo: true }).flags,
  ).toEqual([
    'default git log: shadowed',
    'default ls: shadowed',
    'user rm -rf dist: shadowed by rm',
    'user git log: shadowed by git',
    'user /[/: dead',
    'user nothing: dead',
    'user make: shadowed',
    'workspace cargo: waiting',
  ]);
});

test('URL rules', () => {
  const user = {
    '*.a.test': { approveRequest: true },
    'https://docs.a.test/x': { approveRequest: false },
    'https://www.a.test': true,
    'b.test/x': true,
    'ftp://c.test': true,
    'd.test': {},
    '*': true,
    'localhost:3000': true,
    'e.test': false,
  };
  expect(setUp(URLS, user, { 'b.test': false }).flags).toEqual([
    'user https://docs.a.test/x: shadowed by *.a.test',
    'user b.test/x: shadowed by b.test',
    'user ftp://c.test: dead',
    'user d.test: dead',
    'user e.test: shadowed by *',
  ]);
});

test('file rules', () => {
  const user = { 'db/old/*.sql': true, db: false, 'db/seed.ts': true, '~/x': false, 'src\\a': false, '**/.git': true };
  expect(setUp(EDITS, user).flags).toEqual([
    'default **/.git: shadowed',
    'user db/old/*.sql: shadowed by db',
    'user ~/x: dead',
    'user src\\a: dead',
  ]);
});

const shadowedIn = ({ values }: ReturnType<typeof setUp>) =>
  values.flatMap(({ entry, flag }) => (flag?.by ? [entry] : []));

test('a URL rule that is flagged as shadowed never decides', async () => {
  const pattern = fc
    .tuple(
      fc.constantFrom('', 'https://'),
      fc.constantFrom('*', '*.test', 'a.test', '*.a.test', 'x.a.test', 'localhost'),
      fc.constantFrom('', ':*', ':81'),
      fc.constantFrom('', '/d', '/d/*/f', '/d/e'),
    )
    .map((parts) => parts.join(''));
  const urls = ['http://', 'https://'].flatMap((scheme) =>
    ['a.test', 'x.a.test', 'y.a.test', 'b.org', 'localhost'].flatMap((host) =>
      ['/', '/d', '/d/e/f', ':81/', ':81/d/e', ':82/d/g/f'].map((rest) => scheme + host + rest),
    ),
  );
  let flagged = 0;
  const rule = fc.constantFrom(true, false, { approveRequest: true }, { approveResponse: false });
  const property = fc.property(fc.dictionary(pattern, rule, { minKeys: 3, maxKeys: 6 }), (user) => {
    const listed = setUp(URLS, user);
    const rules = { settings: listed.settings, level: 'ask', approvals: [] } as const;
    const reasons = urls.flatMap((subject) =>
      (['request', 'response'] as const).map((step) => judgeUrl({ kind: 'fetch', step, subject }, rules).text),
    );
    flagged += shadowedIn(listed).length;
    for (const entry of shadowedIn(listed)) expect(reasons.join()).not.toContain(`by ${entry} (`);
  });
  await fc.assert(property, { seed: 9, numRuns: 80 });
  expect(flagged).toBeGreaterThan(10);
});

test('a file rule that is flagged as shadowed never decides', async () => {
  const glob = fc.constantFrom('a', 'a/*', 'a/**', '**/*.ts', '*.ts', 'a/*.{ts,md}', 'a/b/c.ts', '**/b', '**', 'a/*/*');
  const paths = ['a', 'c.ts', 'a/b', 'a/c.md', 'a/c.ts', 'a/b/c.ts', 'a/b/c/d.md', 'x/b/y', 'x/y/z.ts', 'z'];
  let flagged = 0;
  const property = fc.property(fc.dictionary(glob, fc.boolean(), { minKeys: 2, maxKeys: 5 }), (user) => {
    const listed = setUp(EDITS, user);
    const deciding = paths.map((path) => editRule([path], listed.settings)?.glob);
    flagged += shadowedIn(listed).length;
    for (const entry of shadowedIn(listed)) expect(deciding).not.toContain(entry);
  });
  await fc.assert(property, { seed: 9, numRuns: 100 });
  expect(flagged).toBeGreaterThan(10);
});
