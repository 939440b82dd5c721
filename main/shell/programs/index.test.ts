import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dangers } from './dangers.ts';
import { defaultRuleNames, packageScript, programs, proposePrefix, usageOf } from './index.ts';

/** Single quotes group, and `?` is an unknown argument. */
const split = (line: string) =>
  (line.match(/'[^']*'|\S+/g) ?? []).map((word) => (word === '?' ? undefined : word.replace(/^'|'$/g, '')));
const lines = (text: string) => text.trim().split(/\s*\n\s*| {2,}/);
const usage = (line: string) => usageOf(split(line)[0]!, split(line).slice(1));
const touched = (line: string, access: string) =>
  (usage(line).paths ?? []).filter((use) => use.access === access).map(({ path }) => path);

const harmless = lines(String.raw`
  echo -n a   printf '%s: %5.1f%%\n' a 1.5 b 2   printf '--- a ---\n'   pwd -P   : a   [ -f a -a 1 -lt 2 ]   sleep 1
  seq -w 1 10   date -u +%F   date -d yesterday   uname -a   which node   command -v node   basename a/b .ts
  ls -la --color=never src   tree -L 2 -I node_modules   du -sh a   stat -c %s a   file a   head -20 a   tail -n +5 a
  wc -l a   cut -d= -f1 a   tr -d x   sort -k2,2 -rn a   uniq -c   diff -ru a b   xxd -l 64 a   sha256sum a   tee a
  grep -rnE 'a|b' --include=*.ts .   grep -A3 -e -x a   rg -n -g '!*.md' -t ts a src   rg --files   fd -e ts a src
  find . -name '*.ts' -not -path './x/*' ( -type f -o -type l ) -print0   find . -name -delete
  sed -n '10,20p;/a/,/b/{p;q}' a   sed -E 's/[^/]*$//g' a   sed -i '' 's/a/b/' f   sed -i 's/a/b/' src/view/e.ts
  sed -i s/a/b/ e2e/a.ts   sed -e '$a\' -e 'e text' a   sed ':a;N;$!ba;s/\n/ /g'
  awk '{print $1}' a   awk 'NR>=10 && NR<=20' a   awk -F: -v n=2 '/a|system/ && $2 > n { printf "%s > |", $1 / 2 }'
  awk '{ if ($1 > 2) print ($1 > 3); s += $2 } END { print (s + 1) / NR }'
  jq -r '.env.a, .include' a   jq --arg a b '.[$a]'
  git status -sb   git -C a --no-pager log --oneline -5 --format=%h   git diff --cached -- a   git show HEAD:a
  git branch -vv   git branch --list 'a*'   git branch --merged main   git tag --sort -v:refname   git stash list
  git remote -v   git reflog -5   git blame -L 1,5 a   git grep -n -e -a   git config user.name   git --version
  git log -L 1,5:a   git rev-parse --abbrev-ref HEAD   git worktree list   timeout 5 ls   env A=1 ls   nice -n 5 ls
`);

test.each(harmless)('%s has a rule and no doubt', (line) => {
  expect(usage(line).doubt).toBeUndefined();
  expect(defaultRuleNames).toContain(usage(line).rule);
});

test.each(
  lines(String.raw`
    printf -v PATH a   printf %n PATH   printf %d PATH=1   printf '%s %d' a 1 b x=2   printf '%*s' x=1 a
    printf '\x25n' a   test -v a   [ -t x=1 ]   date -s now   date 01010000   hostname a   ls -RL   du -L   tree -R
    tree -Io a b   tree -l   file -C   file -f a   wc --files0-from=a   sort --compress-program=a   sort --rev a
    xxd -pl 5 a   strings @a   sha256sum -c a   diff -l a b   uniq +1 a   grep --context a b   grep -d recurse a
    rg --pre a b   rg -z a   rg --hostname-bin=a b   rg -f=.env   rg --files -l a   fd -x rm   fd -HX rm   fd -L
    find -L .   find . -delete   find . -files0-from a   find . -name a -okdir rm ;   sed -f a   sed 1e   sed 's/a/b/ e'
    sed -n p -e 'e a'   sed 'b a;e b'   sed 's/[/]/a/e'   sed -i e a   sed k
    sed ': s/;e a/b/'   sed ':a}s/;e a/b/'
      awk -f a   awk 'BEGIN{system("a")}'
    awk '{print | "sh"}'   awk '{getline < "a"}'   awk 'BEGIN{print ENVIRON["A"]}'   awk 'BEGIN{ARGV[1]="a"}'
    awk '@load "a"'   awk '{ print 1system("a") }'   awk '{ a = b / 1; system("a"); a = b / 1 }'
    awk '{ if (1) /"/; system("a"); /"/ }'   awk '{ a++ /1; system("a"); a/ 1 }'   awk '/[/"]/ { system("a") } #"'
    jq env   jq '$ENV.A'   jq '"\(env)"'   jq 'import "a" as $a; .'   jq -f a   jq -L a .
    git -c a=b log   git --git-dir=a log   git -p log   git status-report   git 'stash list'   git push   git stash
    git log --show-signature   git log --format=%G?   git log --ext-diff   git log --grep -L1,2:.env   git log --help
    git status -v   git tag --format=%(signature)   git tag -v a   git tag a   git branch a   git branch -vD a
    git grep -Oa b   git grep --no-index a   git cat-file --batch   git blame --contents a b   git remote show origin
    git remote add a b   git config --list   git config http.extraheader   git config user.name a   git reflog expire
    git symbolic-ref HEAD a   env   env -i ls   env - ls   env -S ls   time -o a ls   sudo ls   xargs ls   sh -c ls
    cp a b   touch a   constructor   git constructor
  `),
)('%s is not allowed by default', (line) => {
  const { rule, doubt } = usage(line);
  expect(rule === undefined || doubt !== undefined).toBe(true);
});

test.each<[string, string, (string | undefined)[]]>([
  ['cat - a -- -b', 'read', ['a', '-b', '--']],
  ['head a -n .env', 'read', ['a', '-n', '.env']],
  ['ls', 'list', ['.']],
  ['[ a -nt b -o -e c ]', 'list', ['a', 'b', 'c']],
  ['grep -f a b', 'read', ['a', 'b']],
  ['grep a -e b', 'read', ['a']],
  ['grep ?', 'read', [undefined]],
  ['jq --rawfile a b . c', 'read', ['b', 'c']],
  ["sed '1r /etc/passwd' a", 'read', ['/etc/passwd', 'a']],
  ['git show HEAD:.env', 'read', ['HEAD:.env', '.env']],
  ['git log -L1,2:.env', 'read', ['.env']],
  ['git diff --stat ../a b', 'list', ['.', '../a', 'b']],
  ['find a b -newer c', 'list', ['a', 'b', 'c']],
  ['sort --out=x', 'write', ['x']],
  ['sort --odd -ro x', 'write', ['x']],
  ['sort ?', 'write', [undefined]],
  ['cat ?', 'write', []],
  ['uniq - b', 'write', ['b']],
  ['xxd -r a b', 'write', ['b']],
  ['tree -o a', 'write', ['a']],
  ['find . -fprintf a %p', 'write', ['a']],
  ['git show --output ../a', 'write', ['../a']],
  ['sed -i.bak s/a/b/ f', 'write', ['f', 'f.bak']],
  ["sed -i '' s/a/b/ f", 'write', ['s/a/b/', 'f']],
  ['sed -i .bak s/a/b/ f', 'write', ['f', 'f.bak']],
  ['sed -i s/a/b/ w/etc/a', 'write', ['w/etc/a', '/etc/a']],
  ['sed --in-pl=../* p f', 'write', ['f', undefined, 'f../*']],
  ["sed 's/a/b/w x'", 'write', ['x']],
  [`awk '{ print $1, "a" > "b" }'`, 'write', [undefined]],
  ['cp a/b c', 'write', ['c', 'c/b']],
  ['mv -t c a', 'write', ['c', 'c/a', 'a']],
  ['ln -s ../a', 'write', ['./a']],
])('%s has %s access to %j', (line, access, paths) => {
  expect(touched(line, access)).toEqual(paths);
});

test.each(lines('rg --files   grep a b   git diff --stat   git log --oneline   git show --stat   git status'))(
  '%s needs no sweep',
  (line) => expect(usage(line).sweeps).toEqual([]),
);

test('ripgrep searches its folder only when it is given no path and no input', () => {
  expect(usage('rg a').sweeps).toEqual([{ kind: 'folder', path: '.', flags: [], unlessPiped: true }]);
  expect(usage('rg -f -').sweeps).toEqual([{ kind: 'folder', path: '.', flags: [] }]);
  expect(usage('rg a .').sweeps).toEqual([{ kind: 'folder', path: '.', flags: [] }]);
});

test('git names its folder and its arguments without the global options, whatever the verb', () => {
  expect(usage('git -C x -C /a -c k=v -C b reset --hard')).toMatchObject({
    folder: { path: '/a/b' },
    plain: ['reset', '--hard'],
    usesGit: true,
  });
});

test.each<[string, object]>([
  ['env -u A B=1 rm a', { words: ['rm', 'a'], assignments: ['B'] }],
  ['sudo -u me -- rm -f a', { words: ['rm', '-f', 'a'] }],
  ['timeout -s KILL 5 rm', { words: ['rm'] }],
  ['command rm', { words: ['rm'], inShell: true }],
  ['xargs -0 -I % rm -r a/%', { words: ['rm', '-r', undefined, undefined] }],
  ['find . -exec rm + {} + -print', { words: ['rm', '+', undefined] }],
  ['fd a -Hx rm', { words: ['rm', undefined] }],
  ["bash +e -o pipefail -lc 'rm a' b", { script: 'rm a' }],
  ["su me -c 'rm a'", { script: 'rm a' }],
  ['watch -n 1 rm a', { script: 'rm a' }],
  ['eval rm ?', { script: undefined }],
])('%s is seen through', (line, inner) => {
  expect(usage(line).wrapped).toEqual([inner]);
});

test('no arguments break a table, give an unlisted rule, or hide an unknown argument', async () => {
  const word = fc.oneof(fc.constantFrom(...harmless.flatMap(split), undefined), fc.string());
  await fc.assert(
    fc.property(fc.constantFrom(...Object.keys(programs)), fc.array(word), (name, args) => {
      const { rule, doubt } = usageOf(name, args);
      expect([undefined, ...defaultRuleNames]).toContain(rule);
      expect(args.includes(undefined) && !doubt).toBe(false);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

describe('the proposed prefix', () => {
  test.each(
    lines(`
      npm test | -- a   npm run build | a   npx vitest | run   git commit | -m a   cargo test | a   go test | ./...
      pytest | -q   make build | -j4   docker compose up | -d   uv run pytest | a   ./gradlew test | -i   pnpm watch |
      python3 -m pytest | a   pnpm exec tsc | -b   git stash pop |   ./setup.sh | a   uv run python -m pytest | a
    `),
  )('ends at the bar in %s', (line) => {
    expect(proposePrefix(split(line.replace('|', '')))).toEqual(split(line.split('|')[0]));
  });

  test.each(
    lines(`
      rm a   /bin/rm a   Remove-Item a   bash a.sh   node a.js   python3.12 a.py   sudo ls   xargs ls   npx   pnpm   git
      npm run   uv run   npx -y vitest   git -C a commit   npm run ?   uv run python a.py   npx tsx a.ts   yarn node a
      run0 a   docker run a   docker compose -f a up   make A=1 b   ? a   git config a b   pnpm rimraf a   cargo +nightly test
    `),
  )('is missing for %s', (line) => expect(proposePrefix(split(line))).toBeUndefined());
});

test.each([
  ['npm test', 'test'],
  ['npm run -s build -- --prefix a', 'build'],
  ['yarn lint src', 'lint'],
  ['pnpm run install', 'install'],
  ...lines(`
    npm build   npm run   pnpm install   yarn add a   npm test --prefix a   npm run a --script-shell=b   pnpm -r test
    yarn --cwd a test   pnpm run /a/   npm test ?   bun test
  `).map((line) => [line, undefined]),
])('%s runs the script %s', (line, script) => expect(packageScript(split(line!))).toBe(script));

describe('the default false rules', () => {
  const isMarked = (text: string) =>
    dangers.some(({ key }) => {
      const [, source, flags] = /^\/(.*)\/(\w*)$/.exec(key) ?? [];
      return source ? new RegExp(source, flags).test(text) : `${text} `.startsWith(`${key} `);
    });

  test.each(
    lines(`
      rm a   git reset HEAD --hard   git reset --har   git clean -fdx   git clean -n -f --no-dry-run   git restore a
      git checkout -- .   git checkout .   git push -uf a   git push a +b   git push --force-with-lease
      git branch -vD a   git stash drop   git remote remove a   find . -delete   rg a --pre=b   sudo ls   iwr a
    `),
  )('mark %s', (line) => expect(isMarked(line)).toBe(true));

  test('leave harmless and ordinary commands alone', () => {
    const ordinary = lines(`
      ps aux   git clean -nd   git reset a   git checkout -b a-f   git push -u origin a   git push --follow-tags
      git branch --format=a   rg --pretty a   git tag -l
    `);
    // A value that looks like an option is the one thing that a pattern cannot tell.
    expect([...harmless, ...ordinary].filter(isMarked)).toEqual(['find . -name -delete']);
  });
});
