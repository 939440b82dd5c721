import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { BARE_SHELL } from '../../approvals/command-facts.ts';
import { worldOf } from '../../approvals/world.ts';
import { createChecker } from '../../cli/checker.ts';
import { findProgram } from '../../terminal/shells.ts';
import { realPath } from '../../workspace/paths.ts';
import { analyse } from '../analyse.ts';
import { allParts } from '../part.ts';

const { SEED = '1', SAMPLES } = process.env;

const PROGRAMS = ['cat', 'head', 'wc', 'tool', 'fail', 'evil'];
const FILES = { 'a.txt': 'a', 'b c.txt': 'b', '.hidden': '', 'sub/d.txt': 'd', 'sub/deep/e.txt': '' };

/** Pieces that shells and parsers are apt to disagree on. No line can name anything outside the scratch folder. */
const ODD = [
  '\\',
  '\\\n',
  "'",
  '"',
  '`',
  '$',
  '#',
  ' #',
  ';',
  '&',
  '|',
  '(',
  ')',
  '{',
  '}',
  ',',
  '<',
  '>',
  '\n',
  '\t',
  ' ',
  '!',
  '=',
  '*',
  '?',
  '[',
  ']',
  '~',
  '$(',
  '${',
  '<<',
  'E',
  ' evil ',
  '2',
  '-',
  ':',
  '^',
  '%',
  '\u00a0',
];

const { line: lines } = fc.letrec<Record<'line' | 'list' | 'command' | 'simple' | 'word', string>>((tie) => {
  const nested = { maxDepth: 2, depthIdentifier: 'line' };
  const shape = (inner: fc.Arbitrary<string>, ...shapes: string[]) =>
    fc
      .tuple(fc.constantFrom(...shapes), inner, inner)
      .map(([text, first, second]) => text.replace('@1', () => first).replace('@2', () => second));
  const atom = fc.constantFrom(
    'a.txt',
    'sub',
    'x',
    'evil',
    '-l',
    '"b c.txt"',
    "'a;evil'",
    '"a\\"b"',
    'b\\ c.txt',
    '""',
    "'$(evil)'",
    '\\$x',
    '"\\$(evil)"',
    "'a\\'",
    '"a\\\\"',
    '\\;',
    '*.txt',
    'sub/*',
    '?.txt',
    '*/d.txt',
    '{a,b}',
    'x{,y}',
    '{1..3}',
    '{a}',
    '@{u}',
    '~',
    '~/x',
    '$f',
    '"$f"',
    '${f}',
    '"$PWD"',
    "$'a\\tb'",
    'a#b',
    'a=b',
    '$(evil)',
  );
  const redirection = fc.constantFrom(
    '',
    '',
    '',
    '',
    ' >out',
    ' >>sub/out',
    ' 2>&1',
    ' <a.txt',
    ' &>out',
    ' >&out',
    ' >|out',
    ' >"o t"',
    ' >$f',
    ' <<<x',
    ' <<E\nevil\nE\n',
    " <<'E'\n$(evil)\nE\n",
    ' <<-E\n\t\\$(evil)\n\tE\n',
  );
  return {
    word: fc.oneof(
      nested,
      { arbitrary: atom, weight: 12 },
      { arbitrary: shape(atom, '@1@2'), weight: 3 },
      shape(tie('list'), '$(@1)', '"$(@1)"', '`@1`', '<(@1)', '${y:-@1}', '"${y:-$(@1)}"'),
    ),
    simple: fc
      .tuple(
        fc.constantFrom('tool', 'tool', 'tool', 'fail', 'cat', 'head', 'wc', 'echo', 'to"ol"', 'command tool'),
        fc.array(tie('word'), { maxLength: 3 }),
        redirection,
      )
      .map(([name, words, rest]) => [name, ...words].join(' ') + rest),
    command: fc.oneof(
      nested,
      { arbitrary: tie('simple'), weight: 10 },
      {
        arbitrary: fc.constantFrom('cd sub', 'cd deep', 'cd nowhere', 'cd su[x]', 'cd -P sub', 'cd -- -L sub', 'cd ..'),
        weight: 2,
      },
      {
        arbitrary: shape(
          tie('list'),
          '(@1)',
          '{ @1\n}',
          '{ @1\n} >out',
          'if @1\nthen @2\nfi',
          'if fail; then @1\nelse @2\nfi',
          'for f in a.txt "b c" sub/*; do @1\ndone',
          'while fail; do @1\ndone',
          'for f in tool; do for g in 1 1; do $f; @1\ndone; done',
          'for f in evil; do @1\ndone',
          'case x in x) @1\n;; esac',
          '! @1',
          'echo "$(@1)"',
          '[[ -f a.txt ]] && @1',
        ),
        weight: 3,
      },
    ),
    list: fc.oneof(
      nested,
      { arbitrary: tie('command'), weight: 2 },
      shape(tie('command'), '@1; @2', '@1 && @2', '@1 || @2', '@1 | @2', '@1\n@2', '@1 & @2', '@1 # evil\n@2'),
    ),
    line: fc
      .tuple(tie('list'), fc.array(fc.tuple(fc.nat(), fc.constantFrom(...ODD)), { maxLength: 3 }))
      .map(([text, edits]) =>
        edits.reduce(
          (edited, [at, piece]) =>
            edited.slice(0, at % (edited.length + 1)) + piece + edited.slice(at % (edited.length + 1)),
          text,
        ),
      ),
  };
});

