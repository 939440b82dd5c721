import { delimiter, join, resolve, win32 } from 'node:path';
import type { ShellKind } from '../../preload/contract/permissions.ts';
import { loginShell, type Variables } from '../processes/environment.ts';
import type { Settings } from '../settings/resolve.ts';
import { PROFILE_KEY, type TerminalProfile } from '../settings/schema.ts';
import { statOf } from '../workspace/paths.ts';

/** How Belay talks to one kind of shell. */
export interface Dialect {
  kind: ShellKind;
  /** Typed at the prompt to run the command file. The command itself is never typed. */
  trigger: string;
  /** Clears whatever is on the prompt line, and makes the shell say that it is ready again. */
  reset: string;
  fileExtension: string;
  changeFolder: (folder: string) => string;
  /** A script that sets variables. */
  assign: (name: string, value: string) => string;
  unset: (name: string) => string;
  /** Profile arguments that the integration script acts on itself. */
  flags?: Partial<Record<'login' | 'norc', RegExp>>;
  /** The argument that leaves out the user's start-up files. */
  bare?: string;
  /** A part of the shell's command line that `exec` of another program takes away. */
  signature?: string;
  /** The lines of an error message that only tell of the integration script. */
  trace?: RegExp;
  launch: (scripts: string, args: string[], env: Variables) => { args: string[]; env?: Variables };
}

export interface Shell {
  path: string;
  /** The program's name, such as `zsh`. */
  name: string;
  args: string[];
  env: Record<string, string | null>;
  dialect: Dialect;
  /** Its start-up files are left out, since they start another program in its place. */
  bare?: true;
}

export const posixQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const fishQuote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
const pwshQuote = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;

const posix = {
  trigger: ' __belay',
  reset: '\x03',
  fileExtension: '.sh',
  changeFolder: (folder: string): string => `builtin cd -- ${posixQuote(folder)}`,
  assign: (name: string, value: string): string => `export ${name}=${posixQuote(value)}`,
  unset: (name: string): string => `unset ${name}`,
};

const pwsh: Dialect = {
  kind: 'pwsh',
  trigger: '__belay',
  bare: '-NoProfile',
  signature: 'BELAY_SCRIPT',
  reset: '\x03',
  fileExtension: '.ps1',
  changeFolder: (folder) => `Set-Location -LiteralPath ${pwshQuote(folder)}`,
  assign: (name, value) => `$env:${name} = ${pwshQuote(value)}`,
  unset: (name) => `Remove-Item Env:${name}`,
  // Run as text, which no execution policy forbids.
  launch: (scripts, args) => ({
    args: [
      ...args,
      '-NoLogo',
      '-NoExit',
      '-Command',
      '. ([scriptblock]::Create([IO.File]::ReadAllText($env:BELAY_SCRIPT)))',
    ],
    env: { BELAY_SCRIPT: join(scripts, 'pwsh.ps1') },
  }),
};

const plainShell: Dialect = {
  ...posix,
  kind: 'other',
  // The line feed keeps the last line of output apart from the prompt.
  trigger: '. "$BELAY_COMMAND_FILE"; echo',
  changeFolder: (folder) => `cd ${posixQuote(folder)}`,
  launch: (_scripts, args) => ({ args }),
};

const cShell: Dialect = {
  ...plainShell,
  trigger: 'source "$BELAY_COMMAND_FILE"; echo ""',
  assign: (name, value) => `setenv ${name} ${posixQuote(value)}`,
};

