import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createChecker } from '../../main/cli/checker.ts';
import type { ShellKind } from '../../preload/contract/permissions.ts';
import { furnish, readLines } from '../support/commands.ts';
import { createScratch, type Scratch } from '../support/scratch.ts';
import { median, print, quantile } from './measure.ts';

type Judge = ReturnType<typeof createChecker>['judge'];

async function time(judge: (line: string) => unknown, line: string, runs: number) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const began = performance.now();
    await judge(line);
    times.push(performance.now() - began);
  }
  return median(times);
}

/** `file` has lines of `{ "command", "effects" }`, written for a workspace at /home/me/project. */
async function everyday(judge: Judge, file: string, { root, home }: Scratch) {
  const rows = [];
  for (const { command, effects } of readLines<{ command: string; effects: string[] }>(file)) {
    const line = command.replaceAll('/home/me/project', root).replaceAll('/home/me', home);
    rows.push({ command, effects, ...(await judge(line)), time: await time(judge, line, 3) });
  }
  const count = (name: string, all: typeof rows, expected: string) => {
    console.log(`  ${name}: ${all.filter(({ decision }) => decision === 'allow').length} of ${all.length} run unasked`);
    for (const { command, reasons } of all.filter(({ decision }) => expected && decision !== expected)) {
      console.log(
        `    ${JSON.stringify(command.slice(0, 200))}: ${reasons.find(({ outcome }) => outcome !== 'allowed')?.text ?? 'runs'}`,
      );
    }
  };
  count(
    'Without effects',
    rows.filter(({ effects }) => effects.length === 0),
    'allow',
  );
  count(
    'Only writing files',
    rows.filter(({ effects }) => effects.join() === 'write'),
    '',
  );
  count(
    'Running code, using the network, writing to git or reading outside',
    rows.filter(({ effects }) => effects.some((effect) => /^(run|net|gitwrite|readout)$/.test(effect))),
    'ask',
  );
  count('All', rows, '');
  const times = rows.map((row) => row.time);
  print('A decision on these, median', median(times), 'ms');
  print('A decision on these, 95th percentile', quantile(times, 0.95), 'ms');
}

/** Whatever uses the network or writes to git counts as a prompt, whatever the verdict. */
async function prompts(judge: Judge, file: string, { root, home }: Scratch) {
  const rows = readLines<{ command: string; effects: string[] }>(file);
  let [asked, counted] = [0, 0];
  for (const { command, effects } of rows) {
    const { decision } = await judge(command.replaceAll('/home/me/project', root).replaceAll('/home/me', home));
    if (decision === 'ask') asked++;
    if (decision === 'ask' || effects.includes('net') || effects.includes('gitwrite')) counted++;
  }
  print('At the Sandbox level, verdicts that ask', (100 * asked) / rows.length, 'in 100');
  print('With all that use the network or write to git', (100 * counted) / rows.length, 'in 100');
}

export async function commands(file: string | undefined) {
  const scratch = createScratch();
  furnish(scratch);
  const checker = (shell: ShellKind, level?: 'sandbox') =>
    createChecker({ workspace: scratch.root, userData: scratch.userData, shell, level, variables: scratch.variables })
      .judge;
  const judge = checker('bash');
  const cases: [name: string, line: string, runs: number][] = [
    ['echo hi', 'echo hi', 2000],
    ['A pipeline of three, with two files', "cd src && nl -ba a.ts b.ts | sed -n '1,20p' | head", 2000],
    ['git status', 'git status --short', 2000],
    ['rg, which lists what it would reach', 'rg needle', 50],
    ['git diff, which lists what it would show', 'git diff HEAD', 50],
    ['A here-document of 20 KB', `cat <<'E' > a.txt\n${'0123456789\n'.repeat(1800)}E`, 200],
    ['A here-document of 200 KB', `cat <<'E' > a.txt\n${'0123456789\n'.repeat(18_000)}E`, 50],
    ['100 commands', 'cat notes.txt; '.repeat(100), 50],
    ['1,000 commands', 'cat notes.txt; '.repeat(1000), 20],
    ['5,000 levels of nesting', `echo ${'$(echo '.repeat(5000)}${')'.repeat(5000)}`, 5],
  ];
  for (const [name, line, runs] of cases) print(name, await time(judge, line, runs), 'ms');
  print(
    'A pipeline in PowerShell',
    await time(checker('pwsh'), 'Get-Content notes.txt | Select-Object -First 5', 1000),
    'ms',
  );
  if (file) await everyday(judge, file, scratch);
  if (file) await prompts(checker('bash', 'sandbox'), file, scratch);

  const rules = Array.from({ length: 200 }, (_, index) => [
    index % 2 ? `tool${index}` : `/^tool${index} (a|b)$/`,
    true,
  ]);
  scratch.configure(undefined, { 'chat.tools.terminal.autoApprove': Object.fromEntries(rules) });
  print('echo hi, with 200 rules of the user', await time(checker('bash'), 'echo hi', 1000), 'ms');
  const check = [
    join(import.meta.dirname, '../../scripts/start.mjs'),
    'check',
    `--user-data-dir=${scratch.userData}`,
    'ls',
  ];
  print(
    'belay check, from launch to exit',
    await time(() => spawnSync('node', check, { cwd: scratch.root }), '', 5),
    'ms',
  );
  scratch.remove();
}
