import {
  closeSync,
  constants,
  ftruncateSync,
  openSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  rmSync,
  unlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import type { IPty } from 'node-pty';
import type { Children, Family } from '../processes/children.ts';
import type { Variables } from '../processes/environment.ts';
import { attempt, commandLineOf, listedId, listProcesses } from '../processes/process-table.ts';
import { signal } from '../processes/process-tree.ts';
import { type Evidence, probeInput, readModes, type Wanted } from './input-probe.ts';
import type { Size } from './screen.ts';
import { findProgram, launchOf, type Shell } from './shells.ts';

export interface ShellOptions {
  shell: Shell;
  cwd: string;
  env: Variables;
  children: Children;
  /** The folder of the shell integration scripts. */
  scripts: string;
  /** A private folder for command files. */
  scratch: string;
  /** The shell tells what it holds before each prompt. */
  forAgent: boolean;
}

export interface Wiring {
  id: string;
  nonce: string;
  size: Size;
  spawn: typeof import('node-pty').spawn;
  onData: (data: string) => void;
  onExit: (exitCode: number) => void;
}

/** What node-pty has on Linux and macOS, but not in its types. */
interface UnixPty extends IPty {
  fd: number;
  ptsName: string;
  on: (event: 'end' | 'close', listener: () => void) => void;
}

/** The command line of a multiplexer, or of a shell that is given no script. */
const ANOTHER_SHELL = /^(\S*\/)?((tmux|screen|zellij|byobu)\b|(bash|zsh|fish|nu|pwsh|elvish|ksh|tcsh)( -\S+)*$)/;
const WRITE_RETRY_MS = 2;
const DISCARD_INPUT = 'modes=$(stty -g); stty -icanon min 0 time 0; cat >/dev/null; stty "$modes"\n';

/** When the shell exits, Node takes the hang-up for the end although the kernel still holds output. */
function readRest(descriptor: number): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.alloc(4096);
    const length = attempt(() => readSync(descriptor, chunk));
    if (!length) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, length));
  }
}

export function commandFileOf(scratch: string, id: string, shell: Shell): string {
  return join(scratch, id + shell.dialect.fileExtension);
}

/** Takes the command file out of the shell's error messages, where it would send the reader astray. */
export function tidyOutput(output: string, commandFile: string, { dialect: { trace } }: Shell): string {
  if (!output.includes(commandFile)) return output;
  return (trace ? output.replace(trace, '') : output).replaceAll(commandFile, 'command');
}

/** What a terminal needs of its shell, here or in a sandbox. */
export type TerminalProcess = Omit<ShellProcess, 'device'>;

/** A shell as the system sees it: its pty, its command file and the processes that it starts. */
export class ShellProcess {
  readonly pid: number;
  /** The pty's name. Windows has none. */
  readonly device: string | undefined;
  readonly #shell: Shell;
  readonly #pty: IPty;
  readonly #family: Family;
  readonly #commandFile: string;
  readonly #stateFile: string;
  readonly #descriptor: number | undefined;
  #unsent = Buffer.alloc(0);
  #discarding = false;
  #closed = false;
  #killed: Promise<void> | undefined;

