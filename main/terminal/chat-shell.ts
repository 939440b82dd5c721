import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { unlessAborted } from '../processes/waiting.ts';
import type { Settings } from '../settings/resolve.ts';
import { type Job, Jobs } from './jobs.ts';
import { type LiveShell, quietScript, type Snapshot } from './shell-state.ts';
import { keyOf, type Shell } from './shells.ts';
import type { Terminal } from './terminal.ts';
import type { Terminals } from './terminals.ts';
import { settle, waitForPrompt, type Watcher } from './waiting.ts';

export interface ChatShellOptions {
  chatId: string;
  root: string | null;
  /** Where long output is kept. */
  outputs: string;
  terminals: Terminals;
  title: () => string;
  settings: () => Settings;
}

export interface Started {
  job: Job;
  /** What the model should know of a shell that was started for this command. */
  notes: string[];
}

const INTERRUPT_GRACE_MS = 2000;
const STATE_LIMIT_MS = 5000;
const MAX_FINISHED_TERMINALS = 4;

/** Brings a new shell to a clean prompt in `cwd`, with the exported variables of the `last` one. */
async function prepare(terminal: Terminal, cwd: string, last: Snapshot | undefined, watcher: Watcher): Promise<void> {
  const { dialect, name } = terminal.shell;
  const script = (): string =>
    `${last?.handOver(terminal.snapshot) ?? quietScript(dialect)}\n${dialect.changeFolder(cwd)}`;
  const ready =
    (await waitForPrompt(terminal, watcher)) && (await waitForPrompt(terminal, watcher, terminal.run(script())));
  if (ready && !terminal.integrated) terminal.cwd = cwd;
  if (ready && terminal.cwd === cwd) return;

  await terminal.screen.settled();
  const problem = ready ? `could not enter ${cwd}` : 'did not get to its prompt';
  throw new Error(`The command did not run: ${name} ${problem}. Its terminal shows:\n${terminal.screen.visibleText()}`);
}

/** Tells the model exactly what a new shell has of the one before it. */
function describeHandOver(previous: Terminal, carried: boolean, cwd: string): string {
  const variables = previous.snapshotIsCurrent
    ? 'the exported variables of the last one, but not its other variables, functions or aliases'
    : 'the exported variables that the last one had before its last command. Repeat any export or source of that ' +
      'command that you need. Other variables, functions and aliases are gone';
  return `[This ran in a new shell, in ${cwd}. It has ${carried ? variables : 'no variables of the last one'}.]`;
}

/** A chat's shell. When it is busy or gone, another takes over its folder and exported variables. */
export class ChatShell {
  readonly jobs = new Jobs();
  readonly #options: ChatShellOptions;
  #current: Terminal | undefined;
  #stopping: Promise<void> | undefined;

  constructor(options: ChatShellOptions) {
    this.#options = options;
  }

  get shell(): Shell {
    return this.#options.terminals.agentShell(this.#options.settings());
  }

  /** Where the next command will run. */
  get cwd(): string {
    const cwd = this.#current?.folder;
    return cwd && existsSync(cwd) ? cwd : (this.#options.root ?? homedir());
  }

  /** What a new shell would take over. */
  get #inheritance(): Snapshot | undefined {
    return this.#sameShell?.snapshot;
  }

