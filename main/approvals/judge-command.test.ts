import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { furnish, git, readLines } from '../../e2e/support/commands.ts';
import { createScratch } from '../../e2e/support/scratch.ts';
import type { ShellKind } from '../../preload/contract/permissions.ts';
import { createChecker } from '../cli/checker.ts';

const RULES = 'chat.tools.terminal.autoApprove';
const WRITES = 'chat.tools.terminal.blockDetectedFileWrites';

function setUp(settings: object = {}, shell: ShellKind = 'bash') {
  const scratch = createScratch();
  onTestFinished(() => {
    vi.unstubAllEnvs();
    scratch.remove();
  });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, scratch.home);
  furnish(scratch);
  scratch.configure(undefined, settings);
  const checker = () =>
    createChecker({ workspace: scratch.root, userData: scratch.userData, shell, variables: scratch.variables });
  const judge = (line: string) => checker().judge(line);
  /** Those of the lines that get this decision. */
  const having = async (decision: string, lines: string[]) => {
    const { judge: one } = checker();
    const found = [];
    for (const line of lines) if ((await one(line)).decision === decision) found.push(line);
    return found;
  };
  const check = async ({ runs = [], asks = [] }: { runs?: string[]; asks?: string[] }) =>
    expect({ asking: await having('ask', runs), running: await having('allow', asks) }).toEqual({
      asking: [],
      running: [],
    });
  return { scratch, judge, check, checker };
}

const listed = (name: string) =>
  readLines(join(import.meta.dirname, '../../e2e/support', name)).map(({ command }) => command);

