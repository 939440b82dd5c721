import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { LATEST_PROTOCOL_VERSION, McpError, type Progress } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Content } from '../../../preload/contract/content.ts';
import type { Resource } from '../../../preload/contract/mcp.ts';
import type { ToolInput } from '../../../preload/contract/permissions.ts';
import { unlessAborted } from '../../processes/waiting.ts';
import type { ExternalResult, ExternalRun } from '../../tools/external.ts';
import { rootsOf } from '../roots.ts';
import type { ServerOptions, Target } from '../server-types.ts';
import type { Account } from './account.ts';
import type { Definition, Listing } from './cache.ts';
import { fromPrompt, fromResources } from './content.ts';
import { Exchange } from './exchange.ts';
import { excerpt, HttpFailure, needsNewerRevision, reason, SignInNeeded } from './failures.ts';
import { createHttpTransport } from './http.ts';
import { duration, type Limits } from './limits.ts';
import { expand, listAll, listResources } from './lists.ts';
import type { Log } from './log.ts';
import { createClient } from './questions.ts';
import { StdioTransport } from './stdio.ts';
import { callTool } from './tool-call.ts';

interface ConnectionOptions extends Pick<ServerOptions, 'root' | 'children' | 'fetch'> {
  limits: Limits;
  log: Log;
  account: Account | undefined;
  onOutput: (lastLine: string) => void;
  onListing: (listing: Listing) => void;
  /** It has ended by itself. */
  onLost: (error: Error) => void;
}

/** The longest that a timer can wait. `Exchange` keeps the time, since the SDK's clock cannot be held. */
const NEVER_MS = 2 ** 31 - 1;
const RELIST_MS = 250;
const GOODBYE_MS = 500;
const LIST_CHANGES = new Set(['notifications/tools/list_changed', 'notifications/prompts/list_changed']);
/** What the SDK reports when a server goes on with a call that has ended. */
const LATE_MESSAGE = /^Received a (progress notification|response) for an unknown/;

