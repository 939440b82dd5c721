import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { IPty } from 'node-pty';
import type { TerminalInfo } from '../../preload/contract/terminal.ts';
import { visible } from '../../preload/contract/text.ts';
import type { Children, Family } from '../processes/children.ts';
import type { Variables } from '../processes/environment.ts';
import { signal } from '../processes/process-tree.ts';
import { Command } from './command.ts';
import { probeInput, type Wanted } from './input-probe.ts';
import { type MarkKind, markSplitter } from './marks.ts';
import { loadScreen, QUERY, type Screen, type Size } from './screen.ts';
import { findProgram, launchOf, type Shell } from './shells.ts';

export interface TerminalOptions {
  shell: Shell;
  cwd: string;
  env: Variables;
  children: Children;
  /** The folder of the shell integration scripts. */
  scripts: string;
  /** A private folder for command files. */
  scratch: string;
  /** How long a shell without integration must be quiet to count as idle. */
  idleMs: number;
}

/**
 * `prompting`: a command has ended and the line editor is not reading yet.
 * `dispatched`: the trigger is typed and the command has not started yet.
 */
type Phase = 'starting' | 'prompting' | 'idle' | 'dispatched' | 'running' | 'exited';

const INITIAL_SIZE: Size = { cols: 120, rows: 30 };

export async function openTerminal(options: TerminalOptions): Promise<Terminal> {
  const [{ spawn }, createScreen] = await Promise.all([import('node-pty'), loadScreen()]);
  return new Terminal(options, spawn, createScreen);
}

/** One shell in a pty, and what is known of its state. */
export class Terminal {
  readonly id = `t${randomBytes(3).toString('hex')}`;
  readonly shell: Shell;
  readonly screen: Screen;
  cwd: string;
  /** A script that gives another shell of this kind the same exported variables. */
  variables = '';
  /** The running command, or the last one. */
  command: Command | undefined;
  /** When anything was last printed, on the `performance` clock. */
  lastOutput = performance.now();
  /** Something that Belay did not type may be waiting on the prompt line. */
  dirty = false;
  phase: Phase = 'starting';
  readonly #pty: IPty;
  readonly #family: Family;
  readonly #commandFile: string;
  readonly #listeners = new Set<() => void>();
  readonly #quiet: NodeJS.Timeout | undefined;
  #onStart: (() => void) | undefined;
  #disposed: Promise<void> | undefined;

