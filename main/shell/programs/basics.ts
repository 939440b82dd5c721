import type { Argument, Usage } from '../usage.ts';
import { notHarmless, pathsOf, valuesOf } from './options.ts';
import { combine, doubtAny, type Meaning, named, program, type Programs } from './program.ts';

const NUMBER = /^[-+]?\d+(\.\d+)?$/;
const DIRECTIVE = /%(?:%|[-+ #0']*\d*(?:\.\d*)?([bcqsdiouxXeEfFgG]))?/g;
/** Shells differ on whether an escaped percent sign starts a directive. */
const ESCAPED_PERCENT = /\\(%|[xuU]0*25|0?[04]?45)/;

/** zsh evaluates a number as arithmetic, which can set variables. */
function numbers(args: Argument[]): Usage {
  const odd = args.find((arg) => arg !== undefined && arg !== '' && !NUMBER.test(arg));
  return odd === undefined ? {} : { doubt: `The shell may evaluate ${odd}, which is not a plain number` };
}

function printf(args: Argument[]): Usage {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args;
  if (args[0] !== '--' && /^-[^-]/.test(format)) return { doubt: notHarmless(`The option ${format}`) };
  const directives = [...format.matchAll(DIRECTIVE)].filter(([text]) => text !== '%%').map(([, kind]) => kind);
  if (directives.includes(undefined) || ESCAPED_PERCENT.test(format)) return { doubt: notHarmless('The format') };
  return numbers(values.filter((_, at) => !'bcqs'.includes(directives[at % directives.length] ?? 's')));
}

/** Operators are looked for everywhere, since what counts as one depends on the number of arguments. */
function test(args: Argument[]): Usage {
  const beside = (before: RegExp, between: RegExp): Argument[] =>
    args.filter(
      (_, at) => before.test(args[at - 1] ?? '') || [-1, 1].some((side) => between.test(args[at + side] ?? '')),
    );
  return combine(
    doubtAny(args, /^-[vR]$/, (arg) => `The test ${arg} can evaluate its operand`),
    numbers(beside(/^-t$/, /^-(eq|ne|lt|le|gt|ge)$/)),
    { paths: pathsOf('list', beside(/^-[a-hkprsuwxGLNOS]$/, /^-(nt|ot|ef)$/)) },
    { paths: args.includes(undefined) ? pathsOf('list', [undefined]) : [] },
  );
}

const setsClock = (): string => 'It may set the clock';

const date: Meaning = (parsed) =>
  combine(
    doubtAny(parsed.operands, /^(?!\+)/, setsClock),
    // With a number, older BSDs set daylight saving time.
    doubtAny(valuesOf(parsed, '-d'), /^\s*[-+]?\d*$/, setsClock),
  );

const noOperands: Meaning = ({ operands }) => doubtAny(operands, /^/, (arg) => notHarmless(`The argument ${arg}`));

/** A name with a slash is looked up as a file. */
export const findsPrograms: Meaning = ({ operands }) => ({
  paths: pathsOf(
    'list',
    operands.filter((name) => name === undefined || /[\\/]/.test(name)),
  ),
});

function comparesText([first, second, ...rest]: readonly Argument[]): boolean {
  return rest.length === 0
    ? first === '-n' || first === '-z'
    : rest.length === 1 && (second === '=' || second === '!=');
}

/** Whether a command only prints or compares its unknown arguments, given that each is exactly one argument. */
export const TAKES_ANY_TEXT: Record<string, (args: readonly Argument[]) => boolean> = {
  echo: () => true,
  printf: ([format]) => format !== undefined && format !== '--',
  test: comparesText,
  '[': (args) => args.at(-1) === ']' && comparesText(args.slice(0, -1)),
};

/** Programs that open no files. */
export const basics: Programs = {
  ...named('echo true false : exit', { usage: () => ({}) }),
  ...named('test [', { usage: test }),
  ...named('whoami nproc', program('', noOperands)),
  printf: { usage: printf },
  pwd: program('-LP'),
  sleep: program(''),
  seq: program('-# -w -fs='),
  date: program('-uR -dv= -I? -r=list --utc --date= --iso-8601? --rfc-3339= --rfc-email', date),
  id: program('-ugGnr', noOperands),
  hostname: program('-s', noOperands),
  uname: program('-amnoprsv'),
  which: program('-as', findsPrograms),
  type: program('-aptP', findsPrograms),
  basename: program('-az -s='),
  dirname: program('-z'),
  tr: program('-cCds --complement --delete --squeeze-repeats'),
};
