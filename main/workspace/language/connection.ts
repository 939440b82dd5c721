import { EventEmitter, once } from 'node:events';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import {
  CancellationTokenSource,
  type ClientCapabilities,
  type ConfigurationParams,
  createMessageConnection,
  type GenericNotificationHandler,
  type InitializeResult,
  LSPErrorCodes,
  type MessageConnection,
  type PublishDiagnosticsParams,
  type RegistrationParams,
  ResponseError,
  type ServerCapabilities,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver-protocol/node';
import type { Family } from '../../processes/children.ts';
import { startChild } from '../../processes/start-child.ts';
import { unlessAborted } from '../../processes/waiting.ts';
import type { Launch } from './launch.ts';
import { pathOf, uriOf } from './uris.ts';

const TIMEOUT_MS = 60_000;
const RETRY_MS = 100;
const QUIET_ROUNDS = 4;
const MAX_ROUNDS = 100;
const TAIL_CHARACTERS = 1000;
const ASK_AGAIN: number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.ServerCancelled];

/** Positions are left at the protocol's default, UTF-16, which is how strings are indexed here. */
const capabilities: ClientCapabilities = {
  window: { workDoneProgress: true },
  workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: {
    synchronization: { didSave: true },
    // Otherwise clangd folds notes on other files, which may be outside the workspace, into the message.
    publishDiagnostics: { versionSupport: true, relatedInformation: true },
    diagnostic: { dynamicRegistration: true },
  },
  experimental: { serverStatusNotification: true },
};

interface Progress {
  token: string | number;
  value: { kind?: string; title?: string };
}

/** One server process, and what it has said unasked. */
export class Connection {
  offers: ServerCapabilities = {};
  /** It answers requests for a file's diagnostics. */
  pulls = false;
  /** It says which version of a file its diagnostics are for. */
  versioned = false;
  /** What it says is wrong with the project as a whole. */
  trouble: string | undefined;
  readonly published = new Map<string, PublishDiagnosticsParams>();
  /** The titles of what it is busy with. */
  readonly work = new Map<string | number, string>();
  readonly #launch: Launch;
  readonly #family: Family;
  readonly #rpc: MessageConnection;
  readonly #news = new EventEmitter();
  readonly #lost = new AbortController();
  #ended: Promise<void> | undefined;

  constructor(launch: Launch, family: Family) {
    const { spec, root, program, args, env } = launch;
    [this.#launch, this.#family] = [launch, family];
    let tail = '';
    const ended = (how: string): void => void this.end(tail.trim() ? `${how}. Its last output:\n${tail.trim()}` : how);
    const child = startChild(program, args, { cwd: root, env, family, onExit: (how) => void how.then(ended) });
    if (!child.stdin || !child.stdout) throw new Error(`${spec.name} could not be started`);
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (tail = (tail + text).slice(-TAIL_CHARACTERS)));
    child.on('error', (error) => void this.end(`could not be started: ${error.message}`));
    const writer = new StreamMessageWriter(child.stdin);
    const write = writer.write.bind(writer);
    // A broken pipe means an exit, which says more.
    writer.write = (message) => write(message).catch(() => undefined);
    this.#rpc = createMessageConnection(new StreamMessageReader(child.stdout), writer);
    this.#listen();
  }

  get isLost(): boolean {
    return this.#lost.signal.aborted;
  }