  constructor(options: ShellOptions, { id, nonce, size, spawn, onData, onExit }: Wiring) {
    const { shell, cwd, scratch } = options;
    this.#shell = shell;
    this.#family = options.children.family();
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    this.#commandFile = commandFileOf(scratch, id, shell);
    this.#stateFile = join(scratch, `${id}.state`);

    const { args, env } = launchOf(shell, options.scripts, {
      LANG: 'C.UTF-8',
      ...options.env,
      ...Object.fromEntries(Object.entries(shell.env).map(([name, value]) => [name, value ?? undefined])),
      ...this.#family.env,
      TERM_PROGRAM: 'belay',
      COLORTERM: 'truecolor',
      BELAY_NONCE: nonce,
      BELAY_COMMAND_FILE: this.#commandFile,
      BELAY_STATE_FILE: options.forAgent ? this.#stateFile : '',
    });
    const program = findProgram(shell.path, env);
    if (!program)
      throw new Error(
        `The shell ${shell.path} was not found. Check chat.tools.terminal.terminalProfile in the settings.`,
      );
    const defined = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
    this.#pty = spawn(program, args, { ...size, name: 'xterm-256color', cwd, env: defined, useConptyDll: true });
    this.pid = listedId(this.#pty.pid);
    this.#family.started(this.pid);

    const unix = process.platform === 'win32' ? undefined : (this.#pty as UnixPty);
    this.device = unix?.ptsName;
    this.#descriptor = unix?.fd;
    // The pty closes a moment before the exit is reported, and its descriptor may then name another file.
    unix?.on('close', () => (this.#closed = true));
    unix?.on('end', () => {
      this.#closed = true;
      onData(readRest(unix.fd));
    });
    this.#pty.onData(onData);
    this.#pty.onExit(({ exitCode, signal: number }) => {
      this.#closed = true;
      this.#family.exited();
      onExit(number ? 128 + number : exitCode);
    });
  }

  write(data: string): void {
    if (this.#closed || this.#killed) return;
    if (this.#descriptor === undefined) return this.#pty.write(data);
    const waiting = this.#unsent.length > 0;
    this.#unsent = Buffer.concat([this.#unsent, Buffer.from(data)]);
    if (!waiting) this.#send(this.#descriptor);
  }

  resize({ cols, rows }: Size): void {
    if (!this.#closed) attempt(() => this.#pty.resize(cols, rows));
  }

  /** The command goes through a file, where no line editor, history expansion or length limit can touch it. */
  dispatch(command: string): void {
    if (this.#discarding) this.removeFiles();
    // ext4 flushes a file that is emptied and written again, which takes longer than most commands.
    const bytes = Buffer.from(`${command}\n`);
    const file = openSync(this.#commandFile, constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      writeFileSync(file, bytes);
      ftruncateSync(file, bytes.length);
    } finally {
      closeSync(file);
    }
    attempt(() => unlinkSync(this.#stateFile));
    this.write(`${this.#shell.dialect.trigger}\r`);
  }

  /** Has the integration script throw away what the running command leaves unread, or the prompt would run it. */
  discardUnreadInput(): void {
    this.#discarding = true;
    writeFileSync(`${this.#commandFile}.discard`, DISCARD_INPUT, { mode: 0o600 });
  }

  readState(): Buffer | undefined {
    return attempt(() => readFileSync(this.#stateFile));
  }

  removeFiles(): void {
    this.#discarding = false;
    for (const suffix of ['', '.discard']) rmSync(this.#commandFile + suffix, { force: true });
  }

  tidy(output: string): string {
    return tidyOutput(output, this.#commandFile, this.#shell);
  }

  /** What the program in the foreground wants from the keyboard, given what the screen shows. */
  probe(text: Pick<Evidence, 'line' | 'recent'>): Promise<Wanted | undefined> {
    return probeInput({ pid: this.pid, device: this.device, threaded: this.#shell.dialect.kind === 'pwsh' }, text);
  }

  /** Ctrl+C. The shell gets the signal too, or it would go on with the rest of the line when a program exits cleanly. */
  interrupt(): void {
    this.write('\x03');
    if (this.device) signal(this.pid, 'SIGINT');
  }

  /** Whether `exec` has put another program in the shell's place. */
  async isReplaced(): Promise<boolean> {
    const { signature } = this.#shell.dialect;
    const commandLine = this.device && signature && (await commandLineOf(this.pid));
    return commandLine ? !commandLine.includes(signature) : false;
  }

  /** Whether a program gets each key as it is pressed. Windows cannot tell, and says no. */
  async isRaw(): Promise<boolean> {
    return this.device !== undefined && (await readModes(this.device))?.canonical === false;
  }

  /** Whether the shell has started tmux or another shell, which has the keyboard until the user leaves it. */
  async hostsAnotherShell(): Promise<boolean> {
    if (!(await this.isRaw())) return false;
    const { signature = '' } = this.#shell.dialect;
    const children = listProcesses().filter(({ parent }) => parent === this.pid);
    const lines = await Promise.all(children.map(({ pid }) => commandLineOf(pid)));
    // A subshell has the shell's own command line.
    return lines.some((line) => !line.includes(signature) && ANOTHER_SHELL.test(line.replaceAll('\0', ' ').trim()));
  }

  /** Whether the shell itself has the keyboard. Windows cannot tell, and says yes. */
  async isInForeground(): Promise<boolean> {
    return !this.device || listProcesses().some(({ pid, foreground }) => pid === this.pid && foreground === pid);
  }

  /** Known on Linux only. */
  folder(): string | undefined {
    return attempt(() => readlinkSync(`/proc/${this.pid}/cwd`));
  }

  async hasChildren(): Promise<boolean> {
    return this.#family.hasOthers();
  }

  /** Ends the shell and everything that it started. */
  kill(): Promise<void> {
    return (this.#killed ??= this.#family.end().then(() => {
      if (!this.device) this.#pty.kill();
      this.removeFiles();
      for (const suffix of ['', '.names']) rmSync(this.#stateFile + suffix, { force: true });
    }));
  }

  /** node-pty writes from another thread, and may do so after the descriptor has gone to another file. */
  #send(descriptor: number): void {
    if (this.#closed) return;
    this.#unsent = this.#unsent.subarray(attempt(() => writeSync(descriptor, this.#unsent)) ?? 0);
    if (this.#unsent.length > 0) setTimeout(() => this.#send(descriptor), WRITE_RETRY_MS);
  }
}