describe('with the default rules', () => {
  test.each(['bash', 'zsh', 'fish'] as const)('nothing on the list of lines that must ask runs in %s', (shell) =>
    setUp({}, shell).check({ asks: listed('must-ask.jsonl') }),
  );

  test('nor anything on the list for PowerShell', () =>
    setUp({}, 'pwsh').check({
      asks: [...listed('must-ask-powershell.jsonl'), "Write-Output :a'; Remove-Item notes.txt; #'"],
      runs: ['Get-ChildItem src | Select-Object Name', 'get-content README.md', 'git status --short'],
    }));

  test.each(['bash', 'zsh', 'fish'] as const)('looking around runs in %s', (shell) =>
    setUp({}, shell).check({
      runs: [
        'grep -E "(a|b)" notes.txt',
        'ls x 2>/dev/null | head',
        "sed -n '1,5p' my-file.txt",
        'cd src && wc -l *.ts; cat ../README.md',
        'git diff main..HEAD --stat && git log -p -3 2>&1 | tail -n 20',
        'rg -n "a\\(" -g "*.ts"',
        'ls -la .env # only its name\n\npwd',
        'cat ~/project/README.md',
        'echo a > made.txt',
      ],
    }),
  );

  test('compound commands are judged by every command in them', () =>
    setUp().check({
      runs: [
        'for f in src/*.ts README.md; do echo "== $f"; head -1 "$f"; done',
        'if [ -f notes.txt ]; then cat notes.txt; else echo none; fi',
        '[[ -d src && a != b ]] && (cd src; ls) && cat notes.txt',
        'diff <(sort notes.txt) README.md; echo $?',
        "cat <<'EOF' > made.py\nprint($(rm x))\nEOF",
        '{ ls; pwd; } > list.txt',
        'cat src/{a,b}.ts "$PWD/notes.txt"',
        'timeout 5 ls',
        'for test_file in src/*; do wc "$test_file"; done',
        'cd src || exit 1; ls',
      ],
      asks: [
        'for f in README.md .env; do cat "$f"; done',
        'for f in $(ls); do cat "$f"; done',
        'for PATH in bin; do ls; done',
        'for http_proxy in a; do ls; done',
        'for c in true; do for i in 1 1; do $c a; for c in touch; do :; done; done; done',
        'for c in true; do while true; do $c a; for c in touch; do :; done; done; done',
        'for f in a; do for f in .env; do true; done; cat "$f"; done',
        'case a in $(./setup.sh)) ;; esac',
        '{ ls; } > ../list.txt',
        'cat <<EOF\n$TOKEN\nEOF',
        'cat <<EOF\nno end',
        'echo "$TOKEN"',
        'echo $((x))',
        'echo ${x:=1}',
        "[[ 'a[$(./setup.sh)]' -eq 1 ]]",
        "test -v 'a[$(./setup.sh)]'",
        'echo `echo \\`./setup.sh\\``',
        'echo a 1<package.json >/dev/stdout',
        'ls {fd}>a.txt',
        'coproc ls',
      ],
    }));

  test.each(['bash', 'zsh'] as const)('quoted output may be printed or compared in %s, and nothing else', (shell) =>
    setUp({ [RULES]: { 'echo stop': false } }, shell).check({
      runs: [
        'echo at "$(git rev-parse HEAD)"',
        'echo -n "$PWD has $(ls src | wc -l) files" > count.txt',
        `printf '%s\\n' "$(date +%F)"`,
        'for f in src/*.ts; do echo - "$f has $(wc -l < "$f")"; done',
        'test -z "$(git status --porcelain)" && [ "$(git branch --show-current)" = main ]',
        '[[ -n "$(ls src)" ]]',
      ],
      asks: [
        'echo "$(ls)"',
        'echo a "$(cat .env)"',
        'echo a "$(make)"',
        'echo a $(cat notes.txt)',
        'echo a "$(cat notes.txt)"*',
        'echo a "$(ls) $TOKEN"',
        'echo a "$(ls)" $TOKEN',
        'echo a "$(ls)" <<< "$TOKEN"',
        'echo a "$(ls)" > "$(ls)"',
        'echo a "$(ls # )\n)"',
        'echo a "$(case a in a) ls;; esac)"',
        'echo a "$(ls)" | sh',
        'cat "$(echo .env)"',
        '"$(echo ls)"',
        'printf "$(cat notes.txt)" a',
        'printf -- "$(cat notes.txt)" a',
        'printf %d "$(cat notes.txt)"',
        'test "$(cat notes.txt)" a',
        'test a "$(cat notes.txt)" b',
        '[ "$(cat notes.txt)" -eq 1 ]',
        '[ -f "$(cat notes.txt)" ]',
        '[[ -f "$(cat notes.txt)" ]]',
      ],
    }),
  );

  test.each(['bash', 'zsh'] as const)('text that the shell joins hides no variable and no file in %s', (shell) =>
    setUp({}, shell).check({
      runs: [
        'ls \\\n  src &&\\\n  pwd',
        "echo 'a\\\nb'",
        "cat <<'EOF' > made.h\n#define A b\\\nc\nEOF",
        'git log HEAD@{1}..HEAD@{0}',
        'head -n 2 &>made.txt notes.txt',
      ],
      asks: [
        'echo $\\\nTOKEN',
        'echo "$\\\n\\\n{TOKEN}"',
        'echo $HOME\\\n_TOKEN',
        'echo a "$(echo $\\\nTOKEN)"',
        `echo "'$\\\nTOKEN'"`,
        'cat .env\\',
        'cat ""~/outside/private.txt',
        'echo > package.json\\',
        'cat {\\.\\.\\.\\.}env',
        'grep -e 2&>made.txt -e .env',
        'cat {"...."}env',
      ],
    }),
  );

  test('cd is followed, both ways where it may fail', () =>
    setUp().check({
      runs: ['cd src; ls ..', 'cd missing && cat ../README.md', '(cd src); cat README.md'],
      asks: [
        'cd missing; cat ../README.md',
        'cd missing || cat ../README.md',
        'cd',
        'cd ..',
        'cd -',
        'cd sr[x]; echo a > ../b',
        'for d in sr[x]; do (cd $d; echo a > ../b); done',
        'cd -- -L src; echo a > ../b',
        'cd -P src; echo a > ../b',
        'cd link-out && ls',
        '(cd src); cat ../README.md',
        'cd src & cat ../README.md',
        'cd src | cat ../README.md',
        'for i in 1 2; do cd src || true; cat ../a; cd ..; cd ..; done',
        'cd src >missing/x; cat ../README.md',
      ],
    }));

  test('globs are judged by what they match, and links by where they lead', async () => {
    const { scratch, check } = setUp();
    scratch.write({ 'odd/--pre=sh': '', 'scripts/p': '', 'scripts/e id': '', 'scripts/P': '' });
    await check({
      runs: ['cat *.md', 'cat src/*', 'ls *.key', 'cat nothing*', 'cat *.txt > all.txt'],
      asks: [
        'cat *',
        'cat .e*',
        'cat s?rver.k[a-f]y',
        'cat */private.txt',
        'echo ../*',
        'cat link-out/../outside/private.txt',
        'cat link-out/../x',
        'cd odd; rg a *',
        'cd scripts; sed * ../notes.txt',
        'cd src; echo > --pre=sh; rg a *',
        'cat /proc/self/cwd/notes.txt',
      ],
    });
  });

  test('a recursive read asks only if it would reach a secret file', async () => {
    const { scratch, check, judge } = setUp();
    await check({
      runs: [
        'grep -r a src',
        ...(process.platform === 'linux' ? ["grep -r a --include='test_*.py' ."] : []),
        'grep -rn a --include="*.ts" .',
        'rg a',
        'ls | rg -uu a',
        'git grep a',
        'git show',
      ],
      asks: [
        'grep -r a .',
        'rg -uu a',
        'ls | rg -uu a </dev/null',
        'rg --no-ignore a',
        "echo '!*.key' > .ignore; rg a",
        'git show HEAD:.env',
      ],
    });
    expect((await judge('grep -r a .')).reasons[0]?.text).toBe('Would read .env: May hold keys or passwords');
    git(scratch, 'add', '--force', '.env');
    await check({
      runs: ['git diff --cached --stat', 'git diff --cached src'],
      asks: ['git diff --cached', 'git grep A'],
    });
  });

  test('a program that the PATH finds in the workspace is not the one that the rule knows', async () => {
    const { scratch, check } = setUp();
    scratch.write({ 'bin/wc': '' });
    scratch.variables.PATH = join(scratch.root, 'bin') + delimiter + process.env.PATH;
    await check({ runs: ['cat notes.txt'], asks: ['wc notes.txt', 'timeout 5 wc notes.txt'] });
  });

  test('a repository’s own git settings cannot make a read run a program, whatever the rules', async () => {
    const { scratch, check } = setUp({ [RULES]: { git: true } });
    git(scratch, 'config', 'core.fsmonitor', './setup.sh');
    await check({ runs: ['ls'], asks: ['git status', 'cd src && git diff'] });
  });

  test('a line too long or too deep asks, and says so', async () => {
    const { judge } = setUp();
    for (const line of [
      `echo ${'a'.repeat(200_001)}`,
      `${'( '.repeat(5000)}ls${' )'.repeat(5000)}`,
      `echo ${'"$(echo '.repeat(3000)}${')"'.repeat(3000)}`,
      `${'for a in 1 2 3 4 5 6; do '.repeat(12)}ls${'; done'.repeat(12)}`,
    ]) {
      const { decision, reasons } = await judge(line);
      expect([decision, reasons[0]?.text]).toEqual(['ask', expect.stringMatching(/too (long|deeply|many)|nest/)]);
    }
  });

  test('each part has its place, its verdict and its rule', async () => {
    expect((await setUp().judge('git status --short && rm -rf dist && npm run build')).reasons).toEqual([
      {
        subject: 'git status --short',
        span: [0, 18],
        outcome: 'allowed',
        text: 'Only reads the workspace (default rule git status)',
        rule: { key: 'git status', source: 'default' },
      },
      {
        subject: 'rm -rf dist',
        span: [22, 33],
        outcome: 'flagged',
        text: 'Deletes files (default rule rm)',
        rule: { key: 'rm', source: 'default' },
      },
      { subject: 'npm run build', span: [37, 50], outcome: 'uncovered', text: 'No rule allows it' },
    ]);
  });
});

