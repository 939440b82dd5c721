import type { Evidence, Wanted } from '../input-probe.ts';
import type { Size } from '../screen.ts';
import { commandFileOf, type ShellOptions, type TerminalProcess, tidyOutput, type Wiring } from '../shell-process.ts';
import type { Shell } from '../shells.ts';
import type { Method, Order, Report } from './protocol.ts';

export interface Line {
  send: (order: Order) => void;
  /** Resolves to nothing if the sandbox ends first. */
  request: (order: Order) => Promise<unknown>;
  /** The shell, and all that it started, has ended. */
  forget: () => void;
}

/** A shell in a sandbox. The supervisor holds the real thing, and this passes each call on. */
export class ContainedProcess implements TerminalProcess {
  /** As the sandbox counts. */
  pid = 0;
  readonly #line: Line;
  readonly #wiring: Omit<Wiring, 'spawn'>;
  readonly #shell: Shell;
  readonly #commandFile: string;
  #state: Buffer | undefined;
  #folder: string | undefined;
  #killed: Promise<void> | undefined;

  constructor(
    { shell, cwd, env, scripts, scratch, forAgent }: ShellOptions,
    wiring: Omit<Wiring, 'spawn'>,
    line: Line,
  ) {
    const { id, nonce, size } = wiring;
    this.#line = line;
    this.#wiring = wiring;
    this.#shell = shell;
    this.#commandFile = commandFileOf(scratch, id, shell);
    void line
      .request({ type: 'open', shell, cwd, env, scripts, scratch, forAgent, id, nonce, size })
      .then((pid) => (this.pid = Number(pid)));
  }

  receive(report: Extract<Report, { id: string }>): void {
    if (report.type === 'exit') this.#wiring.onExit(report.exitCode);
    else if (report.type === 'data') this.#wiring.onData(report.text);
    else if (report.type === 'folder') this.#folder = report.text;
    else this.#state = Buffer.from(report.text, 'base64');
  }

  write(data: string): void {
    this.#tell('write', data);
  }

  resize(size: Size): void {
    this.#tell('resize', size);
  }

  dispatch(command: string): void {
    this.#tell('dispatch', command);
  }

  discardUnreadInput(): void {
    this.#tell('discardUnreadInput');
  }

  removeFiles(): void {
    this.#tell('removeFiles');
  }

  interrupt(): void {
    this.#tell('interrupt');
  }

  readState(): Buffer | undefined {
    return this.#state;
  }

  folder(): string | undefined {
    return this.#folder;
  }

  tidy(output: string): string {
    return tidyOutput(output, this.#commandFile, this.#shell);
  }

  async probe(text: Pick<Evidence, 'line' | 'recent'>): Promise<Wanted | undefined> {
    const wanted = await this.#ask('probe', text);
    return wanted === 'input' || wanted === 'secret' ? wanted : undefined;
  }

  isReplaced(): Promise<boolean> {
    return this.#ask('isReplaced').then(Boolean);
  }

  isRaw(): Promise<boolean> {
    return this.#ask('isRaw').then(Boolean);
  }

  hostsAnotherShell(): Promise<boolean> {
    return this.#ask('hostsAnotherShell').then(Boolean);
  }

  isInForeground(): Promise<boolean> {
    return this.#ask('isInForeground').then(Boolean);
  }

  hasChildren(): Promise<boolean> {
    return this.#ask('hasChildren').then(Boolean);
  }

  kill(): Promise<void> {
    return (this.#killed ??= this.#ask('kill').then(this.#line.forget));
  }

  #tell(method: Method, ...args: unknown[]): void {
    this.#line.send({ type: 'call', id: this.#wiring.id, method, args });
  }

  #ask(method: Method, ...args: unknown[]): Promise<unknown> {
    return this.#line.request({ type: 'call', id: this.#wiring.id, method, args });
  }
}
