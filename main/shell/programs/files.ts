import type { Argument } from '../usage.ts';
import { has, notHarmless, pathsOf, valuesOf } from './options.ts';
import {
  combine,
  doubtAny,
  EVERY_FILE,
  listsFolders,
  type Meaning,
  named,
  operandsAre,
  program,
  type Programs,
  readsBelow,
  withoutRule,
} from './program.ts';

const reads = operandsAre('read');
const lists = operandsAre('list');

/** `meaning`, unless the program reads an argument of this shape in a way of its own. */
function unless(odd: RegExp, meaning: Meaning): Meaning {
  const why = (arg: string): string => notHarmless(`The argument ${arg}`);
  return (parsed, args) => combine(doubtAny(args, odd, why), meaning(parsed, args));
}

const inputThenOutput: Meaning = ({ operands }) => ({
  paths: [
    ...pathsOf('read', operands.slice(0, 1)),
    ...pathsOf('write', operands.includes(undefined) ? [undefined, ...operands.slice(1)] : operands.slice(1)),
  ],
});

const diff: Meaning = (parsed) => {
  const depth = has(parsed, '-r --recursive') ? [] : ['--max-depth=1'];
  const excluded = valuesOf(parsed, '-x --exclude').filter((glob) => /^[\w.*-]+$/.test(glob ?? ''));
  const flags = [...EVERY_FILE, '--follow', ...depth, ...excluded.map((glob) => `--glob=!${glob}`)];
  return readsBelow(parsed.operands, flags);
};

function inFolder(folder: Argument, source: Argument): Argument {
  if (folder === undefined || source === undefined) return undefined;
  return `${folder}/${source.split(/[\\/]/).findLast(Boolean) ?? ''}`;
}

/** The target may be a file or a folder, so both count as written. */
function transfers(kind: 'copy' | 'move' | 'link'): Meaning {
  return (parsed) => {
    const { operands } = parsed;
    const folders = valuesOf(parsed, '-t --target-directory');
    const endsInTarget = folders.length === 0 && operands.length > 1;
    const sources = endsInTarget ? operands.slice(0, -1) : operands;
    const targets = endsInTarget ? operands.slice(-1) : folders;
    const inside = (targets.length > 0 ? targets : ['.']).flatMap((to) => sources.map((from) => inFolder(to, from)));
    const whole = kind === 'move' || (kind === 'copy' && has(parsed, '-arR --archive --recursive'));
    return combine(
      whole
        ? readsBelow(sources, has(parsed, '-L --dereference') ? [...EVERY_FILE, '--follow'] : EVERY_FILE)
        : { paths: pathsOf('read', sources) },
      { paths: pathsOf('write', [...targets, ...inside, ...(kind === 'move' ? sources : [])]) },
    );
  };
}

const installs: Meaning = (parsed, args) =>
  (has(parsed, '-d --directory') ? operandsAre('write') : transfers('copy'))(parsed, args);

const TRANSFER = '-finv -t=write --force --verbose --no-clobber --target-directory=write';
const HEAD = '-# -qv -cn= --bytes= --lines= --quiet --verbose';

/**
 * Programs that work on the files that they are given. Left out are options that follow links while walking folders,
 * take file names from a file, or start another program.
 */
