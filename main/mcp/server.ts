import { isDeepStrictEqual } from 'node:util';
import type { Content } from '../../preload/contract/content.ts';
import type { Prompt, Resource } from '../../preload/contract/mcp.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';
import { unlessAborted } from '../processes/waiting.ts';
import type { ExternalResult, ExternalRun, ExternalTool } from '../tools/external.ts';
import type { Account } from './client/account.ts';
import type { Definition, Listing } from './client/cache.ts';
import type { Connection } from './client/connection.ts';
import { type Challenge, reason, SessionLost, SignInNeeded, Unreachable } from './client/failures.ts';
import { duration, LIMITS, type Limits } from './client/limits.ts';
import { Log } from './client/log.ts';
import { Memory } from './client/memory.ts';
import type { ServerOptions, ServerStatus, Target } from './server-types.ts';

/** One sign-in, and one more for a scope that the call turns out to need. */
const SIGN_INS_PER_CALL = 2;
const NOTICES_SHOWN = 5;

export function createServer(options: ServerOptions): McpServer {
  return new McpServer(options);
}

/** One configured server. It connects when something needs it, and never by itself, so one that crashes cannot loop. */
export class McpServer {
  readonly #options: ServerOptions;
  readonly #limits: Limits;
  readonly #log: Log;
  readonly #memory: Memory;
  /** With those that are still ending. */
  readonly #connections = new Set<Connection>();
  #status: Omit<ServerStatus, 'signedIn'> = { state: 'stopped' };
  #attempt: { opened: Promise<Connection>; controller: AbortController } | undefined;
  #account: Account | undefined;
  #challenge: Challenge = {};
  #failedStarts = { count: 0, at: 0 };

  constructor(options: ServerOptions) {
    this.#options = options;
    this.#limits = { ...LIMITS, ...options.limits };
    this.#log = new Log(options.onChange);
    const bind = (tool: Definition) => (input: ToolInput, run: ExternalRun) => this.#call(tool, input, run);
    this.#memory = new Memory({ ...options, log: this.#log, bind });
  }

  get status(): ServerStatus {
    return { ...this.#status, signedIn: this.#memory.known.signedIn };
  }

  /** From the server or its cache. Undefined if it has never been listed. */
  get tools(): readonly ExternalTool[] | undefined {
    return this.#memory.tools;
  }

  get prompts(): readonly Prompt[] {
    return this.#memory.known.listing?.prompts ?? [];
  }

  get hasResources(): boolean {
    return this.#memory.known.listing?.hasResources ?? false;
  }

  /** Tokens that it holds, to be masked. */
  get secrets(): string[] {
    return this.#account?.secrets ?? [];
  }

  readonly log = (): string => this.#log.text;

  /** Never rejects: the outcome is in `status`. It never opens the browser. */
  readonly start = async (): Promise<void> => {
    this.#failedStarts.count = 0;
    await this.#connect().catch(() => {});
  };

  readonly stop = async (): Promise<void> => {
    this.#attempt?.controller.abort(new Error('The server was stopped.'));
    this.#attempt = undefined;
    this.cancelSignIn();
    this.#failedStarts.count = 0;
    this.#show('stopped');
    await Promise.all([...this.#connections].map((connection) => this.#close(connection)));
    await this.#memory.saved;
  };

  readonly signIn = async (): Promise<void> => {
    // The server's refusal tells where to sign in, and for what.
    await this.start();
    if (!this.#account || this.#status.state === 'failed' || this.#status.state === 'stopped') return;
    try {
      await this.#signIn((url) => {
        this.#status = { ...this.#status, inBrowser: true };
        this.#options.onChange();
        return this.#options.openBrowser(url);
      });
      await this.start();
    } catch {
      // It is in the status.
    }
  };

  readonly cancelSignIn = (): void => this.#account?.cancelSignIn();

  readonly signOut = async (): Promise<void> => {
    await this.stop();
    await (this.#account ?? (await this.#accountFor(await this.#options.target())))?.signOut();
    await this.#memory.saved;
  };

  readonly getPrompt = (name: string, values: Record<string, string>): Promise<Content[]> =>
    this.#use((connection) => connection.getPrompt(name, values));

  readonly listResources = (): Promise<Resource[]> => this.#use((connection) => connection.listResources());

  readonly readResource = (uri: string, values?: Record<string, string>): Promise<Content[]> =>
    this.#use((connection) => connection.readResource(uri, values));

  #call(tool: Definition, input: ToolInput, run: ExternalRun): Promise<ExternalResult> {
    return this.#use(async (connection) => {
      const now = this.#memory.definitionOf(tool.name);
      if (!now) throw new Error(`The server no longer has the tool "${tool.name}".`);
      if (!isDeepStrictEqual(now, tool))
        throw new Error(`The server has changed "${tool.name}", so it was not called.`);
      const result = await connection.callTool(tool, input, run);
      // The model's next step should see the tools that this call has added. A failure must not repeat the call.
      await unlessAborted(connection.settle(), run.signal).catch(() => {});
      return result;
    }, run);
  }

