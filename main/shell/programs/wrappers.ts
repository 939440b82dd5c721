import type { Argument, Usage } from '../usage.ts';
import { findsPrograms } from './basics.ts';
import { has, type OptionTable, valuesOf } from './options.ts';
import { combine, type Meaning, named, type Program, program, type Programs, withoutRule } from './program.ts';

function runs(words: Argument[], more: { assignments?: string[]; inShell?: true } = {}): Usage {
  return words.length > 0 ? { wrapped: [{ words, ...more }] } : { doubt: 'It is given no command' };
}

function runsText(words: Argument[]): Usage {
  return { wrapped: [{ script: words.includes(undefined) ? undefined : words.join(' ') }] };
}

/** The command follows `own` operands of the wrapper's. */
function after(own: number): Meaning {
  return ({ operands }) => runs(operands.slice(own));
}

const inShell: Meaning = ({ operands }) => runs(operands, { inShell: true });

function assigning(operands: Argument[]): Usage {
  const count = [...operands, ''].findIndex((word) => !word?.includes('='));
  const assignments = operands.slice(0, count).map((word) => word?.split('=', 1)[0] ?? '');
  return runs(operands.slice(count), count > 0 ? { assignments } : {});
}

function inFolder(folders: Argument[]): Usage {
  return folders.length > 0 ? { folder: { path: folders.at(-1) } } : {};
}

const env: Meaning = (parsed) => {
  const clears = parsed.operands[0] === '-';
  const operands = parsed.operands.slice(clears ? 1 : 0);
  const split = valuesOf(parsed, '-S --split-string');
  return combine(
    clears ? { doubt: 'It clears the environment' } : {},
    inFolder(valuesOf(parsed, '-C --chdir')),
    split.length > 0 ? runsText([...split, ...operands]) : assigning(operands),
  );
};

const sudo: Meaning = (parsed) => combine(inFolder(valuesOf(parsed, '-D --chdir')), assigning(parsed.operands));

const xargs: Meaning = (parsed) => {
  const marks = valuesOf(parsed, '-iIJ --replace').map((mark) => mark ?? '{}');
  const words = parsed.operands.map((word) => (marks.some((mark) => word?.includes(mark)) ? undefined : word));
  return runs([...(words.length > 0 ? words : ['echo']), undefined]);
};

const byOption: Meaning = (parsed) => ({ wrapped: valuesOf(parsed, '-c --command').map((script) => ({ script })) });

const shell: Meaning = (parsed) => (has(parsed, '-c') ? runsText(parsed.operands.slice(0, 1)) : {});

const command: Meaning = (parsed, args) =>
  has(parsed, '-vV') ? { ...findsPrograms(parsed, args), rule: 'command -v' } : inShell(parsed, args);

/** It adds nothing of its own, and so is allowed where its command is. */
function transparent(options: OptionTable, meaning = after(0)): Program {
  return program(options, meaning, 'first');
}

/** Known only so that `false` rules see through it. Its table needs just the options that take values. */
function wrapper(options: OptionTable, meaning = after(0)): Program {
  return withoutRule(transparent(options, meaning));
}

const SHELL = wrapper('-cefilnuvx -oO= --init-file= --login --noprofile --norc --posix --rcfile=', shell);

export const wrappers: Programs = {
  timeout: transparent('-v -ks= --foreground --kill-after= --preserve-status --signal= --verbose', after(1)),
  nice: transparent('-# -n= --adjustment='),
  time: transparent('-p !-f= !--format= !-o=write !--output=write'),
  command: { ...transparent('-pvV', command), rules: ['command', 'command -v'] },
  builtin: transparent('', inShell),
  env: transparent('!-aCPSu= !--argv0= !--chdir= !--split-string= !--unset=', env),

  sudo: wrapper(
    '-AbEHiknPSs -aCcDghpRrTtUu= --chdir= --chroot= --group= --host= --preserve-env? --prompt= --user=',
    sudo,
  ),
  doas: wrapper('-ns -aCu='),
  ...named('pkexec run0', wrapper('-u= --user=')),
  ...named('su runuser script', withoutRule(program('-cgGsuw= --command= --group= --shell=', byOption, 'anywhere'))),
  xargs: wrapper(
    `-0oprtx -dEIJLnPRsS= -eil? -a=read --arg-file=read --delimiter= --max-args= --max-chars= --max-procs=
     --no-run-if-empty --null --replace? --verbose`,
    xargs,
  ),
  parallel: wrapper('-jnN= --jobs=', xargs),
  ...named('nohup setsid busybox toybox unbuffer chronic winpty', wrapper('')),
  stdbuf: wrapper('-eio= --error= --input= --output='),
  ionice: wrapper('-cn= --class= --classdata='),
  caffeinate: wrapper('-dimsu -tw='),
  ...named('strace ltrace', wrapper('-f -eEpPsu= -o=write')),
  ...named('chroot chrt taskset', wrapper('', after(1))),
  flock: wrapper('-nsux -Ew= --timeout=', ({ operands: [, ...rest] }) =>
    rest[0] === '-c' || rest[0] === '--command' ? runsText(rest.slice(1)) : runs(rest),
  ),
  exec: wrapper('-cl -a='),
  ...named('noglob nocorrect - and or not', wrapper('', inShell)),
  repeat: wrapper('', after(1)),
  watch: wrapper('-bcegptx -d? -nq= --differences? --interval=', ({ operands }) => runsText(operands)),
  eval: wrapper('', ({ operands }) => runsText(operands)),
  trap: wrapper('', ({ operands }) => runsText(operands.slice(0, 1))),
  ...named('sh bash zsh dash ksh ash fish', {
    ...SHELL,
    // `+e` is an option as `-e` is.
    usage: (args) => SHELL.usage(args.map((arg) => arg?.replace(/^\+(?=[a-zA-Z]+$)/, '-'))),
  } satisfies Program),
};
