import { homedir } from 'node:os';
import type { TerminalInfo } from '../../preload/contract/terminal.ts';
import { type Environment, withoutVariables } from '../processes/environment.ts';
import type { Settings } from '../settings/resolve.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import { chooseShell, profileOf, keyOf, type Shell, withoutStartupFiles } from './shells.ts';
import { openTerminal, type Terminal, type TerminalOptions } from './terminal.ts';

export interface TerminalsOptions extends Pick<TerminalOptions, 'children' | 'scripts' | 'scratch'> {
  environment: Environment;
  /** The variables that hold the providers' keys, which the agent's commands do not get. */
  keyVariables: () => string[];
}

interface Entry {
  terminal: Terminal;
  title: () => string;
  chatId: string | null;
}

/** Every open terminal: the user's own and those of chats. */
export class Terminals {
  readonly #options: TerminalsOptions;
  readonly #entries = new Map<string, Entry>();
  readonly #listeners: (() => void)[] = [];
  readonly #selfReplacing = new Set<string>();
  readonly #spares = new Map<Sandbox | undefined, { key: string; terminal: Promise<Terminal> }>();
  /** The user's own terminal that they last typed or selected in. */
  lastUsed: Terminal | undefined;
  selection = '';

  constructor(options: TerminalsOptions) {
    this.#options = options;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  list(): TerminalInfo[] {
    return [...this.#entries.values()].map(({ terminal, title, chatId }) => {
      const { id, cwd: folder, state, integrated } = terminal;
      return { id, title: title(), chatId, folder, state, integrated, contained: terminal.sandbox !== undefined };
    });
  }

  get(id: string): Terminal | undefined {
    return this.#entries.get(id)?.terminal;
  }

  ofChat(chatId: string): Terminal[] {
    return [...this.#entries.values()].filter((entry) => entry.chatId === chatId).map(({ terminal }) => terminal);
  }

  select(id: string, text: string): void {
    const entry = this.#entries.get(id);
    this.selection = text;
    if (entry?.chatId === null) this.lastUsed = entry.terminal;
  }

  input(id: string, data: string): void {
    const entry = this.#entries.get(id);
    entry?.terminal.input(data);
    if (entry?.chatId === null) this.lastUsed = entry.terminal;
  }

  agentShell(settings: Settings): Shell {
    const profile = profileOf(settings);
    const shell = chooseShell(profile, this.#options.environment.own);
    return this.#selfReplacing.has(keyOf(shell)) ? withoutStartupFiles(shell) : shell;
  }

  /** Commands are judged by the grammar of this shell, so they must not reach the one that its rc file starts. */
  skipStartupFiles(shell: Shell): void {
    this.#selfReplacing.add(keyOf(shell));
  }

  async openForUser(cwd: string, settings: Settings): Promise<Terminal> {
    const shell = chooseShell(null, this.#options.environment.own);
    const env = await this.#options.environment.login();
    const terminal = await this.#open({ shell, cwd, env, forAgent: false }, settings);
    this.#add({ terminal, title: () => shell.name, chatId: null });
    // As in any terminal program, `exit` closes it. One that never got to a prompt keeps its last words on screen.
    let worked = false;
    terminal.onChange(() => {
      worked ||= terminal.state === 'idle' || terminal.replaced;
      if (worked && terminal.phase === 'exited') void this.close(terminal.id);
    });
    return terminal;
  }

  /**
   * Starts a shell for whichever chat needs one next. It waits in the home folder: a prompt that shows git's state
   * can run programs that a repository names, and nothing has been approved yet.
   */
  warm(settings: Settings, sandbox?: Sandbox): Promise<Terminal> {
    const shell = this.agentShell(settings);
    const withheld = this.#options.keyVariables();
    const key = JSON.stringify([keyOf(shell), withheld]);
    const spare = this.#spares.get(sandbox);
    if (spare?.key === key) return spare.terminal;
    void this.#dropSpare(sandbox);
    void sandbox?.ended.then(() => this.#spares.delete(sandbox));
    const terminal = this.#options.environment.login().then((login) => {
      const env = withoutVariables(login, withheld);
      return this.#open({ shell, cwd: env.HOME ?? homedir(), env, forAgent: true, sandbox }, settings);
    });
    // A failure is reported to the command that takes this shell.
    terminal.catch(() => undefined);
    this.#spares.set(sandbox, { key, terminal });
    return terminal;
  }

  async openForChat(
    chatId: string,
    title: (terminal: Terminal) => string,
    settings: Settings,
    sandbox?: Sandbox,
  ): Promise<Terminal> {
    const opening = this.warm(settings, sandbox);
    this.#spares.delete(sandbox);
    const terminal = await opening;
    this.#add({ terminal, title: () => title(terminal), chatId });
    return terminal;
  }

  async close(id: string): Promise<void> {
    const terminal = this.get(id);
    if (!terminal) return;
    this.#entries.delete(id);
    if (this.lastUsed === terminal) this.lastUsed = undefined;
    this.changed();
    await terminal.kill();
    terminal.screen.dispose();
  }

  /** Ends the shells of a sandbox in which nothing runs. It ends with the last of the others. Tells if there are any. */
  async retire(sandbox: Sandbox): Promise<boolean> {
    sandbox.retire();
    const endIfIdle = async ({ terminal }: Entry): Promise<void> => {
      const isIdle = (): boolean => terminal.sandbox === sandbox && terminal.state !== 'running';
      if (isIdle() && !(await terminal.process.hasChildren()) && isIdle()) await terminal.kill();
    };
    await Promise.all([this.#dropSpare(sandbox), ...[...this.#entries.values()].map(endIfIdle)]);
    return [...this.#entries.values()].some(
      ({ terminal }) => terminal.sandbox === sandbox && terminal.state !== 'exited',
    );
  }

  async closeAll(): Promise<void> {
    await Promise.all([
      ...[...this.#entries.keys()].map((id) => this.close(id)),
      ...[...this.#spares.keys()].map((sandbox) => this.#dropSpare(sandbox)),
    ]);
  }

  changed(): void {
    for (const listener of this.#listeners) listener();
  }

  #open(
    launch: Pick<TerminalOptions, 'shell' | 'cwd' | 'env' | 'forAgent' | 'sandbox'>,
    settings: Settings,
  ): Promise<Terminal> {
    return openTerminal({
      ...this.#options,
      ...launch,
      idleMs: settings['chat.tools.terminal.idlePollInterval'].value,
    });
  }

  #add(entry: Entry): void {
    this.#entries.set(entry.terminal.id, entry);
    entry.terminal.onChange(() => this.changed());
    this.changed();
  }

  async #dropSpare(sandbox: Sandbox | undefined): Promise<void> {
    const spare = this.#spares.get(sandbox)?.terminal.catch(() => undefined);
    this.#spares.delete(sandbox);
    await (await spare)?.kill();
  }
}
