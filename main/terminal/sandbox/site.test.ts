import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { git } from '../../../e2e/support/commands.ts';
import { attempt } from '../../processes/process-table.ts';
import { Survey } from './survey.ts';
import { isWithheld } from './variables.ts';

beforeEach(({ skip }) => skip(process.platform !== 'linux', 'The sandbox works only on Linux'));

test('guards what git takes settings and hooks from, and suspects what is new, also after a restart', async () => {
  const app = await startBackend({
    files: {
      'tools/check': '',
      'team.conf': '[includeIf "gitdir:/"]\n\tpath = "conf/more settings" # shared\n',
      'conf/more settings': '[Core] hooksPath = tools/hooks\n[submodule "a"]\npath = a',
      'a/b': '',
      '.gitignore': 'node_modules',
    },
  });
  const { scratch } = app;
  const site = () => app.backend.sandboxes.siteOf(scratch.root);
  const suspicions = (folder = '') => site().suspicions([join(scratch.root, folder)]);
  git(scratch, 'init');
  await site().vouch();
  git(scratch, 'config', 'include.path', '../team.conf');
  symlinkSync('../../tools/check', join(scratch.root, '.git/hooks/pre-push'));
  await site().vouch();
  const inside = [...site().guarded.keys()]
    .map((path) => relative(scratch.root, path))
    .filter((path) => !path.startsWith('..'));
  expect(inside.toSorted()).toEqual(['.git', 'conf/more settings', 'team.conf', 'tools/check']);
  expect(await suspicions()).toEqual([]);

  scratch.write({ 'tools/hooks/pre-commit': '' });
  for (const args of [['a'], ['--bare', 'plain'], ['--bare', 'node_modules/b'], ['node_modules/c']])
    git(scratch, 'init', ...args);
  await app.restart();
  expect((await suspicions()).map((text) => text.split(' is new')[0])).toEqual(['a/.git', 'plain', 'tools/hooks']);
  await site().vouch();
  expect(await suspicions('a')).toEqual([]);
  // These never become read-only.
  for (const folder of ['plain/refs', 'node_modules/b', 'node_modules/c'])
    expect(await suspicions(folder)).toEqual([expect.stringContaining('can write the hooks of')]);
});

test('finds by watching what a first look finds, whatever is made, moved or removed', async () => {
  const { scratch, backend } = await startBackend();
  const survey = () => new Survey(backend.sandboxes.siteOf(scratch.root).boundary, (route) => route.endsWith('.md'));
  const folder = fc
    .array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 })
    .map((names) => join(scratch.root, ...names));
  const change = fc.tuple(fc.constantFrom('folder', '.env', 'AGENTS.md', 'move', 'move', 'remove'), folder, folder);
  const watching = survey();
  const property = fc.asyncProperty(fc.array(change, { maxLength: 4 }), async (changes) => {
    for (const [what, from, to] of changes) {
      if (what === 'folder') mkdirSync(from, { recursive: true });
      else if (what === 'move') attempt(() => renameSync(from, to));
      else if (what === 'remove') rmSync(from, { recursive: true, force: true });
      else scratch.write({ [join(from, what)]: '' });
    }
    const first = survey();
    expect(await watching.look()).toEqual(await first.look());
    first.rest();
  });
  await fc.assert(property, { seed: 12, numRuns: 100 });
  watching.rest();
});

test('withholds variables by name or by value, and keeps ordinary ones', () => {
  const secret = {
    OTEL_EXPORTER_OTLP_HEADERS: 'Authorization=Basic ZmFrZQ==',
    DATABASE: 'Server=db;Password=fake',
    REMOTE: 'https://ghp_fakefakefakefake@example.test/a',
    STRIPE: 'sk_live_fakefakefakefake',
    SERVICE_ROLE: 'eyJfakefakefakefake.a.b',
    DEPLOY_PRIVATEKEY: 'fake',
    GIT_CONFIG_COUNT: '1',
  };
  const plain = {
    PATH: '/bin',
    PWD: '/a',
    TOKENIZERS_PARALLELISM: 'false',
    GIT_AUTHOR_NAME: 'A',
    API: 'http://a:80/b',
  };
  const withheld = Object.entries({ ...secret, ...plain }).filter(([name, value]) => isWithheld(name, value));
  expect(Object.fromEntries(withheld)).toEqual(secret);
});