/** One process or one session, from its handshake to its end. It is never opened again. */
export class Connection {
  readonly #options: ConnectionOptions;
  readonly #exchanges = new Set<Exchange>();
  #client: Client | undefined;
  #transport: Transport | undefined;
  #ended: Error | undefined;
  #closed: Promise<void> | undefined;
  #onIdle: (() => void) | undefined;
  #isStale = true;
  #listing: Promise<void> | undefined;
  #relisting: NodeJS.Timeout | undefined;
  #probe: Promise<void> | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  async open(target: Target): Promise<void> {
    try {
      await this.#shakeHands(target).catch(async (error: unknown) => {
        const mayBeLegacy = error instanceof HttpFailure && error.status < 500 && !needsNewerRevision(error);
        if (target.type !== 'http' || !mayBeLegacy) throw error;
        this.#options.log.line(`${error.message} Trying SSE.`);
        await this.#shakeHands({ ...target, type: 'sse' }).catch((second: unknown) => {
          throw second instanceof SignInNeeded ? second : error;
        });
      });
    } catch (error) {
      if (!needsNewerRevision(error)) throw error;
      const versions = `only MCP revision 2026-07-28, and Belay speaks those up to ${LATEST_PROTOCOL_VERSION}`;
      throw new Error(`This server accepts ${versions}. Use a version of it that accepts one of those.`, {
        cause: error,
      });
    }
    await this.#relist();
  }

  get isOpen(): boolean {
    return !this.#ended;
  }

  throwIfEnded(): void {
    if (this.#ended) throw this.#ended;
  }

  /** Waits until it is known that the server is alive and what its tools are. */
  async settle(): Promise<void> {
    await this.#probe;
    await this.#listing;
    if (this.#isStale && this.isOpen) await this.#relist();
  }

  callTool(tool: Definition, input: ToolInput, run: ExternalRun): Promise<ExternalResult> {
    return callTool(this.#request, tool, input, run);
  }

  async getPrompt(name: string, values: Record<string, string>): Promise<Content[]> {
    return fromPrompt(await this.#request('prompts/get', { name, arguments: values }));
  }

  async listResources(): Promise<Resource[]> {
    if (!this.#client?.getServerCapabilities()?.resources) return [];
    const notices: string[] = [];
    const resources = await listResources({ request: this.#request, limits: this.#options.limits }, notices);
    for (const notice of notices) this.#options.log.line(notice);
    return resources;
  }

  async readResource(uri: string, values?: Record<string, string>): Promise<Content[]> {
    return fromResources(await this.#request('resources/read', { uri: expand(uri, values) }));
  }

  /** Resolves when no request is in progress. */
  async idle(): Promise<void> {
    if (this.#exchanges.size > 0) await new Promise<void>((resolve) => (this.#onIdle = resolve));
  }

  close(why = new Error('The server was stopped.')): Promise<void> {
    this.#ended ??= why;
    clearTimeout(this.#relisting);
    for (const exchange of this.#exchanges) exchange.fail(why);
    return (this.#closed ??= this.#hangUp());
  }

  async #hangUp(): Promise<void> {
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([transport.terminateSession().catch(() => {}), delay(GOODBYE_MS)]);
    }
    await transport?.close();
  }

  #lose(error: Error): void {
    if (this.#ended) return;
    void this.close(error);
    this.#options.onLost(error);
  }

  get #lastOutput(): string {
    return this.#transport instanceof StdioTransport ? this.#transport.lastOutput : '';
  }

  async #shakeHands(target: Target): Promise<void> {
    this.throwIfEnded();
    const { root, limits, log } = this.#options;
    const late = (): string => `The server did not connect within ${duration(limits.connectMs)}.${this.#lastOutput}`;
    const handshake = new Exchange(limits.connectMs, late);
    await this.#during(handshake, async () => {
      const client = (this.#client = createClient(rootsOf(target, root), this.#exchanges));
      // oxlint-disable-next-line unicorn/prefer-add-event-listener -- The SDK has no other way.
      client.onerror = (error) => {
        if (this.isOpen && handshake.isOver && !LATE_MESSAGE.test(error.message)) log.line(excerpt(error.message));
      };
      client.fallbackNotificationHandler = async ({ method, params }) => this.#notice(method, params);
      const transport = (this.#transport = this.#createTransport(target, handshake));
      // Not given the signal, since a handshake must not be cancelled by a message.
      const connected = Exchange.outside(() => client.connect(transport, { timeout: NEVER_MS }));
      await unlessAborted(connected, handshake.signal);
    });
  }

  #createTransport(target: Target, handshake: Exchange): Transport {
    const { children, fetch, account, limits, log, onOutput } = this.#options;
    const shared = { messageBytes: limits.messageBytes, onLost: (error: Error) => this.#lose(error) };
    if (target.type === 'stdio')
      return new StdioTransport(target, { ...shared, family: children.family(), log, onOutput });
    return createHttpTransport(target, { ...shared, fetch, account, handshake });
  }

  #notice(method: string, params: Record<string, unknown> = {}): void {
    if (method === 'notifications/message') {
      const { level, data } = params;
      this.#options.log.line(`[${String(level)}] ${typeof data === 'string' ? data : JSON.stringify(data)}`);
    }
    if (!LIST_CHANGES.has(method) || this.#ended) return;
    this.#isStale = true;
    // Changes come in bursts, and some servers announce one whenever they are listed.
    this.#relisting ??= setTimeout(() => {
      this.#relisting = undefined;
      this.settle().catch((error: unknown) => this.#options.log.line(`Listing failed: ${reason(error)}`));
    }, RELIST_MS);
  }

  #relist(): Promise<void> {
    const list = async (): Promise<void> => {
      const { limits, onListing } = this.#options;
      const offers = this.#client?.getServerCapabilities() ?? {};
      this.#isStale = false;
      try {
        const isRemote = !(this.#transport instanceof StdioTransport);
        onListing(await listAll({ request: this.#request, limits }, offers, isRemote));
      } catch (error) {
        this.#isStale = true;
        throw error;
      }
    };
    return (this.#listing ??= list().finally(() => (this.#listing = undefined)));
  }

  readonly #request = async (method: string, params?: Record<string, unknown>, run?: ExternalRun): Promise<unknown> => {
    const client = this.#client;
    if (this.#ended || !client) throw this.#ended ?? new Error('The server is not connected.');
    const { silenceMs, requestMs, quietMs } = this.#options.limits;
    const ms = run ? silenceMs : requestMs;
    const late = (): string => `The server gave no answer and no progress for ${duration(ms)}.${this.#lastOutput}`;
    const exchange = new Exchange(ms, late, run && { run, quietMs });
    const onprogress = ({ progress, total, message }: Progress): void => {
      exchange.heard();
      run?.onStatus({
        message: excerpt(message ?? (total ? `${progress} of ${total}` : String(progress)), 200),
        ...(total && { fraction: Math.min(1, Math.max(0, progress / total)) }),
      });
    };
    const options = { signal: exchange.signal, timeout: NEVER_MS, ...(run && { onprogress }) };
    try {
      const send = (): Promise<unknown> => client.request({ method, params }, z.unknown(), options);
      return await this.#during(exchange, () => exchange.within(send));
    } finally {
      if (exchange.signal.aborted && this.isOpen) this.#probe ??= this.#checkAlive(client);
    }
  };

  async #during<T>(exchange: Exchange, work: () => Promise<T>): Promise<T> {
    this.#exchanges.add(exchange);
    try {
      return await work();
    } catch (error) {
      exchange.signal.throwIfAborted();
      throw error;
    } finally {
      exchange.end();
      this.#exchanges.delete(exchange);
      if (this.#exchanges.size === 0) this.#onIdle?.();
    }
  }

  /** A server that is stuck in an abandoned call would hang the next one too. */
  async #checkAlive(client: Client): Promise<void> {
    const { pingMs } = this.#options.limits;
    // Even an error is a sign of life.
    const answered = client.ping({ timeout: NEVER_MS }).then(
      () => true,
      (error: unknown) => error instanceof McpError || error instanceof HttpFailure || error instanceof SignInNeeded,
    );
    const isAlive = await Promise.race([answered, delay(pingMs, false, { ref: false })]);
    this.#probe = undefined;
    // A server that does one thing at a time may be busy with another chat's call.
    if (!isAlive && this.#exchanges.size === 0) this.#lose(new Error('The server stopped answering.'));
  }
}