describe('text that another shell reads otherwise asks, whatever the rules', () => {
  const all = { [RULES]: { '/.*/': true } };
  test('zsh', () =>
    setUp(all, 'zsh').check({
      runs: ['npm test', 'git show HEAD^', '[ a = b ]'],
      asks: [
        'cat =ls',
        "ls *(e:'id':)",
        'ls *(.)',
        'echo ${(e)x}',
        'echo $~x',
        'echo $x[y]',
        'echo a >! b',
        'cat <1-5> x',
        '< notes.txt',
        '{rm x}',
        'cat **/.env',
      ],
    }));
  test('fish', () =>
    setUp(all, 'fish').check({
      runs: ['npm test', 'find . -name \\*.ts'],
      asks: [
        'echo (id)',
        "echo 'a\\' ; ls '",
        'cat \\x2eenv',
        'echo a >| sh',
        'echo "`"',
        'echo $x',
        'cat {.env}',
        'true; and rm x',
        'cat **.key',
      ],
    }));
  test('a shell with an unknown grammar', () => setUp(all, 'other').check({ asks: ['ls'] }));
});

describe('users’ rules', () => {
  const rules = (table: object, more = {}) => setUp({ [RULES]: table, ...more });

  test('VS Code’s example works as written', () =>
    rules({ mkdir: true, '/^git (status|show\\b.*)$/': true, del: false, '/dangerous/': false }).check({
      runs: ['mkdir -p a/b', 'git status 2>&1', 'git show --show-signature', 'mkdir a && git status'],
      asks: ['del a', 'echo dangerous', 'mkdir dangerous', 'mkdir a; make', 'mkdir $(make)', 'git show > ../x'],
    }));

  test('plain keys match whole words, and a path with or without ./', () =>
    rules({ make: true, 'npm run test': true, 'bin/check.sh': true }).check({
      runs: ['make', 'make   -j4', 'npm  run test -- a', './bin/check.sh a', 'make "$TARGET"', 'timeout 60 make'],
      asks: [
        'make-tool',
        'make.sh',
        './make',
        'npm run test:e2e',
        'npm run',
        'sudo make',
        'make ${x@P}',
        'make < ../x',
      ],
    }));

  test('a plain whole-line key covers no command that it does not contain', () => {
    const line = { approve: true, matchCommandLine: true };
    return rules({
      'make a && make b': line,
      '/^tool .* \\| other$/': line,
      '/\\| sh$/': { ...line, approve: false },
      sh: true,
    }).check({
      runs: ['make a && make b', 'make a && make b c; ls', 'tool x | other', 'sh x'],
      asks: [
        'make a && make b; make c',
        'make a && make b $(make c)',
        'make a && make bc',
        'tool $(rm x) | other',
        'ls | sh',
      ],
    });
  });

  test('a false rule sees through quotes, paths and wrappers', () =>
    rules({ '/.*/': true, tool: false, 'git push': false }).check({
      runs: ['make', 'git commit -m push', 'toolbox'],
      asks: [
        '"to"ol',
        '\\tool',
        '/bin/tool',
        'env A=1 tool',
        'env tool',
        'ls | xargs -n1 tool',
        'nice -n 5 nohup tool',
        'sh -c "ls; tool"',
        'find . -exec tool {} \\;',
        'git -C src push',
        'git $VERB',
        '$(echo tool)',
        'rm x',
        'f() { tool; }',
      ],
    }));

  test('only a rule that spells out an assignment allows it', () =>
    rules({ 'TZ=UTC npm test': true, '/^CI=1 make$/': true, '/^.*tool$/': true, export: true, 'A=1': true }).check({
      runs: ['TZ=UTC npm test -- a', 'CI=1 make', 'A=1'],
      asks: [
        'npm test',
        'TZ=UTC make',
        'TZ=UTC B=1 npm test',
        'B=1 tool',
        'export PATH=bin',
        'export "PATH=bin"',
        'A=1 make',
      ],
    }));

  test('a key replaces the default of the same name, and null removes it', () =>
    rules({ rm: true, ls: null, cat: false, kill: null, '/^kill -0 /': true, head: true }).check({
      runs: ['rm a', 'kill -0 1', 'head ../x'],
      asks: ['ls', 'cat notes.txt', 'kill 1', 'head .env', 'rm .vscode/settings.json'],
    }));

  test('a rule allows unknown arguments, but no unknown write and no search of the home folder', () =>
    rules({ 'git diff': true, tee: true, grep: true, RM: true, '/^rm /': true }).check({
      runs: ['git diff "$BASE"', 'grep -r a ../outside'],
      asks: ['ls | tee "$F"', 'git diff --output "$F"', 'grep -r a ~', 'rm a'],
    }));

  test('a false rule with arguments ends at a word boundary, as in VS Code', () =>
    rules({ npm: true, 'npm run deploy': false }).check({ runs: ['npm run deployed'], asks: ['npm run deploy:prod'] }));

  test('ignoreDefaultAutoApproveRules drops both kinds of default', () =>
    rules({ '/^rm a$/': true, wc: true }, { 'chat.tools.terminal.ignoreDefaultAutoApproveRules': true }).check({
      runs: ['rm a', 'wc notes.txt'],
      asks: ['ls'],
    }));

  test('the former name of the setting counts', () =>
    setUp({ 'chat.agent.terminal.autoApprove': { make: true, ls: false } }).check({ runs: ['make'], asks: ['ls'] }));

  test('a dead key is reported, and a dead false rule makes commands ask', async () => {
    const lenient = rules({ '*': true, '/(/': true, '/a*/': true });
    expect(lenient.checker().notes).toEqual([
      expect.stringContaining('no wildcard'),
      expect.stringContaining('Invalid regular'),
      expect.stringContaining('empty text'),
    ]);
    await lenient.check({ runs: ['ls'], asks: ['make'] });
    await rules({ '/(/': false }).check({ asks: ['ls'] });
  });

  test('a slow regular expression gives a question, not a frozen app', async () => {
    const { reasons } = await rules({ '/^(\\w+\\s?)+$/': true }).judge(`echo ${'a'.repeat(60)}!`);
    expect(reasons[0]?.text).toContain('takes too long');
  });

  test('a workspace’s rules ask at once, and allow only when accepted', async () => {
    const { scratch, check } = rules({ '/^ls .*b/': { approve: false, matchCommandLine: true } });
    scratch.write({
      '.vscode/settings.json': JSON.stringify({
        [RULES]: { make: true, cat: false, '/^ls .*b/': false },
        [WRITES]: 'never',
      }),
    });
    await check({ runs: ['ls'], asks: ['make', 'cat notes.txt', 'echo > ../x', 'ls a; ls b'] });
  });

  test('scripts of the workspace run only with autoApproveWorkspaceNpmScripts', () =>
    setUp({ 'chat.tools.terminal.autoApproveWorkspaceNpmScripts': true }).check({
      runs: ['npm test', 'npm run build', 'pnpm build'],
      asks: ['npm run other', 'npm install', 'A=1 npm test', 'npm --prefix .. test'],
    }));

  test.each([
    [
      'outsideWorkspace',
      {
        runs: ['echo > a', "sed -i 's/a/b/' notes.txt"],
        asks: ['ls | tee ../a', 'echo > package.json', 'echo > "$F"'],
      },
    ],
    ['all', { runs: ['ls >/dev/null 2>&1'], asks: ['echo > a', 'ls | tee a'] }],
    [
      'never',
      {
        runs: ['echo > ../a', 'echo > package.json'],
        asks: ['echo > .vscode/settings.json', 'echo > $(echo a)', 'echo > /dev/tcp/host/1'],
      },
    ],
  ])('blockDetectedFileWrites: %s', (value, lines) => setUp({ [WRITES]: value }).check(lines));

  test('Allow all runs everything but a write to Belay’s own settings', () =>
    setUp({ 'chat.tools.global.autoApprove': true }).check({
      runs: ['rm -rf a', "echo 'open"],
      asks: ['cd .vscode && echo > settings.json', 'cp a .vscode/mcp.json'],
    }));

  test('without enableAutoApprove every command asks', () =>
    rules({ ls: true }, { 'chat.tools.terminal.enableAutoApprove': false }).check({ asks: ['ls'] }));
});
