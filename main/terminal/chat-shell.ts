import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { unlessAborted } from '../processes/waiting.ts';
import type { Settings } from '../settings/resolve.ts';
import { describeHandOver, moveTo, prepare } from './hand-over.ts';
import { type Job, Jobs } from './jobs.ts';
import type { ChatSandbox } from './sandbox/chat-sandbox.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import type { LiveShell, Snapshot } from './shell-state.ts';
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
  sandbox: ChatSandbox;
  /** Whether the level in force is Sandbox. */
  contains: () => boolean;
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

/**
 * A chat's shell. When it is busy or gone, another takes over its folder and exported variables. There is one in the
 * sandbox and one outside, and only the folder passes between those two.
 */
export class ChatShell {
  readonly jobs = new Jobs();
  readonly #options: ChatShellOptions;
  /** By whether it is contained. */
  readonly #shells = new Map<boolean, Terminal>();
  /** The one that ran the last command. */
  #current: Terminal | undefined;
  #stopping: Promise<void> | undefined;

  constructor(options: ChatShellOptions) {
    this.#options = options;
  }

  get shell(): Shell {
    return this.#options.terminals.agentShell(this.#options.settings());
  }

  get sandbox(): ChatSandbox {
    return this.#options.sandbox;
  }

  /** Where the next command will run. */
  get cwd(): string {
    const cwd = this.#current?.folder;
    return cwd && existsSync(cwd) ? cwd : (this.#options.root ?? homedir());
  }

  /** The last terminal on this side of the sandbox's wall, unless the settings have since chosen another shell. */
  #sameShell(contained: boolean): Terminal | undefined {
    const last = this.#shells.get(contained);
    return last && keyOf(last.shell) === keyOf(this.shell) ? last : undefined;
  }

  /** What the shell that would run the next command holds, if that can be known soon. It types nothing. */
  async state(background: boolean, signal: AbortSignal, contained = false): Promise<LiveShell | undefined> {
    await this.#stopping;
    const sandbox = contained ? await unlessAborted(this.sandbox.get(false), signal) : undefined;
    const current = this.#sameShell(contained);
    let limit: AbortSignal | undefined;
    const soon = (): AbortSignal => (limit ??= AbortSignal.any([signal, AbortSignal.timeout(STATE_LIMIT_MS)]));
    if (current?.phase === 'prompting') await settle(current, soon());
    if (current?.state === 'idle' && !current.replaced) {
      // Without a report it is open both what this shell holds and what a new one would get.
      if (!current.snapshotIsCurrent) return undefined;
      if (!background && (current.cwd === this.cwd || current !== this.#current)) return current.snapshot?.state;
    }
    const spare = await this.#spare(soon(), sandbox).catch(() => undefined);
    return spare?.snapshotIsCurrent ? spare.snapshot?.stateAfter(current?.snapshot) : undefined;
  }

  warm(): void {
    const { terminals, settings, sandbox, contains } = this.#options;
    if (this.#current) return;
    // A failure is reported to the first command.
    if (contains())
      void sandbox
        .get(false)
        .then((ready) => terminals.warm(settings(), ready))
        .catch(() => undefined);
    else void terminals.warm(settings());
  }

  /** Starts a command in `cwd`, the folder that the gate judged. A busy terminal is never used. */
  async start(
    text: string,
    call: { callId: string; cwd: string; background: boolean; contained: boolean },
    watcher: Watcher,
  ): Promise<Started> {
    await this.#stopping;
    const sandbox = call.contained ? await unlessAborted(this.sandbox.get(true), watcher.signal) : undefined;
    const previous = this.#shells.get(call.contained);
    const same = this.#sameShell(call.contained);
    const crosses = this.#current !== undefined && this.#current !== previous;
    const isFree = same && same.sandbox === sandbox && !call.background && (await waitForPrompt(same, watcher));
    if (isFree && crosses && same.cwd !== call.cwd) await moveTo(same, call.cwd, watcher);
    const reusable = isFree && same.cwd === call.cwd;
    // The shell reports its variables just after a command's end.
    if (same && call.background)
      await settle(same, AbortSignal.any([watcher.signal, AbortSignal.timeout(STATE_LIMIT_MS)]));
    const last = same?.snapshot;
    const handOver =
      !reusable &&
      previous &&
      (!call.background || (last && !previous.snapshotIsCurrent)) &&
      describeHandOver(previous, Boolean(last), call.cwd);
    const terminal = reusable ? same : await this.#open(call.cwd, last, watcher, sandbox);
    if (!call.background) this.#shells.set(call.contained, (this.#current = terminal));
    const outputFile = join(this.#options.outputs, `${call.callId}.log`);
    const command = terminal.run(text, { bookmark: call.callId, outputFile });
    const job = this.jobs.create(call.callId, terminal, command);
    if (reusable) return { job, notes: [] };

    void this.#closeFinished();
    const { name, bare } = terminal.shell;
    const notes = [
      handOver,
      crosses &&
        !previous &&
        `[This ran in a new shell ${sandbox ? 'in' : 'outside'} the sandbox, in ${call.cwd}. Only the folder passes between the two.]`,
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
    await this.sandbox.close();
  }

  async #spare(signal: AbortSignal, sandbox: Sandbox | undefined): Promise<Terminal> {
    const { terminals, settings } = this.#options;
    const spare = await unlessAborted(terminals.warm(settings(), sandbox), signal);
    await settle(spare, signal);
    if (!spare.replaced || spare.shell.bare) return spare;
    terminals.skipStartupFiles(spare.shell);
    return this.#spare(signal, sandbox);
  }

  async #open(
    cwd: string,
    last: Snapshot | undefined,
    watcher: Watcher,
    sandbox: Sandbox | undefined,
  ): Promise<Terminal> {
    const { terminals, chatId, title, settings } = this.#options;
    let prepared = false;
    const name = (terminal: Terminal): string =>
      (this.#isOwn(terminal) || !prepared ? '' : terminal.command?.text) || title();
    // A slow login shell must not hold up Stop. If it fails, opening it says why.
    await unlessAborted(Promise.allSettled([terminals.warm(settings(), sandbox)]), watcher.signal);
    const terminal = await terminals.openForChat(chatId, name, settings(), sandbox);
    try {
      await prepare(terminal, cwd, last, watcher);
      prepared = true;
      return terminal;
    } catch (error) {
      void terminals.close(terminal.id);
      if (!terminal.replaced || terminal.shell.bare) throw error;
      terminals.skipStartupFiles(terminal.shell);
      return this.#open(cwd, last, watcher, sandbox);
    }
  }

  #isOwn(terminal: Terminal): boolean {
    return this.#shells.get(terminal.sandbox !== undefined) === terminal;
  }

  /** Keeps the list short. A terminal stays while anything that it started may still be running. */
  async #closeFinished(): Promise<void> {
    const { terminals, chatId } = this.#options;
    const finished = terminals
      .ofChat(chatId)
      .filter((terminal) => !this.#isOwn(terminal) && terminal.state !== 'running');
    for (const terminal of finished.slice(0, -MAX_FINISHED_TERMINALS))
      if (!(await terminal.process.hasChildren())) void terminals.close(terminal.id);
  }
}
