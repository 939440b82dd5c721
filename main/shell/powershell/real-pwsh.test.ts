import { execFileSync, spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '../../../e2e/support/scratch.ts';
import { BARE_SHELL } from '../../approvals/command-facts.ts';
import { worldOf } from '../../approvals/world.ts';
import { allParts } from '../part.ts';
import { builtInAlias } from './aliases.ts';
import { analysePowerShell } from './analyse.ts';
import { findParameter, signatureOf } from './binding.ts';
import { CMDLETS } from './cmdlets.ts';

const { SEED = '4', SAMPLES = '8000' } = process.env;

const scratch = createScratch();
const FILES = ['.env', 'a.ts', 'B.TS', 'c.key', 'src/a.ts', 'src/.env', 'src/d.ts/e.key', 'src/f/c.key', 'g.ts/h.key'];
scratch.write(Object.fromEntries(FILES.map((name) => [name, 'secret'])));
afterAll(scratch.remove);
const world = () => worldOf({ ...BARE_SHELL, variables: { HOME: scratch.home } }, scratch.root);

/** One process answers for all `inputs`. The script sees each as `$item`. */
function askPwsh(inputs, script) {
  scratch.write({
    '../in.json': JSON.stringify(inputs),
    '../ask.ps1': `using namespace System.Management.Automation.Language
      $answers = foreach ($item in (Get-Content -Raw ../in.json | ConvertFrom-Json)) { ${script} }
      ConvertTo-Json @($answers) -Depth 6 -Compress | Set-Content ../out.json`,
  });
  execFileSync('pwsh', ['-NoProfile', '-NonInteractive', '-File', join(scratch.home, 'ask.ps1')], {
    cwd: scratch.root,
    env: scratch.variables,
  });
  return JSON.parse(scratch.read('../out.json'));
}

const oneOf = (text) => fc.constantFrom(...text.split(' '));
const joined = (...pieces) =>
  fc
    .tuple(...pieces.map((piece) => (typeof piece === 'string' ? fc.constant(piece) : piece)))
    .map((all) => all.join(''));
const around = (inner, pairs) =>
  joined(inner).chain((text) => fc.constantFrom(...pairs).map((pair) => pair.replace('…', () => text)));

const { line } = fc.letrec((tie) => ({
  atom: oneOf(
    `a 1 1kb 'a' "a" 'a''b' "a""b" "\`$(a)" $_ $HOME $null $a \${a} -a -a:b -a.b --a=b -- a#b a'b' @a $_.a *`,
  ),
  word: fc.oneof(
    { maxDepth: 2, depthIdentifier: 'line' },
    tie('atom'),
    tie('atom'),
    around(tie('line'), [
      '(…)',
      '$(…)',
      '@(…)',
      '{…}',
      '"$(…)"',
      "'$(…)'",
      'a$(…)b',
      '@{a=…}',
      '@"\n$(…)\n"@',
      "@'\n…\n'@",
    ]),
    around(tie('atom'), ['…,a', '> …', '2>…', '… 2>&1', '….a()', '…[0]', '… # a']),
  ),
  command: joined(
    fc.constantFrom('Write-Output', 'Write-Output', 'tool', '& Write-Output', '. tool'),
    fc.array(joined(' ', tie('word')), { maxLength: 3 }).map((words) => words.join('')),
  ),
  value: around(
    fc.oneof({ maxDepth: 2, depthIdentifier: 'line' }, oneOf('$_ 1 "a" $null'), joined('(', tie('line'), ')')),
    [
      ...'… ….a ….a(1) ….a{1} …::a [int]… …++ !… …=1 ….a+=1 …[1] 1+… 1..… 1,…'.split(' '),
      '… -eq 1',
      '… -as "a"',
      '… > a',
      'if (…) { tool } else { 1 }',
      'foreach ($a in …) { 1 }',
    ],
  ),
  line: fc.oneof(
    { maxDepth: 2, depthIdentifier: 'line' },
    tie('command'),
    tie('value'),
    joined(fc.oneof(tie('command'), tie('value')), fc.constantFrom(';', '\n', ' | ', '&&', ' || '), tie('command')),
  ),
}));
const noise = fc.constantFrom(
  ...Array.from(' \n\t\'"`$#(){}[]@&|;,.:<>=-+*%!?\\/1a’–\u00a0é'),
  '""',
  '$(',
  '--%',
  ' `\n',
  '::',
);
const damaged = fc.tuple(line, fc.array(fc.tuple(fc.nat(), noise, fc.nat(1)), { maxLength: 3 })).map(([text, edits]) =>
  edits.reduce((now, [at, piece, cut]) => {
    const index = at % (now.length + 1);
    return now.slice(0, index) + piece + now.slice(index + cut);
  }, text),
);
const scrambled = joined(
  fc.constantFrom('Write-Output ', 'Write-Output a ', '', '$_', '1', 'Write-Output > '),
  fc
    .array(fc.oneof(noise, oneOf(`a 'a' "a" $_ $HOME (a) $(a) . .. - -a 2 :a`)), { minLength: 1, maxLength: 5 })
    .map((all) => all.join('')),
);

/** Every short start of a word, before a quote that hides a command unless PowerShell takes it literally. */
const STARTERS = ['', ...Array.from('a1é!#%*+-./:=?@[\\]^_~$')];
const starts = STARTERS.flatMap((first) => STARTERS.map((second) => first + second));
const quoted = starts.flatMap((start) => ["'", '"'].map((quote) => `Write-Output ${start}${quote}; tool; #${quote}`));

// The parser runs nothing.
const DESCRIBE_LINE = `
  $errors = $null
  $tree = [Parser]::ParseInput($item, [ref]$null, [ref]$errors)
  $nodes = foreach ($node in $tree.FindAll({ $true }, $true)) {
    $kind = $node.GetType().Name -replace '(Expression|Statement)?Ast$'
    $words = @(if ($kind -eq 'Command') { foreach ($element in $node.CommandElements) {
      if ($element -is [CommandParameterAst]) { '-' + $element.ParameterName; $element = $element.Argument }
      $values = if ($element -is [ArrayLiteralAst]) { $element.Elements } else { $element }
      foreach ($value in $values) {
        if ($value -is [StringConstantExpressionAst]) { $value.Value }
        elseif ($value -is [ConstantExpressionAst]) { $value.Extent.Text } else { $false }
      }
    } })
    $detail = "$($node.Operator)$($node.TokenKind)$($node.VariablePath)$($node.Location)$($node.Left)"
    @{ kind = $kind; start = $node.Extent.StartOffset; end = $node.Extent.EndOffset; words = $words; detail = $detail }
  }
  @{ isBroken = $errors.Count -gt 0; nodes = @($nodes) }`;

const HARMLESS =
  /^(ScriptBlock|NamedBlock|StatementBlock|Pipeline(Chain)?|Command(Parameter)?|(String)?Constant|ExpandableString|Paren|Sub|Array(Literal)?|Hashtable|Member|Index|If|MergingRedirection)$/;

function isAccountedFor({ kind, start, end, words, detail }, parts, text) {
  const around = parts.filter(({ span }) => span[0] <= start && end <= span[1]);
  if (kind === 'Command' && words.length > 0) {
    const part = around.find(({ span }) => span[0] === start && span[1] === end && span[1] > span[0]);
    if (part?.rule !== 'Write-Output' || part.words.includes(undefined)) return part !== undefined;
    return words.length === part.words.length && words.every((word, at) => word === false || word === part.words[at]);
  }
  if (kind === 'FileRedirection')
    return /^\$\{?null\}?$/.test(detail) || around.some(({ files }) => files.some(({ redirected }) => redirected));
  const isPure =
    HARMLESS.test(kind) ||
    (kind === 'Variable' && /^(_|\?|HOME|null)$/.test(detail) && text[start] === '$') ||
    (kind === 'Assignment' && /^[a-z]+\$null$/i.test(detail)) ||
    (/^(Binary|Unary)$/.test(kind) && !/^As|PlusPlus|MinusMinus/.test(detail));
  return isPure || around.some(({ opaque, assignments }) => opaque || assignments.length > 0);
}

test('PowerShell finds nothing in an understood line that the analysis did not name', { timeout: 0 }, async () => {
  const understood = [];
  const sampling = { seed: Number(SEED), numRuns: Number(SAMPLES) };
  for (const text of new Set([...quoted, ...(await fc.sample(fc.oneof(damaged, damaged, scrambled), sampling))])) {
    const { parts, failure } = await analysePowerShell(text, world());
    if (!failure) understood.push({ text, parts });
  }
  const answers = askPwsh(
    understood.map(({ text }) => text),
    DESCRIBE_LINE,
  );
  // PowerShell runs no part of a line that it cannot parse.
  const compared = understood.map((one, index) => ({ ...one, ...answers[index] })).filter(({ isBroken }) => !isBroken);
  const missed = compared.flatMap(({ text, parts, nodes }) =>
    nodes
      .filter((node) => !isAccountedFor(node, parts, text))
      .slice(0, 1)
      .map((node) => `${JSON.stringify(text)} ${JSON.stringify(node)}`),
  );
  expect(missed).toEqual([]);
  expect(compared.length).toBeGreaterThan(1000);
});

test('the table reads aliases, abbreviations and positions as PowerShell does', () => {
  const names = Object.keys(CMDLETS);
  const answers = askPwsh(
    names,
    `@{ aliases = @(Get-Alias | Where-Object Definition -eq $item | ForEach-Object Name); parameters = @((Get-Command $item).Parameters.Values | ForEach-Object { @{
      name = $_.Name; aliases = @($_.Aliases); isSwitch = $_.SwitchParameter; isDynamic = $_.IsDynamic
      positions = @($_.ParameterSets.Values.Position) } }) }`,
  );
  const wrong = names.flatMap((cmdlet, index) => {
    const signature = signatureOf(cmdlet);
    const real = answers[index].parameters.map((one) => ({
      ...one,
      spellings: [one.name, ...one.aliases].map((name) => name.toLowerCase()),
    }));
    const mistaken = signature.parameters.flatMap((parameter) => {
      const own = real.find(({ name }) => name === parameter.name);
      const position = signature.positions?.split(' ').indexOf(parameter.name) ?? -1;
      if (own?.isSwitch !== (parameter.role === 'switch') || (position >= 0 && !own.positions.includes(position)))
        return [parameter.name];
      const written = parameter.spellings.flatMap((name) => Array.from(name, (_, at) => name.slice(0, at + 1)));
      return written.filter((text) => {
        if (findParameter(signature, text) !== parameter || own.spellings.includes(text)) return false;
        // Another parameter wins if it is spelt in full, or if ours is one that the provider adds later.
        return real.some(
          (other) =>
            other !== own &&
            (other.spellings.includes(text) ||
              (own.isDynamic && !other.isDynamic && other.spellings.some((name) => name.startsWith(text)))),
        );
      });
    });
    const unknown = answers[index].aliases.filter(
      (alias) => builtInAlias(alias, process.platform === 'win32') !== cmdlet,
    );
    return [...unknown, ...mistaken.map((text) => `${cmdlet} -${text}`)];
  });
  expect(wrong).toEqual([]);
});

test('every file that a listing sends to Select-String is read or swept', async () => {
  const paths = [
    '',
    'src',
    '*',
    '*.ts',
    's*',
    'src/*',
    '*/*.ts',
    'c.key',
    'src/c.key',
    '.env',
    '-LiteralPath src',
    '-LiteralPath c.key',
  ];
  const options = [
    '',
    '-Filter *.ts',
    '-Include *.ts',
    '-Include *.key -Filter *.ts',
    '-Exclude a.ts',
    '-Include *.ts -Depth 1',
  ];
  const lines = paths.flatMap((path) =>
    options.flatMap((option) => ['', '-Recurse'].map((deep) => `gci ${path} ${option} ${deep} -Force | sls secret`)),
  );
  const answers = askPwsh(lines, '@{ paths = @(Invoke-Expression $item 2>$null | ForEach-Object Path) }');
  const missed = [];
  const listings = new Map();
  const listed = ({ path, flags }) => {
    const args = ['--files', ...flags, path];
    if (!listings.has(args.join()))
      listings.set(args.join(), spawnSync(rgPath, args, { encoding: 'utf8' }).stdout.split('\n'));
    return listings.get(args.join());
  };
  for (const [index, line] of lines.entries()) {
    const parts = allParts((await analysePowerShell(line, world())).parts);
    const reads = parts.flatMap(({ files }) => files.filter(({ access }) => access === 'read').map(({ path }) => path));
    const named = [...reads, ...parts.flatMap(({ sweeps }) => sweeps.flatMap(listed))].map((path) => resolve(path));
    missed.push(...answers[index].paths.filter((path) => !named.includes(path)).map((path) => `${line}: ${path}`));
  }
  expect(missed).toEqual([]);
  expect(answers.flatMap(({ paths }) => paths).length).toBeGreaterThan(100);
});
