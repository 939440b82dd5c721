import type { Argument, Usage } from '../usage.ts';
import { among, has, type Parsed, pathsOf, valuesOf } from './options.ts';
import { EVERY_FILE, type Meaning, named, orHere, program, type Programs, readsBelow } from './program.ts';

/** The first operand is the pattern, unless an option gave one. An unknown operand may be pattern and files at once. */
export function afterPattern(parsed: Parsed): Argument[] {
  const { operands } = parsed;
  return has(parsed, '-ef --regexp --file') || operands[0] === undefined ? operands : operands.slice(1);
}

/** Globs that mean the same to every grep and to ripgrep. BSD's `*` also matches across folders. */
const INCLUDED = process.platform === 'linux' ? /^(?!.*\*\*)[\w.*-]+$/ : /^\*?[\w.-]+$/;
const EXCLUDED = /^[\w.*-]+$/;

/** A filter that cannot be translated is dropped, so that more files are judged and never fewer. */
function grepFilters(parsed: Parsed): string[] {
  const filters = among(parsed, '--include --exclude');
  const includes = valuesOf(parsed, '--include');
  // After a leading --exclude, GNU grep also searches the files that no filter matches.
  const narrows = filters[0]?.name === '--include' && includes.every((glob) => INCLUDED.test(glob ?? ''));
  // The last filter that matches wins.
  const excludes = filters.slice(filters.findLastIndex(({ name }) => name === '--include') + 1);
  const plain = (globs: Argument[]): Argument[] => globs.filter((glob) => EXCLUDED.test(glob ?? ''));
  // Types, unlike globs, leave folders alone.
  const type = (option: string, name: string, globs: Argument[]): string[] =>
    globs.length > 0 ? [...globs.map((glob) => `--type-add=${name}:${glob}`), `${option}=${name}`] : [];
  return [
    ...type('--type', 'included', narrows ? includes : []),
    ...type('--type-not', 'excluded', plain(excludes.map(({ value }) => value))),
    ...plain(valuesOf(parsed, '--exclude-dir')).map((glob) => `--glob=!${glob}/`),
  ];
}

const grep: Meaning = (parsed) => {
  const operands = afterPattern(parsed);
  if (!has(parsed, '-dDrRS --recursive --dereference-recursive --directories'))
    return { paths: pathsOf('read', operands) };
  const follow = has(parsed, '-RS --dereference-recursive') ? ['--follow'] : [];
  return readsBelow(orHere(operands), [...EVERY_FILE, ...follow, ...grepFilters(parsed)]);
};

const GREP = `-# -abcEFGhHiIlLnoPqrRsTUvwxzZ -ABCem= -f=read --after-context= --basic-regexp --before-context=
  --binary-files= --byte-offset --color? --colour? --context: --count --dereference-recursive --exclude= --exclude-dir=
  --extended-regexp --file=read --files-with-matches --files-without-match --fixed-strings --ignore-case --include=
  --invert-match --line-buffered --line-number --line-regexp --max-count= --no-filename --no-messages --null
  --only-matching --perl-regexp --quiet --recursive --regexp= --silent --text --with-filename --word-regexp
  !-dD= !-S !--directories=`;

/** These choose the files, and so go to the sweep as they are. */
const RG_FILES = `-.Lu -dgtT= --follow --glob= --glob-case-insensitive --hidden --iglob= --ignore-file=read --max-depth=
  --max-filesize= --no-config --no-follow --no-hidden --no-ignore --no-ignore-dot --no-ignore-exclude --no-ignore-global
  --no-ignore-parent --no-ignore-vcs --no-require-git --one-file-system --type= --type-add= --type-not= --unrestricted`;

const RG = `${RG_FILES} -0abcFhHiIlnNopPqsSUvVwx -ABCeEjmMr= -f=read --after-context= --before-context= --binary
  --byte-offset --case-sensitive --color= --colors= --column --context= --context-separator= --count --count-matches
  --crlf --encoding= --engine= --file=read --files --files-with-matches --files-without-match --fixed-strings --heading
  --help --ignore-case --include-zero --invert-match --json --line-buffered --line-number --line-regexp --max-columns=
  --max-columns-preview --max-count= --multiline --multiline-dotall --no-filename --no-heading --no-line-number
  --no-messages --null --only-matching --passthru --pcre2 --pretty --quiet --regexp= --replace= --smart-case --sort=
  --sortr= --stats --text --threads= --trim --type-list --version --vimgrep --with-filename --word-regexp
  !--pre= !--pre-glob= !--hostname-bin=`;

const rg: Meaning = (parsed): Usage => {
  if (has(parsed, '-hV --help --version --type-list')) return {};
  // A later mode, such as -l, overrides --files.
  const modes = among(parsed, '-cl --count --count-matches --files --files-with-matches --files-without-match --json');
  const onlyLists = modes.length > 0 && modes.every(({ name }) => name === '--files');
  if (onlyLists && !has(parsed, '-L --follow')) return { paths: pathsOf('list', orHere(parsed.operands)) };

  const operands = onlyLists ? parsed.operands : afterPattern(parsed);
  const flags = among(parsed, RG_FILES).flatMap(({ name, value }) => (value === undefined ? [name] : [name, value]));
  const usage = readsBelow(orHere(operands), flags);
  if (has(parsed, '--files') && !onlyLists) return { ...usage, doubt: 'It is unclear whether it lists or searches' };
  // With `-f -` the input holds the patterns, and the folder is searched after all.
  if (operands.length > 0 || onlyLists || has(parsed, '-f --file')) return usage;
  return { ...usage, sweeps: [{ kind: 'folder', path: '.', flags, unlessPiped: true }] };
};

/** Programs that search the content of files. */
export const search: Programs = {
  ...named('grep egrep fgrep', program(GREP, grep, 'anywhere')),
  rg: program(RG, rg, 'anywhere'),
};