/** How each shell is given a line, as in its integration script. It then waits for what runs in the background. */
const shells = {
  bash: { args: ['--norc', '-c', '. "$0"; wait'], count: 2000 },
  zsh: { args: ['-f', '-c', 'eval "$(<"$0")"; wait'], count: 1000 },
  fish: { args: ['--no-config', '-c', 'source $argv[1]'], count: 3000 },
};

test.skipIf(process.platform === 'win32').each(['bash', 'zsh', 'fish'] as const)(
  'real %s runs no program and writes no file that the analysis of an allowed line does not name',
  { timeout: 0 },
  async (shell) => {
    const scratch = createScratch();
    onTestFinished(scratch.remove);
    const { root, base, home } = scratch;
    const [bin, log, file] = [join(base, 'bin'), join(base, 'log'), join(base, 'line')];
    mkdirSync(bin);
    for (const name of PROGRAMS) {
      const record = `line="${name}\u0001$(pwd -P)"; for word; do line="$line\u0001$word"; done; printf '%s\u0002' "$line" >>'${log}'`;
      writeFileSync(join(bin, name), `#!/bin/sh\n${record}\nexit ${Number(name === 'fail')}\n`, { mode: 0o755 });
    }
    scratch.configure(undefined, { 'chat.tools.terminal.autoApprove': { tool: true, fail: true } });
    const { judge } = createChecker({ workspace: root, userData: scratch.userData, shell, variables: { HOME: home } });
    const snapshot = () =>
      new Map(
        readdirSync(home, { recursive: true, encoding: 'utf8' })
          .map((name) => join(home, name))
          .filter((path) => statSync(path).isFile())
          .map((path) => [path, readFileSync(path, 'utf8')]),
      );
    scratch.write(FILES);
    const clean = snapshot();

    const faults = [];
    let [ran, written] = [0, 0];
    for (const line of new Set(
      await fc.sample(lines, { seed: Number(SEED), numRuns: Number(SAMPLES ?? shells[shell].count) }),
    )) {
      if ((await judge(line)).decision === 'ask') continue;
      const parts = allParts(
        (await analyse(line, shell, worldOf({ ...BARE_SHELL, variables: { HOME: home } }, root))).parts,
      );
      writeFileSync(file, `${line}\n`);
      writeFileSync(log, '');
      spawnSync(findProgram(shell, process.env) ?? shell, [...shells[shell].args, file], {
        cwd: root,
        env: { PATH: bin, HOME: home, XDG_DATA_HOME: base, XDG_CONFIG_HOME: base, XDG_CACHE_HOME: base, LC_ALL: 'C' },
        input: '',
        timeout: 20_000,
      });

      const calls = readFileSync(log, 'utf8').split('\u0002').slice(0, -1);
      const unnamed = calls.filter((call) => {
        const [name, cwd, ...args] = call.split('\u0001');
        return !parts.some(({ words: [own, ...rest], folders, text }) => {
          // Brackets are matched generously, and a process substitution gets a name of the shell's choosing.
          const exact = !rest.includes(undefined) && !/\[|[<>]\(/.test(text + line.replace(/\[\[ /g, ''));
          return (
            own === name &&
            (folders.includes(cwd) || folders.includes(undefined)) &&
            (!exact || rest.join('\u0001') === args.join('\u0001'))
          );
        });
      });
      const named = parts.flatMap(({ files }) =>
        files.flatMap(({ access, path }) => (access === 'write' && path ? realPath(path) : [])),
      );
      const changed = [...snapshot()].filter(([path, content]) => clean.get(path) !== content).map(([path]) => path);
      const surprises = [...unnamed, ...changed.filter((path) => !named.includes(path))];
      if (surprises.length > 0) faults.push(JSON.stringify([line, ...surprises]).replaceAll(root, '.'));
      for (const path of changed) rmSync(path);
      if (changed.length > 0) scratch.write(FILES);
      [ran, written] = [ran + calls.length, written + changed.length];
    }
    expect(faults).toEqual([]);
    // Otherwise the test would pass with a gate that allows nothing.
    expect(ran).toBeGreaterThan(100);
    expect(written).toBeGreaterThan(20);
  },
);

test.for([
  ['zsh', [], ['sub/d.txt', 'sub/deep']],
  ['zsh', ['globstarshort'], ['sub/d.txt', 'sub/deep', 'sub/deep/e.txt']],
  ['fish', [], ['sub/d.txt', 'sub/deep', 'sub/deep/e.txt']],
] as const)('a final ** in %s with the options %j matches %j', async ([shell, options, matches]) => {
  const { root, write, remove } = createScratch();
  onTestFinished(remove);
  write(FILES);
  const { parts } = await analyse('ls sub/**', shell, worldOf({ ...BARE_SHELL, options: new Set(options) }, root));
  expect(parts[0]?.words).toEqual(['ls', ...matches]);
});