  constructor(
    options: TerminalOptions,
    spawn: typeof import('node-pty').spawn,
    createScreen: Awaited<ReturnType<typeof loadScreen>>,
  ) {
    const { shell, cwd } = options;
    const nonce = randomBytes(12).toString('hex');
    this.shell = shell;
    this.cwd = cwd;
    this.#family = options.children.family();
    mkdirSync(options.scratch, { recursive: true, mode: 0o700 });
    this.#commandFile = join(options.scratch, this.id + shell.dialect.fileExtension);

    const own = {
      TERM_PROGRAM: 'belay',
      COLORTERM: 'truecolor',
      BELAY_NONCE: nonce,
      BELAY_COMMAND_FILE: this.#commandFile,
    };
    const merged = Object.entries({ LANG: 'C.UTF-8', ...options.env, ...shell.env, ...own, ...this.#family.env });
    const { args, env } = launchOf(
      shell,
      options.scripts,
      Object.fromEntries(merged.map(([name, value]) => [name, value ?? undefined])),
    );
    const program = findProgram(shell.path, env);
    if (!program)
      throw new Error(
        `The shell ${shell.path} was not found. Check chat.tools.terminal.terminalProfile in the settings.`,
      );
    const defined = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
    this.#pty = spawn(program, args, {
      ...INITIAL_SIZE,
      name: 'xterm-256color',
      cwd,
      env: defined,
      useConptyDll: true,
    });
    this.#family.started(this.#pty.pid);

    this.screen = createScreen(INITIAL_SIZE, (reply) => this.#write(reply));
    if (!this.integrated) this.#quiet = setTimeout(() => this.#lookForPrompt(), options.idleMs).unref();
    this.#pty.onData(
      markSplitter(nonce, { text: (text) => this.#onText(text), mark: (kind, payload) => this.#onMark(kind, payload) }),
    );
    this.#pty.onExit(({ exitCode, signal: number }) => {
      this.#family.exited();
      this.#onExit(number ? 128 + number : exitCode);
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  get integrated(): boolean {
    return this.shell.dialect.kind !== 'other';
  }

  get showsPrompt(): boolean {
    return /[$#%>❯] ?$/.test(this.screen.cursorLine());
  }

  get state(): TerminalInfo['state'] {
    if (this.phase === 'prompting') return 'idle';
    return this.phase === 'dispatched' ? 'running' : this.phase;
  }

  /** What the program in the foreground wants from the keyboard, if anything. */
  async wantedInput(): Promise<Wanted | undefined> {
    await this.screen.settled();
    // node-pty has this property on Linux and macOS, but not in its types.
    const device = 'ptsName' in this.#pty ? String(this.#pty.ptsName) : undefined;
    const text = { line: this.screen.cursorLine(), recent: this.screen.visibleText() };
    return probeInput({ pid: this.pid, device, threaded: this.shell.dialect.kind === 'pwsh' }, text);
  }

  hasChildren(): boolean {
    return this.#family.hasOthers();
  }

  /** Tells of every change of phase. Returns the way to stop. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Keys from the user, or from the model after the user's yes. */
  input(data: string): void {
    this.dirty = true;
    this.command?.touch();
    this.#write(data);
  }

  resize(size: Size): void {
    if (this.phase !== 'exited') this.#pty.resize(size.cols, size.rows);
    this.screen.resize(size);
  }

  /** Clears the prompt line. The terminal is idle again when the shell says so. */
  clearLine(): void {
    this.dirty = false;
    this.lastOutput = performance.now();
    this.#enter('prompting');
    this.#write(this.shell.dialect.reset);
  }

  /**
   * Runs a command at an idle, clean prompt. It goes through a file, where no line editor, history expansion or
   * length limit can touch it. Without a `bookmark` it is Belay's own and leaves no trace on the screen.
   */
  run(text: string, shown?: { bookmark: string; outputFile: string }): Command {
    writeFileSync(this.#commandFile, `${text}\n`, { mode: 0o600 });
    const command = (this.command = new Command(text, shown?.outputFile));
    this.#onStart = (): void => {
      // The echo of the trigger gives way to the command that it stands for.
      this.screen.write('\x1b[A\r\x1b[2K');
      if (!shown) return;
      this.screen.bookmark(shown.bookmark);
      this.screen.write(`\x1b[0;34m${visible(this.cwd)} ❯\x1b[0m ${visible(text).replaceAll('\n', '\r\n')}\r\n`);
    };
    // The file may hold variables with secrets.
    if (!shown) void command.ended.then(() => rmSync(this.#commandFile, { force: true }));
    this.#enter('dispatched');
    this.#write(`${this.shell.dialect.trigger}\r`);
    return command;
  }

  /** Ctrl+C. The shell gets the signal too, or it would go on with the rest of the line when a program exits cleanly. */
  interrupt(): void {
    if (this.state !== 'running') return;
    this.dirty = true;
    this.#write('\x03');
    if (process.platform !== 'win32') signal(this.pid, 'SIGINT');
  }

  /** Ends the shell and everything that it started. */
  kill(): Promise<void> {
    this.#disposed ??= this.#family.end().then(() => {
      if (process.platform === 'win32') this.#pty.kill();
      rmSync(this.#commandFile, { force: true });
    });
    this.#onExit(undefined);
    return this.#disposed;
  }

  #write(data: string): void {
    if (this.phase !== 'exited') this.#pty.write(data);
  }

  #enter(phase: Phase): void {
    if (this.phase === 'exited' || this.phase === phase) return;
    this.phase = phase;
    for (const listener of this.#listeners) listener();
  }

  /** Without marks, a shell counts as idle when it is quiet, runs no program and shows what looks like a prompt. */
  #lookForPrompt(): void {
    const inForeground = process.platform === 'win32' || basename(this.#pty.process) === basename(this.shell.path);
    if (!this.showsPrompt || !inForeground) return this.#enter(this.phase === 'idle' ? 'running' : this.phase);
    this.command?.finish({}, true);
    this.#enter('idle');
  }

  #onExit(exitCode: number | undefined): void {
    clearTimeout(this.#quiet);
    this.command?.finish({ exitCode, shellEnded: true });
    this.#enter('exited');
  }

  #onText(text: string): void {
    this.lastOutput = performance.now();
    this.#quiet?.refresh();
    if (!this.integrated && this.phase === 'dispatched' && text.includes('\n')) {
      const afterEcho = text.indexOf('\n') + 1;
      this.screen.write(text.slice(0, afterEcho));
      this.#onMark('C', 'agent');
      return this.#onText(text.slice(afterEcho));
    }
    this.screen.write(text);
    if (this.phase !== 'running') return;
    if (!this.command?.end) this.command?.write(text);
    // If the program does not read the reply, the prompt will.
    this.dirty ||= QUERY.test(text);
  }

  #onMark(kind: MarkKind, payload: string): void {
    if (kind === 'V') {
      this.variables = payload;
    } else if (kind === 'B') {
      if (this.phase === 'prompting') this.#enter('idle');
    } else if (kind === 'D') {
      const separator = payload.indexOf(';');
      this.cwd = payload.slice(separator + 1) || this.cwd;
      this.command?.finish({ exitCode: Number(payload.slice(0, separator)) });
      this.#enter('prompting');
    } else if (this.phase === 'dispatched' && payload === 'agent') {
      this.#onStart?.();
      this.#enter('running');
    } else if (this.phase === 'idle' || this.phase === 'prompting') {
      const command = (this.command = new Command(''));
      this.screen.readLineAbove((line) => (command.text = line));
      this.#enter('running');
    }
  }
}
