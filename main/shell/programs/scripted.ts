import type { Argument, Usage } from '../usage.ts';
import { awkRisk } from './awk-program.ts';
import { has, notHarmless, type Parsed, parseOptions, type Paths, pathsOf, valuesOf, among } from './options.ts';
import { combine, doubtAny, type Meaning, named, program, type Programs } from './program.ts';
import { type Dialect, readSedScript } from './sed-script.ts';

const SED = `-Enrsuz -e= --debug --expression= --in-place? --null-data --posix --quiet --regexp-extended --sandbox
  --separate --silent --unbuffered !-f=read !--file=read`;
const GNU_SED = `${SED} -i? !-I?`;
const BSD_SED = `${SED} -iI=`;

function inPlace(parsed: Parsed, files: Argument[], dialect: Dialect): Paths {
  return among(parsed, '-iI --in-place').flatMap(({ value: suffix = '' }) => {
    // GNU puts the file's name in place of a star, which can lead anywhere.
    const isKnown = dialect === 'bsd' || !suffix.includes('*');
    const backups = files.map((file) => (file !== undefined && isKnown ? file + suffix : undefined));
    return pathsOf('write', [...files, ...backups]);
  });
}

function sedAs(dialect: Dialect, args: Argument[]): { usage: Usage; fails: boolean } {
  const parsed = dialect === 'gnu' ? parseOptions(args, GNU_SED, 'anywhere') : parseOptions(args, BSD_SED, 'first');
  const byOption = has(parsed, '-ef --expression --file');
  const scripts = byOption ? valuesOf(parsed, '-e --expression') : parsed.operands.slice(0, 1);
  const { outcome, paths } = readSedScript(scripts.join('\n'), dialect);
  const files = outcome === 'invalid' ? [] : parsed.operands.slice(byOption ? 0 : 1);
  // GNU joins the pieces of a script only where text goes on.
  const isUnclear = outcome === 'unclear' || scripts.slice(0, -1).some((piece) => /(?<![aic])\\$/.test(piece ?? ''));
  const usage = {
    doubt: parsed.doubt ?? (isUnclear ? notHarmless('The script') : undefined),
    paths: [...parsed.paths, ...paths, ...pathsOf('read', files), ...inPlace(parsed, files, dialect)],
  };
  return { usage, fails: outcome === 'invalid' };
}

/** GNU and BSD disagree on which argument is the script after -i. Usually one of them then fails, which is harmless. */
function sed(args: Argument[]): Usage {
  const readings = [sedAs('gnu', args), sedAs('bsd', args)];
  return combine(
    ...readings.map(({ usage }) => usage),
    readings.every(({ fails }) => fails) ? { doubt: notHarmless('The script') } : {},
    { paths: args.includes(undefined) ? pathsOf('write', [undefined]) : [] },
  );
}

const awk: Meaning = (parsed, args) => {
  const inFile = has(parsed, '-f');
  const risk = inFile ? undefined : awkRisk(parsed.operands[0] ?? '');
  return {
    doubt: risk && notHarmless('The program'),
    paths: [
      ...pathsOf('read', parsed.operands.slice(inFile ? 0 : 1)),
      ...pathsOf('write', risk === 'writes' || args.includes(undefined) ? [undefined] : []),
    ],
  };
};

const JQ = `-acCejMnrRsS --arg== --argjson== --args --ascii-output --color-output --compact-output --exit-status
  --indent= --join-output --jsonargs --monochrome-output --null-input --raw-input --raw-output --rawfile==read --seq
  --slurp --slurpfile==read --sort-keys --stream --tab --unbuffered`;
/** Looked for in strings too, since they can hold filters. After a dot the word is a field's name. */
const JQ_REACHES_OUT = /(?<![\w.])(env|ENV|import|include|input_filename|modulemeta|get_\w+)\b/;

const jq: Meaning = ({ operands }) =>
  combine(
    doubtAny(operands.slice(0, 1), JQ_REACHES_OUT, () => 'The filter may read variables or other files'),
    { paths: pathsOf('read', operands.slice(1)) },
  );

/** Programs that take a program in a language of their own. */
export const scripted: Programs = {
  sed: { options: GNU_SED, usage: sed },
  ...named('awk gawk mawk', program('-Fv= !-f=read', awk, 'first')),
  jq: program(JQ, jq, 'anywhere'),
};