const dialects: Record<string, Dialect> = {
  bash: {
    ...posix,
    kind: 'bash',
    bare: '--norc',
    signature: '--init-file',
    // A login shell would pass over --init-file.
    flags: { login: /^(-l|-il|-li|--login)$/, norc: /^--norc$/ },
    launch: (scripts, args) => ({ args: ['--init-file', join(scripts, 'bash.sh'), ...args] }),
  },
  zsh: {
    ...posix,
    kind: 'zsh',
    bare: '-f',
    signature: '--interactive',
    flags: { norc: /^(-f|--no-?rcs)$/ },
    launch: (scripts, args, env) => ({
      args: ['--interactive', ...args],
      env: { ZDOTDIR: join(scripts, 'zsh'), BELAY_ZDOTDIR: env.ZDOTDIR },
    }),
  },
  fish: {
    kind: 'fish',
    bare: '--no-config',
    signature: 'BELAY_SCRIPT',
    trace: /^from sourcing file .*\n\tcalled on line .*\nin function '__belay'\n(source: Error while reading.*\n)?/gm,
    trigger: ' __belay',
    reset: '\x1b[633~',
    fileExtension: '.fish',
    changeFolder: (folder) => `builtin cd ${fishQuote(folder)}`,
    assign: (name, value) => `set -gx ${name} ${fishQuote(value)}`,
    // A universal variable would go from all of the user's shells.
    unset: (name) => `set -eg ${name}`,
    launch: (scripts, args) => ({
      args: [...args, '--init-command', 'source $BELAY_SCRIPT'],
      env: { BELAY_SCRIPT: join(scripts, 'fish.fish') },
    }),
  },
  pwsh,
  powershell: pwsh,
  csh: cShell,
  tcsh: cShell,
  cmd: {
    ...plainShell,
    trigger: 'call "%BELAY_COMMAND_FILE%"',
    fileExtension: '.cmd',
    changeFolder: (folder) => `cd /d "${folder.replaceAll('%', '%%')}"`,
    assign: (name, value) => `set "${name}=${value}"`,
  },
};

function describeShell(path: string, args: string[], env: Shell['env'] = {}): Shell {
  const name = win32
    .basename(path)
    .toLowerCase()
    .replace(/\.exe$/, '');
  // A shell that is given a command of its own never reads the integration script.
  const wrapped = args.some((argument) => /^-(c|command|file|-rcfile|-init-file)$/i.test(argument));
  const family = /^[a-z]+/.exec(name)?.[0] ?? '';
  return {
    path,
    name,
    args,
    env,
    dialect: (!wrapped && Object.hasOwn(dialects, family) && dialects[family]) || plainShell,
  };
}

/** A shell that has come as JSON, in which a dialect loses its functions. */
export function withDialect(shell: Shell): Shell {
  return { ...shell, dialect: describeShell(shell.path, shell.args).dialect };
}

/** Where a program is. A bare name is never looked for in the current folder, which may be a stranger's project. */
export function findProgram(name: string, variables: Variables, platform = process.platform): string | undefined {
  const path = Object.entries(variables).find(
    ([key]) => (platform === 'win32' ? key.toUpperCase() : key) === 'PATH',
  )?.[1];
  const folders = /[\\/]/.test(name)
    ? ['']
    : (path ?? '').split(delimiter).filter((folder) => resolve(folder) === folder.replace(/(.)[\\/]$/, '$1'));
  return folders
    .flatMap((folder) => (platform === 'win32' ? [name, `${name}.exe`] : [name]).map((file) => resolve(folder, file)))
    .find((file) => statOf(file)?.isFile());
}

export function profileOf(settings: Settings): TerminalProfile | null {
  return settings[PROFILE_KEY].value;
}

/** The profile's shell, or else the user's. On Windows that is PowerShell, since cmd cannot report exit codes. */
export function chooseShell(profile: TerminalProfile | null, variables: Variables, platform = process.platform): Shell {
  if (profile) {
    const path = profile.path.replace(/\$\{env:(\w+)\}/g, (_match, name: string) => variables[name] ?? '');
    return describeShell(path, profile.args ?? [], profile.env);
  }
  if (platform === 'win32') return describeShell(findProgram('pwsh', variables, platform) ?? 'powershell.exe', []);
  const shell = describeShell(loginShell(variables), []);
  // Terminals on macOS open login shells, and people keep their aliases in the files that those read.
  return platform === 'darwin' && shell.dialect.kind !== 'pwsh' ? { ...shell, args: ['-l'] } : shell;
}

export function withoutStartupFiles(shell: Shell): Shell {
  const { bare } = shell.dialect;
  return bare ? { ...shell, args: [...shell.args, bare], bare: true } : shell;
}

/** Equal for shells that start the same way. */
export function keyOf({ path, args, env }: Shell): string {
  return JSON.stringify([path, args, env]);
}

export function launchOf(
  { args, dialect }: Shell,
  scripts: string,
  env: Variables,
): { args: string[]; env: Variables } {
  const flags = Object.entries(dialect.flags ?? {});
  const given = flags.filter(([, pattern]) => args.some((argument) => pattern.test(argument))).map(([flag]) => flag);
  const others = args.filter((argument) => !flags.some(([, pattern]) => pattern.test(argument)));
  const launch = dialect.launch(scripts, others, env);
  return { args: launch.args, env: { ...env, ...launch.env, BELAY_FLAGS: given.join() } };
}
