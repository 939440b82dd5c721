import { relative } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { BARE_SHELL } from '../../approvals/command-facts.ts';
import { worldOf } from '../../approvals/world.ts';
import { allParts } from '../part.ts';
import { analysePowerShell } from './analyse.ts';

const scratch = createScratch();
scratch.write({ 'README.md': '', '.env': '', 'server.key': '', 'src/a.ts': '', 'src/b.js': '', 'odd/-x': '' });
afterAll(scratch.remove);

async function look(line, platform = 'linux', defined = {}) {
  const world = worldOf(
    { ...BARE_SHELL, variables: { HOME: scratch.home }, definitions: (name) => defined[name] ?? [] },
    scratch.root,
  );
  const { parts, failure } = await analysePowerShell(line, world, platform);
  const all = allParts(parts);
  const short = (path) => (path === undefined ? '?' : relative(scratch.root, path).replaceAll('\\', '/') || '.');
  return {
    parts,
    all,
    failure,
    unsure: failure ?? all.filter((part) => part.doubt || !(part.rule || part.defined)).map((part) => part.text),
    files: [
      ...new Set(all.flatMap((part) => part.files.map(({ access, path }) => `${access} ${short(path)}`))),
    ].toSorted(),
    sweeps: all.flatMap((part) => part.sweeps.map(({ path, flags }) => [short(path), ...flags.slice(3)].join(' '))),
  };
}
const lines = (text) => text.trim().split(/\n\s*/);

describe.each(['linux', 'win32'])('on %s', (platform) => {
  test.each(
    lines(String.raw`
      Get-ChildItem
      gci -Recurse -Include *.ts,*.js | select -First 20
      dir src -File | Sort-Object Length -Descending | Format-Table Name, Length -AutoSize
      Get-ChildItem -Path .\src -Filter "*.ts" -r -ErrorAction SilentlyContinue | % FullName
      Get-ChildItem -Recurse *.ts | Select-String -Pattern 'TODO|FIXME' -Context 2,2
      gci -Recurse -File | ?{ $_.FullName -notmatch 'node_modules' -and $_.Length -gt 1kb }
      gci | Where-Object Name -like '*.md' | Measure-Object Length -Sum
      gci | select Name,@{n="KB";e={$_.Length/1KB}}
      gci | Group-Object Extension | Sort-Object @{ Expression = 'Count'; Descending = $true }
      (Get-ChildItem src).Count
      Get-Content README.md -TotalCount 40
      Get-Content src\a.ts | Select-Object -Skip 10 -First 5
      (Get-Content README.md)[0..10]
      (gc README.md -Raw | ConvertFrom-Json).scripts | ConvertTo-Json -Depth 5
      gc README.md | Measure-Object -Line
      gc README.md | sls -SimpleMatch 'a''b'
      type "$PWD/README.md"
      Select-String -Path src\*.ts -Pattern "import" | ForEach-Object { "$($_.Filename):$($_.LineNumber)" }
      Compare-Object (gc src/a.ts) (gc src/b.js)
      Test-Path src -PathType Container
      if (-not (Test-Path src)) { 'no' } elseif ($IsWindows) { echo a } else { Write-Host b -ForegroundColor Red }
      Get-Item README.md | Format-List *
      Get-FileHash README.md -Algorithm SHA256
      Resolve-Path .
      pwd
      $PWD.Path
      $PSVersionTable.PSVersion
      cd src; gc ..\README.md
      Set-Location -Path src && gci # a comment
      Get-Date -Format 'yyyy-MM-dd'
      Split-Path src/a.ts -Leaf; Join-Path src a.ts
      Start-Sleep -Seconds 2
      echo "exit code: $LASTEXITCODE"
      ls src
      cat README.md
      git status --short 2>&1 | Out-String
      git log --format="%h %s" -n 5
      git diff HEAD~1..HEAD --stat -- src/a.ts
      git branch --show-current 2>$null
      rg -n 'a.*b' --glob=*.ts src | Select-Object -First 5
      $null = & git status`),
  )('understands %s', async (line) => {
    const { unsure, files } = await look(line, platform);
    expect(unsure).toEqual([]);
    expect(files.filter((file) => /^write|\?| \.\.|\.env|\.key/.test(file))).toEqual([]);
  });
});

