import { resolve } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Level, Offer } from '../../preload/contract/permissions.ts';
import { resolveSettings } from '../settings/resolve.ts';
import { blankPart } from '../shell/part.ts';
import { decide } from './decide.ts';
import type { Fact } from './facts.ts';
import { offersFor } from './offers.ts';

const EDITS = 'chat.tools.edits.autoApprove';
const ELIGIBLE = 'chat.tools.eligibleForAutoApproval';
const COMMANDS = 'chat.tools.terminal.enableAutoApprove';
const ALL = 'chat.tools.global.autoApprove';

type Values = Record<string, unknown>;
type Setup = {
  user?: Values;
  workspace?: Values;
  policy?: Values;
  level?: Level;
  approvals?: Offer[];
  broken?: boolean;
};

const layer = (values: Values = {}, broken = false) => ({
  assignments: Object.entries(values).flatMap(([key, value]) =>
    typeof value === 'object'
      ? Object.entries(value ?? {}).map(([entry, value]) => ({ key, entry, value }))
      : { key, value },
  ),
  problems: broken ? [{ file: 'settings.json', line: 3, message: '', suspendsApprovals: true }] : [],
});
const rulesOf = ({ user, workspace, policy, level = 'ask', approvals = [], broken }: Setup) => ({
  settings: resolveSettings({ user: layer(user, broken), workspace: layer(workspace), policy: layer(policy) }, []),
  level,
  approvals,
});
const callOf = (fact: Fact) => ({ toolNames: ['tool'], facts: [fact] });
const verdict = (fact: Fact, setup: Setup = {}) => decide(callOf(fact), rulesOf(setup));
const decision = (fact: Fact, setup: Setup = {}) => verdict(fact, setup).decision;
const offers = (fact: Fact, setup: Setup = {}) =>
  offersFor(callOf(fact), rulesOf(setup), ['chat', 'workspace', 'always']);

const file = (kind: 'read' | 'write', name: string, more = {}): Fact => ({
  kind,
  subject: name,
  real: resolve('/w', name),
  place: 'workspace',
  names: [name],
  secret: false,
  configuresBelay: false,
  isFolder: false,
  folders: [],
  ...more,
});
const command = (cwd = '/w'): Fact => ({
  kind: 'run',
  commandLine: 'make',
  shell: 'bash',
  cwd,
  parts: [blankPart('make', { words: ['make'] })],
  repositories: [],
});
const typing: Fact = { kind: 'input', terminal: '1', program: 'make', text: 'y' };
const unresolved: Fact = { kind: 'unresolved', subject: 'loop', why: 'too many links' };

describe('the order of a decision', () => {
  test.each<[string, Fact, Values]>([
    ['an ineligible tool', file('read', 'a'), { [ELIGIBLE]: { tool: false } }],
    ['a command with auto-approval off', command(), { [COMMANDS]: false }],
    ['typed text with auto-approval off', typing, { [COMMANDS]: false }],
    ['a write to Belay’s configuration', file('write', 'a', { configuresBelay: true }), {}],
    ['a path that cannot be resolved', unresolved, {}],
  ])('%s asks at every level, and offers only "once"', (_name, fact, user) => {
    expect(decision(fact, { user: { ...user, [ALL]: true }, level: 'all', approvals: offers(fact) })).toBe('ask');
    expect(offers(fact, { user })).toEqual([]);
  });

  test('Allow all beats false rules and secret files, unless policy forbids it', () => {
    const [fact, user] = [file('write', '.env', { secret: true }), { [EDITS]: { '.env': false } }];
    expect(decision(fact, { user, level: 'all' })).toBe('allow');
    expect(decision(fact, { user: { ...user, [ALL]: true } })).toBe('allow');
    expect(decision(fact, { user: { ...user, [ALL]: true }, level: 'all', policy: { [ALL]: false } })).toBe('ask');
  });

  test('a saved approval beats the default list, but not a rule that someone wrote', () => {
    const fact = file('write', 'package.json');
    const approvals = offers(fact);
    expect(decision(fact, { approvals })).toBe('allow');
    expect(decision(fact, { approvals, user: { [EDITS]: { '*.json': false } } })).toBe('ask');
    expect(verdict(fact, { approvals, workspace: { [EDITS]: { '*.json': false } } }).reasons).toMatchObject([
      { outcome: 'flagged', text: `Matches *.json (${EDITS} in this workspace’s settings)` },
    ]);
  });

  test('a command approval is bound to its folder, unless it holds always', () => {
    const elsewhere = offers(command()).map((offer) => [offer.scope, decision(command('/x'), { approvals: [offer] })]);
    expect(Object.fromEntries(elsewhere)).toEqual({ chat: 'ask', workspace: 'ask', always: 'allow' });
  });

  test('one effect that is not covered makes the whole call ask', () => {
    expect(decide({ toolNames: [], facts: [file('read', 'a'), typing] }, rulesOf({})).decision).toBe('ask');
  });

  test('broken settings make everything but ordinary reads ask, and the reason names the line', () => {
    const setup = { broken: true, level: 'all', approvals: offers(command()) } as const;
    expect(decision(file('read', 'a'), setup)).toBe('allow');
    for (const fact of [command(), file('write', 'a'), file('read', 'a', { place: 'outside' })])
      expect(verdict(fact, setup).reasons).toMatchObject([
        { outcome: 'flagged', text: expect.stringContaining('line 3 of settings.json') },
      ]);
  });
});