  async initialize(): Promise<void> {
    const { root } = this.#launch;
    const workspaceFolders = [{ uri: uriOf(root), name: basename(root) }];
    const params = { processId: process.pid, rootUri: uriOf(root), workspaceFolders, capabilities };
    this.offers = (await this.request<InitializeResult>('initialize', params, this.#lost.signal)).capabilities;
    this.pulls ||= Boolean(this.offers.diagnosticProvider);
    this.notify('initialized', {});
  }

  notify(method: string, params: object): void {
    try {
      void this.#rpc.sendNotification(method, params);
    } catch {
      // It is gone, and the next request says why.
    }
  }

  request<Result>(method: string, params: object, signal: AbortSignal): Promise<Result> {
    return this.#patiently(signal, async (over) => {
      for (;;) {
        const cancellation = new CancellationTokenSource();
        try {
          return await unlessAborted(this.#rpc.sendRequest<Result>(method, params, cancellation.token), over);
        } catch (error) {
          if (over.aborted && !this.isLost) cancellation.cancel();
          // Anything but an answer is a closed pipe, and the exit that follows says more.
          if (!(error instanceof ResponseError)) await this.#until(() => false, over);
          else if (!ASK_AGAIN.includes(error.code)) throw error;
          await delay(RETRY_MS, undefined, { signal: over });
        }
      }
    });
  }

  /** Undefined if it refuses. Stop, a crash and a hang still throw. */
  tryRequest<Result>(method: string, params: object, signal: AbortSignal): Promise<Result | undefined> {
    return this.request<Result>(method, params, signal).catch((error: unknown) => {
      if (error instanceof ResponseError) return undefined;
      throw error;
    });
  }

  /** Resolves when it has read all that was sent. The protocol has it refuse an unknown `$/` request. */
  async catchUp(signal: AbortSignal): Promise<void> {
    await this.tryRequest('$/belay/ping', {}, signal);
  }

  /** Lets it finish an exchange of its own, such as the one after which TypeScript publishes on a tsconfig.json. */
  async hearOut(signal: AbortSignal): Promise<void> {
    let quiet = 0;
    const unsubscribe = this.onNews(() => (quiet = 0));
    try {
      for (let round = 0; quiet++ < QUIET_ROUNDS && round < MAX_ROUNDS; round++) await this.catchUp(signal);
    } finally {
      unsubscribe();
    }
  }

  /** Waits, for as long as `signal` lets it, until something that it says makes `holds` true. */
  async until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    const over = AbortSignal.any([signal, this.#lost.signal]);
    await unlessAborted(this.#until(holds, over), over);
  }

  onNews(listener: () => void): () => void {
    this.#news.on('news', listener);
    return () => void this.#news.off('news', listener);
  }

  end(why: string): Promise<void> {
    this.#lost.abort(new Error(`${this.#launch.spec.name} ${why}`));
    this.#rpc.dispose();
    return (this.#ended ??= this.#family.end());
  }

  async #until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    while (!holds()) await once(this.#news, 'news', { signal });
  }

  /** A server that keeps a job waiting too long is ended, so that the next call gets a new one. */
  async #patiently<Value>(signal: AbortSignal, job: (over: AbortSignal) => Promise<Value>): Promise<Value> {
    const { timeoutMs = TIMEOUT_MS } = this.#launch.spec;
    const over = AbortSignal.any([signal, this.#lost.signal]);
    over.throwIfAborted();
    const timer = setTimeout(
      () => void this.end(`gave no answer in ${timeoutMs / 1000} s, and was stopped`),
      timeoutMs,
    );
    try {
      return await unlessAborted(job(over), over);
    } finally {
      clearTimeout(timer);
    }
  }

  #listen(): void {
    const { spec, root } = this.#launch;
    const settings = { ...spec.settingsIn?.(root), ...spec.settings };
    const on = (method: string, handle: GenericNotificationHandler): void => {
      this.#rpc.onNotification(method, (params: unknown) => {
        void handle(params);
        this.#news.emit('news');
      });
    };
    this.#news.setMaxListeners(0);
    this.#rpc.onRequest(() => null);
    this.#rpc.onRequest('workspace/applyEdit', () => ({ applied: false }));
    this.#rpc.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
      items.map(({ section = '' }) => settings[section] ?? {}),
    );
    this.#rpc.onRequest('client/registerCapability', ({ registrations }: RegistrationParams) => {
      this.pulls ||= registrations.some(({ method }) => method === 'textDocument/diagnostic');
      this.#news.emit('news');
      return null;
    });
    on('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      this.versioned ||= typeof params.version === 'number';
      this.published.set(pathOf(params.uri), params);
    });
    on('$/progress', ({ token, value }: Progress) => {
      if (value.kind === 'begin') this.work.set(token, value.title || 'working');
      if (value.kind === 'end') this.work.delete(token);
    });
    on('experimental/serverStatus', (status: { quiescent: boolean; health: string; message?: string }) => {
      this.trouble = status.health === 'ok' ? undefined : status.message;
      if (status.quiescent) this.work.delete('status');
      else this.work.set('status', 'loading the project');
    });
    this.#rpc.listen();
  }
}