export const files: Programs = {
  ls: program(
    `-1aAbBcCdfFgGhHiklmnoOpqQrRsStuUvxX@e --all --almost-all --classify? --color? --directory --full-time
     --group-directories-first --hide= --human-readable --ignore= --inode --recursive --reverse --size --sort=
     --time= --time-style=`,
    listsFolders,
  ),
  tree: program(
    `-adfFghinpqrstuvxACDJNQSUX -ILP= -o=write --charset= --dirsfirst --du --filelimit= --filesfirst --gitignore
     --ignore-case --matchdirs --noreport --prune --sort=`,
    // Its values are the following arguments, even from the middle of a cluster.
    unless(/^-(?!L\d+$)[a-zA-Z]*[ILPo]./s, listsFolders),
    'anywhere',
  ),
  du: program(
    '-achkmsxb -dt= --all --apparent-size --exclude= --human-readable --max-depth= --summarize --total',
    listsFolders,
  ),
  df: program('-ahHiklmP --human-readable', lists),
  // BSD's -f takes a format, which does no harm when it is judged as a path.
  stat: program('-fLx -c= --dereference --format= --printf=', lists),
  realpath: program('-eLmPqsz --relative-base=list --relative-to=list', lists),
  readlink: program('-efmnq', lists),
  file: program('-bhiIL --brief --mime --mime-encoding --mime-type', reads),
  cat: program('-AbeEnstTuv --number --number-nonblank --show-all --show-ends --squeeze-blank', reads),
  head: program(HEAD, reads),
  tail: program(`${HEAD} -fFr --follow?`, reads),
  wc: program('-clLmw --bytes --chars --lines --max-line-length --words', reads),
  nl: program('-p -binsvw=', reads),
  tac: program('-br -s=', reads),
  rev: program('', reads),
  cut: program('-ns -bcdf= --bytes= --characters= --complement --delimiter= --fields= --output-delimiter=', reads),
  sort: program(
    `-bcCdfghiMmnrRsuVz -kt= -o=write --field-separator= --human-numeric-sort --ignore-case --key= --numeric-sort
     --output=write --reverse --stable --unique --version-sort --zero-terminated !--compress-program=
     !--files0-from=read !--random-source=read !-S= !-T=write !--temporary-directory=write`,
    reads,
  ),
  // `+1` is an old option, which shifts the operands.
  uniq: program('-cdiu -fsw= --count --ignore-case --repeated --unique', unless(/^\+/, inputThenOutput)),
  comm: program('-123i', reads),
  paste: program('-s -d= --delimiters= --serial', reads),
  // BSD's -a and -j may go without a value, and then a file follows.
  join: program('-i -12eotv= -aj=read', reads),
  column: program('-tx -s=', reads),
  fold: program('-# -bs -w=', reads),
  expand: program('-# -i -t=', reads),
  diff: program(
    `-abBcdiNpqrstTuwy -CIUWx= --brief --color? --exclude= --ignore-all-space --ignore-blank-lines --ignore-case
     --ignore-space-change --label= --new-file --recursive --report-identical-files --side-by-side
     --strip-trailing-cr --suppress-common-lines --text --unified? --width=`,
    diff,
  ),
  cmp: program('-bls -in= --quiet --silent', reads),
  od: program('-abcdovx -AjNt= -w?', reads),
  // It has no clusters: whatever follows an option's letter is ignored, or is its value.
  xxd: program('-abeipru -cglos=', unless(/^-(?![a-z]$|[cglos]\d+$)./s, inputThenOutput), 'first'),
  hexdump: program('-bcCdovx -ns=', reads),
  // `@name` takes more arguments from a file.
  strings: program('-# -a -nt=', unless(/^@/, reads)),
  // GNU's -i takes no value, but then reads the next argument all the same.
  base64: program('-dD -w= -i=read -o=write --decode --wrap=', reads),
  ...named('md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum', program('-bt --tag', reads)),
  shasum: program('-bt -a= --algorithm= --tag', reads),
  md5: program('-qr', reads),
  cksum: program('', reads),
  tee: program('-ai --append', operandsAre('write')),

  cp: withoutRule(program(`${TRANSFER} -aLpPrRTu --archive --dereference --recursive`, transfers('copy'))),
  mv: withoutRule(program(`${TRANSFER} -Tu`, transfers('move'))),
  ln: withoutRule(program(`${TRANSFER} -rsT --symbolic`, transfers('link'))),
  install: withoutRule(program(`${TRANSFER} -cdDp -gmo= --directory --group= --mode= --owner=`, installs)),
  touch: withoutRule(program('-achm -dt= -r=list --date= --no-create --reference=list', operandsAre('write'))),
};
