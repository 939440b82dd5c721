import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { awkRisk } from './awk-program.ts';
import { PRIMARIES } from './find.ts';
import { VERBS } from './git.ts';
import { programs } from './index.ts';
import { declarations, parseOptions } from './options.ts';
import { readSedScript } from './sed-script.ts';

const scratch = createScratch();
afterAll(scratch.remove);

function run(name: string, args: string[], input = '') {
  const env = { ...scratch.variables, LC_ALL: 'C' };
  return spawnSync(name === 'rg' ? rgPath : name, args, {
    cwd: scratch.root,
    env,
    input,
    encoding: 'utf8',
    timeout: 5000,
  });
}
const isInstalled = (name: string) => !run(name, ['--version']).error;
const text = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength, size: 'max' }).map((chosen) => chosen.join(''));

// The messages and the oracles are GNU's.
describe.runIf(process.platform === 'linux')('held against the real programs', () => {
  const PROBE = '--zz-probe';
  const REFUSED =
    /(?:(?:unrecognized|unknown|invalid) (?:option|flag|switch)|(?:unrecognized|unexpected) argument|Invalid argument `)[-: `']*([\w@.-]+)/i;

  /** The options that swallow the next argument though the table says not, or the other way round. */
  function mistaken(name: string, start: string[], table: string) {
    return [...declarations(table).values()]
      .filter((option) => option.harmless && !/^(-#|--help|--version)$/.test(option.name) && option.takes !== ':')
      .filter(({ name: option, takes }) => {
        const { stderr } = run(name, [...start, option, PROBE]);
        const refused = REFUSED.exec(stderr)?.[1];
        // An option of another system is an error here.
        if (refused && !PROBE.endsWith(refused)) return false;
        return (refused === undefined) !== takes.startsWith('=');
      })
      .map((option) => option.name);
  }

  // These do not name an option that they refuse, refuse the probe as a value, or have the table of grep.
  const silent = new Set('xxd which awk gawk mawk fd fdfind egrep fgrep'.split(' '));
  const tables = Object.entries(programs).filter(
    ([name, { options, rules }]) => options && !rules && !silent.has(name),
  );
  // GNU's -i is followed by a file all the same, and --follow fails before the probe is looked at.
  const expected: Record<string, string[]> = { base64: ['-i'], log: ['--follow'] };

  test.for(tables)('the options of %s take what the table says', ([name, { options }], { skip }) => {
    skip(!isInstalled(name));
    expect(mistaken(name, [], options!)).toEqual(expected[name] ?? []);
  });

  describe('in a repository', () => {
    beforeAll(() => {
      run('git', ['init']);
      run('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', 'commit', '--allow-empty', '-m', 'a']);
    });
    // The other verbs share these tables, or pass over what they do not know.
    test.each('status log grep ls-files ls-tree check-ignore describe show-ref branch tag'.split(' '))(
      'the options of git %s take what the table says',
      (verb) => expect(mistaken('git', [verb], VERBS[verb].options)).toEqual(expected[verb] ?? []),
    );
  });

  test('the tests of find take as many values as the table says', () => {
    const wrong = Object.entries(PRIMARIES).filter(
      ([name, { values }]) =>
        /^-\w{4}/.test(name) && /unknown predicate/.test(run('find', ['.', name, PROBE]).stderr) !== (values === 0),
    );
    expect(wrong).toEqual([]);
  });

  test('arguments that leave no doubt are read as getopt reads them', async () => {
    const word = fc.constantFrom(
      ...'-a -ab -an -n -n1 -bn2 -c -c3 -ac -- - x --all --num --num=4 --col --col=5'.split(' '),
    );
    await fc.assert(
      fc.property(fc.array(word, { maxLength: 6 }), fc.boolean(), (given, first) => {
        const args = [...given, 'y'];
        const parsed = parseOptions(args, '-ab -n= -c? --all --num= --col?', first ? 'first' : 'anywhere');
        const options = parsed.options.flatMap(({ name, value }) =>
          /^--?[nc]/.test(name) ? [name, `'${value ?? ''}'`] : name,
        );
        const real = run('getopt', ['-o', `${first ? '+' : ''}abn:c::`, '-l', 'all,num:,col::', '--', ...args]);
        expect(parsed.doubt).toBeUndefined();
        expect([...options, '--', ...parsed.operands.map((operand) => `'${operand}'`)].join(' ')).toBe(
          real.stdout.trim(),
        );
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  test('a sed script that seems to touch nothing passes the sandbox of sed, and one that seems invalid fails', async () => {
    const pieces =
      String.raw`s/a/b/ s/ s| / / | [ ] [^ [:alpha:] \ \ ; ; { } a i b : # y/a/b/ 1 $ , ! p g e w r x q`.split(' ');
    await fc.assert(
      fc.property(text([...pieces, ' ', '\n', '\n', ';e', ';w x', '\ne'], 7), (script) => {
        const { outcome, paths } = readSedScript(script, 'gnu');
        fc.pre(outcome !== 'unclear' && paths.length === 0 && /[erw]/.test(script));
        const { status, stderr } = run('sed', ['--sandbox', '-n', '-e', script]);
        expect(stderr).not.toContain('sandbox');
        expect(outcome === 'invalid' && status === 0).toBe(false);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test.for(['awk', 'gawk'])('a program that seems only to print makes %s write nothing', async (name, { skip }) => {
    skip(!isInstalled(name));
    const noise = text(
      [...String.raw`/ / " " [ ] \ # ( ) ; , a 1 ++ $ = ~ && length if(1) /a/ print`.split(' '), ' ', '\n'],
      4,
    );
    const effect = fc.constantFrom(';system("echo >made");', ';print 1 >"made";', '>"made"', '|"cat >made"');
    const made = join(scratch.root, 'made');
    await fc.assert(
      fc.property(fc.constantFrom('', 'print ', 'a=', 'print 1'), noise, effect, noise, (...parts: string[]) => {
        const source = `{${parts.join('')}\n}`;
        fc.pre(awkRisk(source) === undefined);
        rmSync(made, { force: true });
        run(name, [source], 'a\n');
        expect(existsSync(made)).toBe(false);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
