import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { AGENT_COLUMNS, type TerminalInfo } from '../../preload/contract/terminal.ts';
import { visible, withTilde } from '../../preload/contract/text.ts';
import { attempt } from '../processes/process-table.ts';
import { Command, type CommandEnd } from './command.ts';
import type { Wanted } from './input-probe.ts';
import { type MarkKind, markSplitter } from './marks.ts';
import { PromptArea } from './prompt-area.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import { loadScreen, QUERY, type Screen, type Size } from './screen.ts';
import { type ShellOptions, ShellProcess, type TerminalProcess, type Wiring } from './shell-process.ts';
import { Snapshot } from './shell-state.ts';
import type { Shell } from './shells.ts';

export interface TerminalOptions extends ShellOptions {
  /** How long a shell without integration must be quiet to count as idle. */
  idleMs: number;
  /** Where its shell runs, if not on the system itself. */
  sandbox?: Sandbox;
}

/**
 * `prompting`: a command has ended and the line editor is not reading yet.
 * `dispatched`: the trigger is typed and the command has not started yet.
 */
type Phase = 'starting' | 'prompting' | 'idle' | 'dispatched' | 'running' | 'exited';

const INITIAL_SIZE: Size = { cols: AGENT_COLUMNS, rows: 30 };
const LOST_TRIGGER_MS = 1000;
const REPLACED_CHECK_MS = 200;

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
  /** What an agent's shell held at its last prompt, or as it exited. */
  snapshot: Snapshot | undefined;
  /** Nothing has run since `snapshot`. */
  snapshotIsCurrent = false;
  /** The running command, or the last one. */
  command: Command | undefined;
  /** When anything was last printed, on the `performance` clock. */
  lastOutput = performance.now();
  /** Something that Belay did not type may be waiting on the prompt line. */
  dirty = false;
  phase: Phase = 'starting';
  /** Another program has taken the shell's place, from an rc file or through `exec` in a command of the user's. */
  replaced = false;
  readonly process: TerminalProcess;
  readonly sandbox: Sandbox | undefined;
  readonly #listeners = new Set<() => void>();
  readonly #idleMs: number;
  readonly #prompt = new PromptArea();
  readonly #forAgent: boolean;
  #typedAtPrompt = false;
  #quiet: NodeJS.Timeout | undefined;
  #agentCommand: Command | undefined;
  #onStart: (() => void) | undefined;

  constructor(
    options: TerminalOptions,
    spawn: typeof import('node-pty').spawn,
    createScreen: Awaited<ReturnType<typeof loadScreen>>,
  ) {
    const nonce = randomBytes(12).toString('hex');
    this.shell = options.shell;
    this.cwd = options.cwd;
    this.#idleMs = options.idleMs;
    this.#forAgent = options.forAgent;
    this.sandbox = options.sandbox;
    const wiring: Wiring = {
      id: this.id,
      nonce,
      size: INITIAL_SIZE,
      spawn,
      onData: markSplitter(nonce, {
        text: (text) => this.#onText(text),
        mark: (kind, payload) => this.#onMark(kind, payload),
      }),
      onExit: (exitCode) => this.#onExit(exitCode),
    };
    this.process = options.sandbox ? options.sandbox.openShell(options, wiring) : new ShellProcess(options, wiring);
    this.screen = createScreen(INITIAL_SIZE, (reply) => this.process.write(reply));
  }

  get integrated(): boolean {
    return this.shell.dialect.kind !== 'other' && !this.replaced;
  }

  /** Where the shell is now, which a running command may have changed. PowerShell does not tell the system. */
  get folder(): string {
    const moved = this.state === 'running' && this.shell.dialect.kind !== 'pwsh' && this.process.folder();
    // The system's name for the folder has its links resolved.
    return moved && moved !== attempt(() => realpathSync(this.cwd)) ? moved : this.cwd;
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
    return this.process.probe({ line: this.screen.cursorLine(), recent: this.screen.visibleText() });
  }

  /** Tells of every change of phase. Returns the way to stop. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Keys from the user, or from the model after the user's yes. */
  input(data: string): void {
    this.dirty = true;
    this.#typedAtPrompt ||= this.state === 'idle';
    this.command?.touch();
    this.process.write(data);
  }

  resize({ cols, rows }: Size): void {
    const size = { cols: this.#forAgent ? Math.max(cols, AGENT_COLUMNS) : cols, rows };
    this.process.resize(size);
    this.screen.resize(size);
  }

  /** Clears the prompt line. The terminal is idle again when the shell says so. */
  clearLine(): void {
    if (!this.#typedAtPrompt) this.#prompt.cancel();
    this.dirty = this.#typedAtPrompt = false;
    this.lastOutput = performance.now();
    this.#enter('prompting');
    this.process.write(this.shell.dialect.reset);
  }

  /** Runs a command at an idle, clean prompt. Without `shown` it is Belay's own and leaves no trace on the screen. */
  run(text: string, shown?: { bookmark: string; outputFile: string }): Command {
    this.process.dispatch(text);
    const command = (this.command = this.#agentCommand = new Command(text, shown?.outputFile));
    this.#onStart = (): void => {
      // The echo of the trigger gives way to the command that it stands for.
      this.screen.write(this.#prompt.erase());
      if (!shown) return;
      this.screen.bookmark(shown.bookmark);
      this.screen.write(
        `\x1b[0;34m${visible(withTilde(this.cwd, homedir()))} ❯\x1b[0m ${visible(text).replaceAll('\n', '\r\n')}\r\n`,
      );
    };
    // The file may hold variables with secrets.
    if (!shown) void command.ended.then(() => this.process.removeFiles());
    this.snapshotIsCurrent = false;
    this.#enter('dispatched');
    return command;
  }

  interrupt(): void {
    if (this.state !== 'running') return;
    this.dirty = true;
    this.process.interrupt();
  }

  /** A trigger may be lost or still unread. Unless it starts soon, only this shell's end makes sure that it never does. */
  giveUpOn(command: Command | undefined): void {
    setTimeout(
      () => this.phase === 'dispatched' && this.command === command && void this.kill(),
      LOST_TRIGGER_MS,
    ).unref();
  }

  kill(): Promise<void> {
    const killed = this.process.kill();
    this.#onExit(undefined);
    return killed;
  }

  #enter(phase: Phase): void {
    if (this.phase === 'exited' || this.phase === phase) return;
    this.phase = phase;
    this.#announce();
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }

  async #onQuiet(): Promise<void> {
    // What the agent starts with `exec` is followed to its end like any other program.
    const mayBeReplaced =
      this.phase === 'starting' || (this.phase === 'running' && this.command !== this.#agentCommand);
    const mayHost = this.#forAgent && this.phase === 'starting';
    if (
      this.integrated &&
      ((mayBeReplaced && (await this.process.isReplaced())) || (mayHost && (await this.process.hostsAnotherShell())))
    ) {
      this.replaced = true;
      this.#announce();
    }
    if (!this.integrated) await this.#lookForPrompt();
  }

  /** Without marks, a shell counts as idle when it is quiet, runs no program and shows what looks like a prompt. */
  async #lookForPrompt(): Promise<void> {
    const { lastOutput } = this;
    await this.screen.settled();
    const atPrompt = this.showsPrompt && (await this.process.isInForeground());
    if (this.lastOutput !== lastOutput || this.phase === 'dispatched' || this.phase === 'exited') return;
    if (!atPrompt) return this.#enter(this.phase === 'idle' ? 'running' : this.phase);
    this.cwd = this.process.folder() ?? this.cwd;
    this.command?.finish({}, true);
    this.#enter('idle');
  }

  #onExit(exitCode: number | undefined): void {
    clearTimeout(this.#quiet);
    this.#finish({ exitCode, shellEnded: true });
    this.#enter('exited');
  }

  #finish(end: CommandEnd): void {
    this.command?.finish(this.phase === 'dispatched' ? { neverStarted: true } : end);
  }

  #onText(text: string): void {
    if (this.phase === 'exited') return;
    this.lastOutput = performance.now();
    this.#quiet ??= setTimeout(() => void this.#onQuiet(), this.integrated ? REPLACED_CHECK_MS : this.#idleMs).unref();
    this.#quiet.refresh();
    if (!this.integrated && this.phase === 'dispatched' && text.includes('\n')) {
      const afterEcho = text.indexOf('\n') + 1;
      this.screen.write(text.slice(0, afterEcho));
      this.#onMark('C', 'agent');
      return this.#onText(text.slice(afterEcho));
    }
    this.screen.write(text);
    if (this.#forAgent && this.integrated) this.#prompt.write(text, this.phase !== 'running');
    if (this.phase !== 'running') return;
    if (!this.command?.end) this.command?.write(text);
    // If the program does not read the reply, the prompt will.
    this.dirty ||= QUERY.test(text);
  }

  #onMark(kind: MarkKind, payload: string): void {
    if (kind === 'V') {
      this.snapshot = new Snapshot(this.shell.dialect, payload, this.process.readState());
      this.snapshotIsCurrent = true;
    } else if (kind === 'X') {
      this.cwd = payload || this.cwd;
    } else if (kind === 'B') {
      if (this.phase === 'prompting') this.#enter('idle');
    } else if (kind === 'D' && this.phase === 'dispatched') {
      // A late Ctrl+C, or a stray key, has ended the line.
      this.giveUpOn(this.command);
    } else if (kind === 'D') {
      const separator = payload.indexOf(';');
      this.cwd = payload.slice(separator + 1) || this.cwd;
      this.#finish({ exitCode: Number(payload.slice(0, separator)) });
      this.snapshotIsCurrent = false;
      this.#prompt.next(this.phase === 'running' || this.phase === 'starting');
      this.#enter('prompting');
    } else if (this.phase === 'dispatched' && payload === 'agent') {
      this.#onStart?.();
      this.#enter('running');
    } else if (this.phase === 'idle' || this.phase === 'prompting') {
      const command = (this.command = new Command(''));
      this.screen.readLineAbove((line) => (command.text = line));
      this.snapshotIsCurrent = false;
      this.#enter('running');
    }
  }
}