  /** The current terminal, unless the settings have since chosen another shell. */
  get #sameShell(): Terminal | undefined {
    return this.#current && keyOf(this.#current.shell) === keyOf(this.shell) ? this.#current : undefined;
  }

  /** What the shell that would run the next command holds, if that can be known soon. It types nothing. */
  async state(background: boolean, signal: AbortSignal): Promise<LiveShell | undefined> {
    await this.#stopping;
    const current = this.#sameShell;
    let limit: AbortSignal | undefined;
    const soon = (): AbortSignal => (limit ??= AbortSignal.any([signal, AbortSignal.timeout(STATE_LIMIT_MS)]));
    if (current?.phase === 'prompting') await settle(current, soon());
    if (current?.state === 'idle' && !current.replaced) {
      // Without a report it is open both what this shell holds and what a new one would get.
      if (!current.snapshotIsCurrent) return undefined;
      if (!background && current.cwd === this.cwd) return current.snapshot?.state;
    }
    const spare = await this.#spare(soon()).catch(() => undefined);
    return spare?.snapshotIsCurrent ? spare.snapshot?.stateAfter(this.#inheritance) : undefined;
  }

  warm(): void {
    if (!this.#current) void this.#options.terminals.warm(this.#options.settings());
  }

  /** Starts a command in `cwd`, the folder that the gate judged. A busy terminal is never used. */
  async start(
    text: string,
    call: { callId: string; cwd: string; background: boolean },
    watcher: Watcher,
  ): Promise<Started> {
    await this.#stopping;
    const previous = this.#current;
    const same = this.#sameShell;
    const reusable = same && !call.background && (await waitForPrompt(same, watcher)) && same.cwd === call.cwd;
    // The shell reports its variables just after a command's end.
    if (same && call.background)
      await settle(same, AbortSignal.any([watcher.signal, AbortSignal.timeout(STATE_LIMIT_MS)]));
    const last = this.#inheritance;
    const handOver =
      !reusable &&
      previous &&
      (!call.background || (last && !previous.snapshotIsCurrent)) &&
      describeHandOver(previous, Boolean(last), call.cwd);
    const terminal = reusable ? same : await this.#open(call.cwd, last, watcher);
    if (!call.background) this.#current = terminal;
    const outputFile = join(this.#options.outputs, `${call.callId}.log`);
    const command = terminal.run(text, { bookmark: call.callId, outputFile });
    const job = this.jobs.create(call.callId, terminal, command);
    if (reusable) return { job, notes: [] };

    this.#closeFinished();
    const { name, bare } = terminal.shell;
    const notes = [
      handOver,
      bare && `[${name} runs without the user's start-up files, since they start another program in its place.]`,
    ];
    return { job, notes: notes.filter((note) => typeof note === 'string') };
  }

  /** Ctrl+C, and the end of the whole terminal if that is ignored. The next command waits for the outcome. */
  stop({ terminal, command }: Job): void {
    // Keys that arrive before the command has started could leave half of the trigger on the line.
    if (terminal.phase !== 'running') return void terminal.kill();
    terminal.interrupt();
    this.#stopping = Promise.race([command.ended, delay(INTERRUPT_GRACE_MS, undefined, { ref: false })]).then(() => {
      if (!command.end) void terminal.kill();
    });
  }

  async close(): Promise<void> {
    const { terminals, chatId } = this.#options;
    await Promise.all(terminals.ofChat(chatId).map(({ id }) => terminals.close(id)));
  }

  async #spare(signal: AbortSignal): Promise<Terminal> {
    const { terminals, settings } = this.#options;
    const spare = await unlessAborted(terminals.warm(settings()), signal);
    await settle(spare, signal);
    if (!spare.replaced || spare.shell.bare) return spare;
    terminals.skipStartupFiles(spare.shell);
    return this.#spare(signal);
  }

  async #open(cwd: string, last: Snapshot | undefined, watcher: Watcher): Promise<Terminal> {
    const { terminals, chatId, title, settings } = this.#options;
    let prepared = false;
    const name = (terminal: Terminal): string =>
      (terminal === this.#current || !prepared ? '' : terminal.command?.text) || title();
    // A slow login shell must not hold up Stop. If it fails, opening it says why.
    await unlessAborted(Promise.allSettled([terminals.warm(settings())]), watcher.signal);
    const terminal = await terminals.openForChat(chatId, name, settings());
    try {
      await prepare(terminal, cwd, last, watcher);
      prepared = true;
      return terminal;
    } catch (error) {
      void terminals.close(terminal.id);
      if (!terminal.replaced || terminal.shell.bare) throw error;
      terminals.skipStartupFiles(terminal.shell);
      return this.#open(cwd, last, watcher);
    }
  }

  /** Keeps the list short. A terminal stays while anything that it started may still be running. */
  #closeFinished(): void {
    const { terminals, chatId } = this.#options;
    const finished = terminals
      .ofChat(chatId)
      .filter((terminal) => terminal !== this.#current && terminal.state !== 'running');
    for (const terminal of finished.slice(0, -MAX_FINISHED_TERMINALS))
      if (!terminal.process.hasChildren()) void terminals.close(terminal.id);
  }
}