test('names each command and its place, without its redirections', async () => {
  const line = 'gci 2>$null src | ? { Test-Path a }; echo "x $(Get-Date)" @"\n$(pwd)\n"@';
  const { parts } = await look(line);
  expect(parts.map(({ span }) => line.slice(...span))).toEqual([
    'gci 2>$null src',
    '? { Test-Path a }',
    'Test-Path a',
    'echo "x $(Get-Date)" @"\n$(pwd)\n"@',
    'Get-Date',
    'pwd',
  ]);
  expect(parts[0].text).toBe('gci src');
});

test.each(
  lines(String.raw`
    (gi a).Delete()
    (gci).ForEach{ 1 }
    [IO.File]::Delete('a')
    [IO.StreamWriter]'a'
    'a' -as 'IO.StreamWriter'
    (gi a).IsReadOnly = $true
    $function:prompt = 'a'
    function gci { echo a }
    & { echo a }
    . $HOME
    gci @options
    git --% status
    echo "$env:KEY"
    echo $token
    gci | % { cd .. }
    cd .. | gc a`),
)('marks %s as opaque', async (line) => {
  expect((await look(line)).all.some(({ opaque, doubt }) => opaque && doubt)).toBe(true);
});

test.each([
  ...lines(`
    echo 'a’; rm b; echo ‘c'
    gci –Recurse
    r\`m a
    echo a>b
    echo "a"b
    gc .'env'
    gc ]a
    echo :a'; rm b; #'
    echo -a::é_1"; rm b; #"
    gc :a$HOME
    gc $HOME=a
    git --%; a
    git -- -a:b
    [int]+1
    echo "$(echo ')')"
    echo 'a
    gci &
    using module a
    #requires -Modules a
    <# a #> gci`),
  'gci\u00a0a',
])('refuses %s', async (line) => {
  expect((await look(line)).failure).toBeDefined();
});

test('keeps the commands that precede a failure', async () => {
  expect((await look('del a; echo "')).parts).toMatchObject([{ text: 'del a' }]);
});

test.each(['(', '"$(', '{', '!', '$a=', '[a]', '@{a=', '$a[', '$a.b', 'gci;', 'env '])(
  'gives up on endless repeats of %s',
  async (piece) => {
    expect((await look(`${piece.repeat(20_000)}gci`)).failure).toBeDefined();
  },
);

test.each(
  lines(`
    gci | % Delete
    gci | % -MemberName ('Del' + 'ete')
    gci | ? $PWD.a
    gci | % -Parallel { 1 }
    gci -OutVariable a
    gci -f a
    gci -Filter ../*
    gci -FollowSymlink
    gci a b c
    gc -- -Raw
    echo a | Tee-Object -Variable a`),
)('doubts %s', async (line) => {
  expect((await look(line)).all.some(({ doubt }) => doubt)).toBe(true);
});

test('names the variables that a line sets', async () => {
  const { all } = await look('$env:TZ = "UTC"; foreach ($file in gci) { }');
  expect(all.flatMap(({ assignments }) => assignments)).toEqual(['env:TZ', 'file']);
});

test.each([
  ['gc README.md, src\\a.ts', ['read README.md', 'read src/a.ts']],
  ['gc *.KEY, .en[v]', ['read .env', 'read server.key']],
  ['gc -LiteralPath *.key', ['read *.key']],
  ['gc ~/a, $HOME/b', ['read ../a', 'read ../b']],
  ['sls -Pattern a .env', ['read .env']],
  ['gci src -Filter *.ts | ? Length | gc', ['list src', 'read src/a.ts']],
  ['gi .env | gc', ['list .env', 'read .env']],
  ['gci src | select @{ n = "Path"; e = { ".env" } } | sls a', ['list src', 'read ?']],
  ['".env" | Get-FileHash', ['read ?']],
  ['gc (echo .env)', ['read ?']],
  ['gci Env:; gc HKLM:\\a, \\\\host\\a', ['list ?', 'read ?']],
  ['"a" > b 2>> c 3>&1 4>$null', ['write b', 'write c']],
  ['Set-Content -LiteralPath a b', ['write a']],
  ['Out-File READ*', ['write ?']],
  ['gi a | Add-Content -Value b', ['list a', 'write ?']],
  ['cd src; gc a', ['list src', 'read src/a']],
  ['cd gone; gc a', ['list gone', 'read a', 'read gone/a']],
  ['cd src 2> gone/b; gc a', ['list src', 'read a', 'read src/a', 'write gone/b']],
  ['if ($?) { cd src }; gc a', ['list src', 'read a', 'read src/a']],
  ['Test-Path b && cd src; gc a', ['list b', 'list src', 'read a', 'read src/a']],
  ['cd -; gc a', ['list ?', 'read ?', 'read a']],
  ['./b.ps1; gc a', ['read ?', 'read a']],
])('finds the files of %s', async (line, files) => {
  expect((await look(line)).files).toEqual(files);
});

