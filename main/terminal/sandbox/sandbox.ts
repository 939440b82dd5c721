import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex, Readable } from 'node:stream';
import type { Children } from '../../processes/children.ts';
import type { Variables } from '../../processes/environment.ts';
import type { ShellOptions, Wiring } from '../shell-process.ts';
import { ContainedProcess } from './contained-process.ts';
import { readMessages } from './lines.ts';
import { type HostRequest, type Order, type Plan, type Report, report, type ToKeeper } from './protocol.ts';
import { Relay } from './relay.ts';
import { cacheVariables, withoutSecrets } from './variables.ts';

export interface SandboxOptions {
  plan: Plan;
  script: string;
  children: Children;
  /** Its private folders. */
  temp: string;
  cache: string;
  /** The user's own proxy, through which allowed requests go on. */
  upstream: Variables;
  mayConnect: (host: string, port: number | undefined) => Promise<boolean>;
  onPorts: () => void;
  /** Connects to a port of another sandbox. */
  dial: (port: number) => Duplex | undefined;
}

const START_LIMIT_MS = 30_000;
const ANSWER_LIMIT_MS = 15_000;
/** What the shells that start the supervisor leave in its environment. */
const INCIDENTAL = /^(PWD|OLDPWD|SHLVL|_|CHROME_DESKTOP)$/;

/** One running sandbox, as Belay sees it. What it hides and protects is fixed when it starts. */
export class Sandbox {
  /** Rejects with the reason if it cannot start. */
  readonly ready: Promise<void>;
  readonly ended: Promise<void>;
  readonly relay: Relay;
  /** What its shells must have, whatever an rc file or an earlier shell has set. */
  variables: Record<string, string> = {};
  ports: number[] = [];
  readonly #options: SandboxOptions;
  readonly #keeper: ChildProcess;
  readonly #shells = new Map<string, ContainedProcess>();
  readonly #answers = new Map<number, (value: unknown) => void>();
  readonly #started = Promise.withResolvers<void>();
  #tickets = 0;
  #state: 'starting' | 'open' | 'retired' | 'closed' = 'starting';

  constructor(options: SandboxOptions) {
    const { plan, script, children, temp, upstream } = options;
    this.#options = options;
    this.ready = this.#started.promise;
    this.relay = new Relay('out', (message) => this.send(message), options.dial);
    // It holds a socket, whose path must be short.
    const folder = mkdtempSync(join(tmpdir(), 'belay-keeper-'));
    const family = children.family();
    const keeper = (this.#keeper = spawn(process.execPath, [script, 'keeper'], {
      cwd: folder,
      env: { ...upstream, ...plan.env, ...family.env, HOME: folder, TMPDIR: folder, CLAUDE_CODE_TMPDIR: temp },
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
      detached: true,
    }));
    if (keeper.pid) family.started(keeper.pid);

    let errors = '';
    const fail = ({ message }: Error): void => {
      errors ||= message;
      void this.close();
    };
    const limit = setTimeout(() => this.#state === 'starting' && fail(new Error('It took too long')), START_LIMIT_MS);
    keeper.stderr?.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(0, 500)));
    keeper.stdin?.on('error', () => void this.close());
    readMessages((keeper.stdout as Readable).on('error', fail), (message) => this.#receive(report.parse(message)));
    keeper.on('message', ({ ticket, host, port }: HostRequest) => {
      void options.mayConnect(host, port).then((allowed) => this.#instruct({ type: 'verdict', ticket, allowed }));
    });
    this.ended = new Promise<unknown>((resolve) => keeper.on('exit', resolve).on('error', resolve)).then(async () => {
      clearTimeout(limit);
      family.exited();
      this.#wrapUp();
      await family.end();
      rmSync(folder, { recursive: true, force: true });
      this.#started.reject(new Error(`The sandbox did not start: ${errors.trim() || 'it ended at once'}`));
    });
    this.#instruct({ type: 'start', plan });
  }

  /** Whether it takes new commands. */
  get usable(): boolean {
    return this.#state === 'starting' || this.#state === 'open';
  }

  openShell(options: ShellOptions, wiring: Omit<Wiring, 'spawn'>): ContainedProcess {
    if (this.#state === 'closed') throw new Error('The sandbox has ended, so the command did not run.');
    const env = { ...withoutSecrets(options.env), ...this.variables };
    const shell = new ContainedProcess({ ...options, env, scratch: join(this.#options.temp, '.shells') }, wiring, {
      send: (order) => this.send(order),
      request: (order) => this.request(order),
      forget: () => {
        this.#shells.delete(wiring.id);
        if (this.#state === 'retired') this.retire();
      },
    });
    this.#shells.set(wiring.id, shell);
    return shell;
  }

  send(order: Order): void {
    if (this.#state !== 'closed') this.#keeper.stdin?.write(`${JSON.stringify(order)}\n`);
  }

  /** A supervisor that does not answer could not end a command either, so that ends the sandbox. */
  async request(order: Order): Promise<unknown> {
    if (this.#state === 'closed') return undefined;
    const ticket = ++this.#tickets;
    const limit = setTimeout(() => void this.close(), ANSWER_LIMIT_MS);
    const value = await new Promise((resolve) => {
      this.#answers.set(ticket, resolve);
      this.send({ ...order, ticket });
    });
    clearTimeout(limit);
    this.#answers.delete(ticket);
    return value;
  }

  /** It takes no more commands, and ends with its last shell. */
  retire(): void {
    if (this.#shells.size === 0) void this.close();
    else if (this.usable) this.#state = 'retired';
  }

  close(): Promise<void> {
    this.#state = 'closed';
    this.#instruct({ type: 'end' });
    return this.ended;
  }

  #instruct(message: ToKeeper): void {
    // A keeper that is gone is dealt with by its exit.
    if (this.#keeper.connected) this.#keeper.send(message, () => undefined);
  }

  #receive(message: Report): void {
    if ('id' in message) return this.#shells.get(message.id)?.receive(message);
    if ('stream' in message) return this.relay.receive(message);
    if (message.type === 'answer') return this.#answers.get(message.ticket)?.(message.value);
    if (message.type === 'ports' && this.#state !== 'closed') {
      this.ports = message.ports;
      this.#options.onPorts();
    } else if (message.type === 'ready' && this.#state === 'starting') {
      const { plan, cache } = this.#options;
      const added = Object.entries(message.variables).filter(([name]) => !(name in plan.env) && !INCIDENTAL.test(name));
      this.variables = { ...Object.fromEntries(added), ...cacheVariables(cache) };
      this.#state = 'open';
      this.#started.resolve();
    }
  }

  #wrapUp(): void {
    this.#state = 'closed';
    this.ports = [];
    this.#options.onPorts();
    this.relay.close();
    for (const answer of this.#answers.values()) answer(undefined);
    for (const [id, shell] of this.#shells) shell.receive({ type: 'exit', id, exitCode: 137 });
  }
}
