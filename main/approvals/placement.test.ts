import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { furnish, readLines } from '../../e2e/support/commands.ts';
import { obstacle } from '../../e2e/support/sandbox-obstacle.ts';
import { createScratch } from '../../e2e/support/scratch.ts';
import { createChecker } from '../cli/checker.ts';
import { SettingsFiles } from '../settings/settings-files.ts';
import { readOnlyStore } from '../settings/store.ts';
import { isDeniedHost, judgeHost } from './judge-host.ts';

const scratch = createScratch();
furnish(scratch);
afterAll(scratch.remove);

function checker(level: 'ask' | 'sandbox', settings: object = {}) {
  scratch.configure(undefined, settings);
  const { root: workspace, userData, variables } = scratch;
  return createChecker({ workspace, userData, variables, level, shell: 'bash' }).judge;
}

const places = {
  'sandbox inside': [
    'npm test',
    'npm ci',
    'ls',
    'TZ=UTC ./setup.sh "$(cat notes.txt)" > $OUT',
    'cd "$X" && git status',
    'grep -r key . > found.txt',
    'git stash list',
    'git branch -a',
    'docker --version',
    'cat ../outside/private.txt',
  ],
  'ask inside': ['rm -rf dist', 'env xargs ls', 'curl example.com', 'echo "open', 'echo \u001b'],
  'ask outside': [
    'git commit -m a',
    'timeout 5 git -C src push',
    'git branch new',
    'gh pr list',
    'npm install left-pad',
    'sudo ls',
    'cat .env',
    'echo > package.json',
    'echo > link-out/a',
    'echo > .git/hooks/pre-commit',
  ],
};

test('tells where each line would run, and whether it asks', async ({ skip }) => {
  skip(obstacle !== '', obstacle);
  const judge = checker('sandbox');
  for (const [expected, lines] of Object.entries(places)) {
    for (const line of lines) {
      const { decision, runs } = await judge(line);
      expect(`${decision} ${runs}`, line).toBe(expected);
    }
  }
  const ruled = checker('sandbox', {
    'chat.tools.terminal.autoApprove': { 'git commit': true, npm: true, make: false },
  });
  expect(await ruled('git commit -m a')).toMatchObject({ decision: 'allow', runs: 'outside' });
  expect(await ruled('npm test')).toMatchObject({ decision: 'sandbox' });
  expect(await ruled('npm test && git commit')).toMatchObject({ decision: 'ask' });
  expect(await ruled('make')).toMatchObject({ decision: 'ask', runs: 'inside' });
  for (const settings of [
    { 'chat.tools.eligibleForAutoApproval': { runInTerminal: false } },
    { 'chat.tools.terminal.enableAutoApprove': false },
    { 'chat.tools.terminal.blockDetectedFileWrites': 'all' },
  ])
    expect(await checker('sandbox', settings)('echo > a')).toMatchObject({ decision: 'ask', runs: 'inside' });
  const opened = checker('sandbox', {
    'chat.agent.sandbox.fileSystem.linux': { allowWrite: ['../outside'], allowRead: ['.env'], denyWrite: ['src'] },
  });
  expect(await opened('cat .env > ../outside/a')).toMatchObject({ decision: 'sandbox' });
  expect(await opened('echo > src/a.ts')).toMatchObject({ runs: 'outside' });
});

test('weakens no false rule, and lets nothing run outside that Ask first would ask about', async ({ skip }) => {
  skip(obstacle !== '', obstacle);
  const [asking, contained] = [checker('ask'), checker('sandbox')];
  const lines = readLines(join(import.meta.dirname, '../../e2e/support/must-ask.jsonl')).map(({ command }) => command);
  const line = fc.constantFrom(...lines, ...Object.values(places).flat());
  const property = fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 2 }), async (some) => {
    const [before, after] = [await asking(some.join('\n')), await contained(some.join('\n'))];
    if (before.reasons.some(({ rule, outcome }) => rule && outcome === 'flagged')) expect(after.decision).toBe('ask');
    expect(after.decision === 'allow' && before.decision !== 'allow').toBe(false);
    expect(after.decision === 'sandbox' && after.runs !== 'inside').toBe(false);
  });
  await fc.assert(property, { seed: 12, numRuns: 150 });
});

test('without its programs, says what to install and asks as before', async () => {
  const app = await startBackend({
    files: { '../.bash_profile': 'PATH=/none' },
    settings: { 'chat.agent.sandbox.enabled': 'on' },
  });
  const { verdict } = (await app.ask(app.newChat(), 'run_in_terminal', { command: 'make' })).review;
  expect(verdict.runs).toBe('outside');
  expect(verdict.reasons[0]?.text).toMatch(
    process.platform === 'linux' ? /apt install bubblewrap socat/ : /only on Linux/,
  );
});

test('matches hosts by whole labels, and keeps a catch-all off private addresses', () => {
  const rulesOf = (allowed: string[], denied: string[] = []) => {
    scratch.configure(undefined, {
      'chat.agent.allowedNetworkDomains': allowed,
      'chat.agent.deniedNetworkDomains': denied,
    });
    const files = new SettingsFiles(
      { userData: scratch.userData, policyFile: join(scratch.base, 'none') },
      readOnlyStore(join(scratch.base, 'none')),
    );
    return { settings: files.read(null), level: 'ask', approvals: [] } as const;
  };
  const passing = (patterns: string[], hosts: string[]) => {
    const rules = rulesOf(patterns);
    return hosts.filter((host) => judgeHost(host, rules).outcome === 'allowed');
  };
  const hosts = ['a.test', 'b.a.test', 'ba.test', 'a.test.evil.test', 'a.test:22', 'localhost:81', '0x7f.1', '[::1]'];
  expect(passing(['A.test'], hosts)).toEqual(['a.test', 'a.test:22']);
  expect(passing(['*.a.test', 'https://ba.test/', 'a.test:22'], hosts)).toEqual(['b.a.test', 'ba.test', 'a.test:22']);
  expect(passing(['*'], ['example.com', ...hosts.slice(5)])).toEqual(['example.com']);
  expect(isDeniedHost('0x7f.1:81', rulesOf(['*'], ['127.0.0.1']).settings)).toBe(true);
});