test.each([
  'gc .env.',
  'gc ENV~1',
  'gc .env::DATA',
  'echo a > CON',
  'cat.exe .env.',
  'find a .env',
  'findstr /g:.env a',
])('does not trust the path in %s on Windows', async (line) => {
  expect((await look(line, 'win32')).files.join()).toContain('?');
});

test.each([
  ['gci -Recurse *.ts | sls a', ['. --iglob=*.ts']],
  ['gci src -Recurse -Include *.ts, *.js | sls a', ['src --iglob=*.ts --iglob=*.js']],
  ['gci src -Depth 1 -Filter a?.* | gc', ['src']],
  ['gci -Recurse src/id_rsa | gc', ['src --iglob=id_rsa']],
  ['gci -Recurse', []],
  ['findstr /s /i a src\\*.tsx', ['src --iglob=*.tsx*']],
])('sweeps for %s', async (line, sweeps) => {
  const isFindstr = line.startsWith('findstr');
  const found = (await look(line, isFindstr ? 'win32' : 'linux')).sweeps;
  expect(found.map((sweep) => sweep.replace(/^.*src\/? /, 'src '))).toEqual(sweeps);
});

test.each([
  ['linux', 'tool * "*" none*', ['README.md', 'odd', 'server.key', 'src', '*', 'none*']],
  ['linux', 'tool -a.b a,b \'a" "b\' "" \'--%\' -a:* -b:c', [...Array(6).fill(undefined), '-b:c']],
  ['linux', 'cd odd; tool ./*', [undefined]],
  ['win32', 'rg *', ['*']],
  ['win32', 'tool "*" "a&b"', [undefined, undefined]],
])('passes arguments on %s as PowerShell does: %s', async (platform, line, args) => {
  expect((await look(line, platform)).parts.at(-1).words.slice(1)).toEqual(args);
});

test('doubts a wildcard for a program when the line writes a file', async () => {
  expect((await look('echo a > ./--pre=b; rg a *.md')).unsure).toEqual(['rg a *.md']);
});

test('shows what a wrapper runs', async () => {
  expect((await look('env rm a')).parts[0].inner).toMatchObject([{ words: ['rm', 'a'] }]);
});

test.each([
  ['linux', 'RI a'],
  ['win32', 'rm a'],
  ['linux', "& 'del' a"],
  ['linux', 'Microsoft.PowerShell.Management\\Remove-Item a'],
])('spells out the cmdlet on %s behind %s', async (platform, line) => {
  const { spellings } = (await look(line, platform)).parts[0];
  expect(spellings.map((words) => words.join(' ').toLowerCase())).toContain('remove-item a');
});

test('takes ls for a program except on Windows', async () => {
  expect((await look('ls', 'linux')).all.map(({ rule }) => rule)).toEqual(['ls']);
  expect((await look('ls', 'win32')).all.map(({ rule }) => rule)).toEqual([undefined, 'Get-ChildItem']);
});

test("judges the user's aliases and functions by what they run", async () => {
  const defined = {
    gci: [{ kind: 'alias', text: 'Get-Content' }],
    'get-date': [{ kind: 'function', text: 'gci .env' }],
    loop: [{ kind: 'function', text: 'loop' }],
    hidden: [{ kind: 'function', text: undefined }],
  };
  const { all, files } = await look('Get-Date', 'linux', defined);
  expect(all.map(({ text, span }) => [text, span])).toEqual([
    ['Get-Date', [0, 8]],
    ['gci .env', undefined],
    ['Get-Content .env', undefined],
  ]);
  expect(files).toEqual(['read .env']);
  expect((await look('loop; hidden', 'linux', defined)).unsure).toEqual(['loop', 'hidden']);
});