  /** Repeats `work` only after a refusal that shows that the server has not run it. */
  async #use<T>(work: (connection: Connection) => Promise<T>, run?: ExternalRun): Promise<T> {
    for (let signIns = 0, isRenewed = false; ;) {
      run?.signal.throwIfAborted();
      const mustStart = this.#status.state === 'starting' || !this.#attempt;
      if (mustStart) run?.onStatus({ message: 'Starting the server' });
      const opened = this.#connect();
      try {
        const connection = await unlessAborted(opened, run?.signal);
        await unlessAborted(connection.settle(), run?.signal);
        if (!connection.isOpen && this.#status.state !== 'stopped' && !isRenewed)
          throw new SessionLost('The connection has ended.');
        if (mustStart || signIns > 0) run?.onStatus({ message: 'Running' });
        const result = await work(connection);
        if (this.#status.state === 'needs-sign-in' && this.#attempt?.opened === opened) this.#showRunning();
        return result;
      } catch (error) {
        if (error instanceof SessionLost || error instanceof Unreachable) this.#retire(opened, error);
        if (error instanceof SignInNeeded) this.#showFailure(error);
        if (error instanceof SessionLost && !isRenewed) isRenewed = true;
        else if (error instanceof SignInNeeded && run && signIns++ < SIGN_INS_PER_CALL) await this.#askToSignIn(run);
        else throw error;
      }
    }
  }

  #connect(): Promise<Connection> {
    if (this.#attempt) return this.#attempt.opened;
    const { count, at } = this.#failedStarts;
    if (count >= this.#limits.failedStarts && Date.now() < at + this.#limits.restMs) {
      const rest = `It failed to start ${count} times, and is left alone for ${duration(this.#limits.restMs)}.`;
      return Promise.reject(new Error(`${rest} ${this.#status.message ?? ''}`));
    }
    const controller = new AbortController();
    // A listener that asks for the server at once must find this attempt.
    const opened = Promise.resolve().then(() => this.#open(controller.signal));
    this.#attempt = { controller, opened };
    this.#show('starting');
    return opened;
  }

  async #open(signal: AbortSignal): Promise<Connection> {
    let connection: Connection | undefined;
    const isCurrent = (): boolean => this.#attempt?.controller.signal === signal;
    try {
      const loading = Promise.all([this.#options.target(), import('./client/connection.ts')]);
      const [target, { Connection }] = await unlessAborted(loading, signal);
      const account = await this.#accountFor(target);
      // An earlier process may still hold a port or a lock.
      if (!account) await Promise.all([...this.#connections].map((earlier) => this.#close(earlier)));
      signal.throwIfAborted();
      connection = new Connection({
        ...this.#options,
        limits: this.#limits,
        log: this.#log,
        account,
        onOutput: (line) => {
          // The log tells the listeners, at its own pace.
          if (isCurrent() && this.#status.state === 'starting') this.#status = { state: 'starting', message: line };
        },
        onListing: (listing) => isCurrent() && this.#remember(listing),
        onLost: (error) => {
          if (isCurrent() && this.#status.state !== 'starting') this.#retire(this.#attempt?.opened, error);
        },
      });
      this.#connections.add(connection);
      await connection.open(target);
      await this.#memory.saved;
      connection.throwIfEnded();
      this.#failedStarts.count = 0;
      this.#showRunning();
      return connection;
    } catch (error) {
      if (connection) void this.#close(connection);
      if (!isCurrent()) throw error;
      this.#attempt = undefined;
      if (!(error instanceof SignInNeeded))
        this.#failedStarts = { count: this.#failedStarts.count + 1, at: Date.now() };
      this.#showFailure(error);
      throw error;
    }
  }

  /** The next use gets a new connection. Calls in progress on this one run to their own end. */
  #retire(opened: Promise<Connection> | undefined, error: Error): void {
    if (!opened || this.#attempt?.opened !== opened) return;
    this.#attempt = undefined;
    this.#showFailure(error);
    void opened.then((connection) => connection.idle().then(() => this.#close(connection)));
  }

  async #close(connection: Connection): Promise<void> {
    await connection.close();
    this.#connections.delete(connection);
  }

  async #accountFor(target: Target): Promise<Account | undefined> {
    if (target.type === 'stdio') return undefined;
    if (this.#account && isDeepStrictEqual(this.#account.remote, target)) return this.#account;
    const { Account } = await import('./client/account.ts');
    const onChange = (): void => this.#memory.update({ signedIn: account.accessToken !== undefined });
    const account = new Account(target, { ...this.#options, limits: this.#limits, onChange });
    await account.load();
    return (this.#account = account);
  }

  #askToSignIn(run: ExternalRun): Promise<void> {
    const message = `${this.#options.origin.name}: ${this.#status.message}`;
    return this.#signIn(async (url) => {
      const { action } = await run.askToOpen(message, url);
      if (action !== 'accept') throw new Error('The server needs a sign-in, which the user declined.');
      run.onStatus({ message: 'Waiting for the sign-in in the browser' });
    }, run.signal);
  }

  async #signIn(open: (url: string) => Promise<void>, signal?: AbortSignal): Promise<void> {
    try {
      await this.#account?.signIn(this.#challenge, open, signal);
      if (this.#attempt && (this.#status.state === 'needs-sign-in' || this.#status.inBrowser)) this.#showRunning();
    } catch (error) {
      if (this.#status.state !== 'stopped' && !signal?.aborted) this.#show(this.#status.state, reason(error));
      throw error;
    }
  }

  #remember(given: Listing): void {
    // Descriptions go to the cache and to the model, and a server may quote its connection string in one.
    const listing = JSON.parse(JSON.stringify(given), (key, value: unknown) =>
      typeof value === 'string' && /^(description|title|default)$/.test(key)
        ? (this.#options.hide?.(value) ?? value)
        : value,
    ) as Listing;
    for (const notice of listing.notices) this.#log.line(notice);
    this.#memory.update({ listing });
    if (this.#status.state === 'running') this.#showRunning();
  }

  #showRunning(): void {
    const notices = this.#memory.known.listing?.notices ?? [];
    const more = notices.length > NOTICES_SHOWN ? ['The log has more.'] : [];
    this.#show('running', [...notices.slice(0, NOTICES_SHOWN), ...more].join(' '));
  }

  #showFailure(error: unknown): void {
    if (error instanceof SignInNeeded) this.#challenge = error.challenge;
    if (reason(error) === this.#status.message) return;
    // The output that follows the first line is in the log already.
    this.#log.line(reason(error).replace(/ Its last output:\n.*/s, ''));
    this.#show(error instanceof SignInNeeded ? 'needs-sign-in' : 'failed', reason(error));
  }

  #show(state: ServerStatus['state'], message?: string): void {
    this.#status = { state, ...(message && { message }) };
    this.#options.onChange();
  }
}