describe('edit rules', () => {
  test.each<[Values, string, string]>([
    [{ '**/package.json': true }, 'a/package.json', 'allow'],
    [{ '**/*': true }, 'package.json', 'ask'],
    [{ '**/*': false, 'src/**': true }, 'src/a.ts', 'allow'],
    [{ 'src/**': true, '**/*': false }, 'src/a.ts', 'ask'],
    [{ 'src/**': false }, 'SRC/.a', 'ask'],
    [{ 'db/': false }, 'db/a/b.sql', 'ask'],
    [{ '/db': false }, 'db/a.sql', 'ask'],
    [{ './db/*': false }, 'db/a.sql', 'ask'],
    [{ db: false, '': false }, 'dbx/a.sql', 'allow'],
    [{ '!src/**': true }, 'package.json', 'ask'],
  ])('%j on %s: %s', (rules, name, expected) => {
    expect(decision(file('write', name), { user: { [EDITS]: rules } })).toBe(expected);
  });

  test('a rule that allows does not reach outside the workspace', () => {
    expect(decision(file('write', 'a', { place: 'outside' }), { user: { [EDITS]: { '**': true } } })).toBe('ask');
  });

  test('a link to a protected file, or with its name, is protected', () => {
    for (const names of [
      ['a', 'package.json'],
      ['package.json', 'a'],
    ])
      expect(decision(file('write', 'a', { names }))).toBe('ask');
  });

  test.each([`${'*a'.repeat(30)}b`, 'x'.repeat(70_000)])('a glob that cannot be matched asks (%#)', (glob) => {
    const { reasons } = verdict(file('write', 'a'.repeat(100)), { workspace: { [EDITS]: { [glob]: false } } });
    expect(reasons[0]?.text).toMatch(/too long or too slow/);
  });
});

describe('for any call and settings', () => {
  const names = fc.constantFrom('a.ts', 'src/a.ts', 'package.json', 'src/package.json', '.git/config');
  const traits = fc.record({
    place: fc.constantFrom('workspace', 'workspace', 'outside', 'home'),
    secret: fc.boolean(),
    folders: fc.constant([resolve('/w')]),
  });
  const facts = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.tuple(fc.constantFrom('read', 'write', 'write'), names, traits).map((it) => file(...it)),
    },
    fc.constantFrom(command(), typing, unresolved),
  );
  const globs = fc.constantFrom('**/*', '**', 'src/**', '**/package.json', '*.ts', '**/.git/**');
  const values = fc.record(
    {
      [EDITS]: fc.dictionary(globs, fc.boolean()),
      [ELIGIBLE]: fc.dictionary(fc.constantFrom('tool', 'other'), fc.boolean()),
      [COMMANDS]: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const options = { seed: 1, numRuns: 200 };

  test('a workspace that was not accepted never turns a question into a yes', async () => {
    const property = fc.property(facts, values, values, (fact, user, workspace) => {
      if (decision(fact, { user }) === 'ask') expect(decision(fact, { user, workspace })).toBe('ask');
    });
    await fc.assert(property, options);
  });

  test('every offer takes effect, and none lets another file be written', async () => {
    const other = file('write', '../elsewhere', { place: 'outside' });
    const property = fc.property(facts, values, (fact, user) => {
      for (const offer of offers(fact, { user })) {
        expect(decision(fact, { user, approvals: [offer] })).toBe('allow');
        expect(decision(other, { user, approvals: [offer] })).toBe('ask');
      }
    });
    await fc.assert(property, options);
  });
});
