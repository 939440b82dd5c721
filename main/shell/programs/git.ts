import type { Argument, Usage } from '../usage.ts';
import { CHOOSING, CONTENT, GREP, GREP_FILES, HISTORY, REFS, SUMMARY } from './git-options.ts';
import {
  among,
  has,
  notHarmless,
  type Option,
  type OptionTable,
  type Parsed,
  parseOptions,
  pathsOf,
  valuesOf,
} from './options.ts';
import { combine, doubtAny, lookUp, type Meaning, operandsAre, type Program, read } from './program.ts';
import { afterPattern } from './search.ts';

interface Verb {
  options: OptionTable;
  meaning?: Meaning;
}

/** `--raw` names both sides of a rename, in records that no message can be mistaken for. */
const LIST_CHANGES = ['--raw', '-z', '--no-ext-diff', '--no-textconv', '--no-relative', '--ignore-submodules=dirty'];
const LIST_COMMITS = [...LIST_CHANGES, '--format=', '--no-show-signature'];

const lists = operandsAre('list');

function attached({ name, value }: Option): string {
  if (name === '-#') return `-${value}`;
  return value === undefined ? name : `${name}${name.startsWith('--') ? '=' : ''}${value}`;
}

/** Whatever follows a colon may be a path, as in `HEAD:.env` or `-L 1,2:.env`. */
function afterColon(args: Argument[]): Argument[] {
  return args.flatMap((arg = '') =>
    arg.includes(':') ? [arg.slice(arg.lastIndexOf(':') + 1).replace(/^\//, '')] : [],
  );
}

/** Reads its operands, and whatever `listing` names when it is given them. Each option of a sweep is one word. */
function shows(listing: string[], { operands, dashes }: Pick<Parsed, 'operands' | 'dashes'>): Usage {
  const args = [...listing, ...(dashes === undefined ? operands : operands.toSpliced(dashes, 0, '--'))];
  const revisions = operands.slice(0, dashes).filter((operand) => !/^:[!^(]/.test(operand ?? ''));
  return {
    paths: pathsOf('read', [...operands, ...afterColon(revisions)]),
    sweeps: args.every((arg) => arg !== undefined) ? [{ kind: 'git', args }] : [],
  };
}

function history(listing: string[], patch: 'by default' | 'on request' | 'always'): Meaning {
  return (parsed, args) => {
    const byDefault = patch === 'always' || (patch === 'by default' && !has(parsed, SUMMARY));
    // Older gits take -m for a request of the patch.
    const content = byDefault || has(parsed, `${CONTENT} -GSm`);
    const choosing = among(parsed, `${CHOOSING} --include-untracked`).map(attached);
    const lines = valuesOf(parsed, '-L');
    return combine(
      content ? shows([...listing, ...choosing], parsed) : lists(parsed, args),
      { paths: pathsOf('read', afterColon(lines)) },
      doubtAny(lines, /^(?!(\d*(,[-+]?\d*)?|:\w+):[^:]+$)/, (range) => notHarmless(`The range ${range}`)),
    );
  };
}

/** A blob is printed whatever the options say. */
const show: Meaning = (parsed, args) => {
  const usage = history(['show', ...LIST_COMMITS], 'by default')(parsed, args);
  const objects = parsed.operands.slice(0, parsed.dashes);
  return usage.sweeps?.length || objects.length === 0
    ? usage
    : combine(usage, shows(['cat-file'], { operands: objects }));
};

const grep: Meaning = (parsed) => {
  const operands = afterPattern(parsed);
  const dropped = parsed.operands.length - operands.length;
  // In `git grep -- pattern HEAD` the dashes only end the options.
  const dashes = parsed.dashes === undefined || parsed.dashes < dropped ? undefined : parsed.dashes - dropped;
  const listing = ['grep', '-lz', '--full-name', '--no-color', '-e^', ...among(parsed, GREP_FILES).map(attached)];
  return combine(
    shows(listing, { operands, dashes }),
    doubtAny(parsed.operands.slice(0, parsed.dashes || undefined), /^[()]$|^--$/, (arg) =>
      notHarmless(`The argument ${arg}`),
    ),
  );
};

const catFile: Meaning = (parsed) => (has(parsed, '-est') ? {} : shows(['cat-file'], parsed));

const CHANGES = { doubt: 'It may change the repository' };

/** With a name, and nothing to say that it is a pattern, these create what they otherwise list. */
const listsRefs: Meaning = (parsed) => (parsed.operands.length === 0 || has(parsed, '-l --list') ? {} : CHANGES);

/** A remote's address may hold a token, which only a look at the repository can tell. */
const ADDRESSES: Usage = { sweeps: [{ kind: 'git', args: ['remote'] }] };

const remote: Meaning = (parsed) => {
  if (parsed.operands.length > 0) return CHANGES;
  return has(parsed, '-v --verbose') ? ADDRESSES : {};
};

const HARMLESS_SETTING =
  /^(user\.(name|email)|init\.defaultbranch|core\.(autocrlf|bare|eol|filemode|hookspath|ignorecase)|branch\..+\.merge|(pull|push)\.(default|ff|rebase))$/i;

const config: Meaning = ({ operands: [key = '', ...rest] }) => {
  if (rest.length > 0) return CHANGES;
  if (/^remote\..+\.url$/.test(key)) return ADDRESSES;
  return HARMLESS_SETTING.test(key) ? {} : { doubt: 'Settings of git can hold passwords and tokens' };
};

const log = history(['log', ...LIST_COMMITS], 'on request');
const reflog = history(['log', '--walk-reflogs', ...LIST_COMMITS], 'on request');

export const VERBS: Record<string, Verb> = {
  status: {
    options: `-bsz -u? --ahead-behind --branch --ignore-submodules? --ignored? --long --no-renames --porcelain? --short
      --show-stash --untracked-files?`,
    meaning: lists,
  },
  log: { options: `${HISTORY} -L=`, meaning: log },
  show: { options: HISTORY, meaning: show },
  diff: { options: HISTORY, meaning: history(['diff', ...LIST_CHANGES], 'by default') },
  'diff-tree': { options: '-rz --name-only --name-status --no-commit-id --numstat --root --stat?', meaning: lists },
  blame: {
    options: '-beflnpstw -L= --abbrev? --date= --line-porcelain --porcelain --root --show-email --since=',
    meaning: operandsAre('read'),
  },
  grep: { options: GREP, meaning: grep },
  'cat-file': { options: '-epst', meaning: catFile },
  'ls-files': {
    options: `-cdimostuvz -x= --cached --deleted --directory --eol --error-unmatch --exclude= --exclude-standard
      --full-name --ignored --modified --no-empty-directory --others --stage --unmerged`,
    meaning: lists,
  },
  'ls-tree': { options: '-dlrtz --abbrev? --full-name --full-tree --long --name-only', meaning: lists },
  'check-ignore': { options: '-nqv --no-index --non-matching --quiet --verbose', meaning: lists },
  'check-attr': { options: '-a --all --cached', meaning: lists },
  'rev-parse': {
    options: `-q --abbrev-ref? --absolute-git-dir --git-common-dir --git-dir --is-bare-repository --is-inside-git-dir
      --is-inside-work-tree --is-shallow-repository --quiet --short? --show-cdup --show-prefix --show-toplevel
      --symbolic --symbolic-full-name --verify`,
    meaning: lists,
  },
  'rev-list': {
    options: `-# -n= --abbrev-commit --after= --all --author= --before= --count --first-parent --format: --grep=
      --left-right --max-count= --max-parents: --merges --no-merges --not --oneline --parents --pretty? --reverse
      --since= --until=`,
    meaning: lists,
  },
  shortlog: {
    options: '-# -ens --after= --all --author= --before= --email --no-merges --numbered --since= --summary --until=',
    meaning: lists,
  },
  'merge-base': { options: '-a --all --fork-point --independent --is-ancestor --octopus' },
  describe: { options: '--abbrev? --all --always --contains --dirty? --exact-match --exclude= --long --match= --tags' },
  'name-rev': { options: '--always --name-only --tags' },
  cherry: { options: '-v' },
  'count-objects': { options: '-Hv --human-readable --verbose' },
  'show-ref': { options: '-dq -s? --abbrev? --dereference --hash? --head --heads --quiet --tags --verify' },
  'for-each-ref': { options: `${REFS} --count=` },
  'symbolic-ref': { options: '-q --quiet --short', meaning: ({ operands }) => (operands.length > 1 ? CHANGES : {}) },
  branch: { options: `${REFS} -ailrv --all --list --no-column --remotes --show-current --verbose`, meaning: listsRefs },
  tag: { options: `${REFS} -il -n? --list --no-column`, meaning: listsRefs },
  reflog: {
    options: HISTORY,
    // Any other word may be a verb, such as `expire`.
    meaning: (parsed, args) =>
      parsed.operands.every((name) => /^HEAD$|[/@]/.test(name ?? '')) ? reflog(parsed, args) : CHANGES,
  },
  'reflog show': { options: HISTORY, meaning: reflog },
  'stash list': { options: '-# -n= --date= --format: --oneline --pretty? --stat?' },
  // A setting can turn its patch on.
  'stash show': {
    options: '-p --include-untracked --name-only --name-status --no-color --numstat --patch --shortstat --stat?',
    meaning: history(['stash', 'show', ...LIST_CHANGES], 'always'),
  },
  remote: { options: '-v --verbose', meaning: remote },
  'remote get-url': { options: '--all --push', meaning: () => ADDRESSES },
  'worktree list': { options: '-vz --porcelain --verbose' },
  config: { options: '--get --global --local', meaning: config },
  version: { options: '' },
};

const GLOBAL = `-C= -P --no-pager --no-optional-locks --version !-c= !--attr-source= !--config-env= !--exec-path?
  !--git-dir= !--namespace= !--super-prefix= !--work-tree=`;

/** `%G` and `%(signature)` run gpg, and `%(raw)` prints any object. */
const RISKY_FORMAT = /%[-+ ]?G|(^|[-(*:])(signature|raw)\b/;

function verbUsage({ options, meaning }: Verb, args: Argument[]): Usage {
  return read(args, options, 'anywhere', (parsed) => {
    // Git reads its arguments in several passes, and an early one may take such a value for an option.
    const values = parsed.options.filter(({ name, detached }) => detached && name !== '-e' && name !== '--sort');
    const odd = (arg: string): string => notHarmless(`The value ${arg}`);
    return combine(
      doubtAny(
        values.map(({ value }) => value),
        /^-|^$/,
        odd,
      ),
      doubtAny(valuesOf(parsed, '--format --pretty --sort'), RISKY_FORMAT, odd),
      meaning?.(parsed, args) ?? {},
    );
  });
}

/** Each -C starts from the one before. */
function folderOf(steps: Argument[]): Usage {
  if (steps.includes(undefined)) return { folder: { path: undefined } };
  const start = steps.findLastIndex((step) => /^([a-z]:)?[\\/]/i.test(step ?? ''));
  const path = steps.slice(Math.max(start, 0)).filter(Boolean).join('/');
  return path ? { folder: { path } } : {};
}

function usage(args: Argument[]): Usage {
  const global = parseOptions(args, GLOBAL, 'first');
  const plain = has(global, '--version') ? ['version', ...global.operands] : global.operands;
  const name = [plain.slice(0, 2).join(' '), plain[0]].find((each) => lookUp(VERBS, each));
  // One argument with a space in it is no verb of two words.
  const verb = plain[0]?.includes(' ') ? undefined : lookUp(VERBS, name);
  return combine(
    { doubt: global.doubt, usesGit: true, plain, ...folderOf(valuesOf(global, '-C')) },
    { paths: name === 'version' ? [] : pathsOf('list', ['.']) },
    verb && name ? { ...verbUsage(verb, plain.slice(name.split(' ').length)), rule: `git ${name}` } : {},
  );
}

export const git: Program = { rules: Object.keys(VERBS).map((name) => `git ${name}`), usage };
