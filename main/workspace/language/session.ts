import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import {
  type Diagnostic,
  type DocumentDiagnosticReport,
  FileChangeType,
  type FileEvent,
} from 'vscode-languageserver-protocol/node';
import type { Family } from '../../processes/children.ts';
import { unlessAborted, within } from '../../processes/waiting.ts';
import { realPath } from '../paths.ts';
import { Connection } from './connection.ts';
import { readSource, type Snapshot, takeSnapshot } from './disk.ts';
import { extensionOf } from './known-servers.ts';
import type { Launch } from './launch.ts';
import { uriOf } from './uris.ts';

export interface Job {
  signal: AbortSignal;
  onStatus: (status: { message: string; fraction?: number }) => void;
}

const IDLE_MS = 10 * 60_000;
const INDEXING_MS = 30_000;
/** A server that publishes has no way to say that it is done, so a pause stands for that. */
const QUIET_MS = 200;
const PULLS_AT_ONCE = 8;

/** A server that the user has let run in a workspace. It is told what changed on disk before each job. */
export class Session {
  readonly launch: Launch;
  readonly #family: () => Family;
  readonly #queue = pLimit(1);
  readonly #idle: NodeJS.Timeout;
  /** The version of each open file. */
  readonly #open = new Map<string, number>();
  #connection: Connection;
  #ready: Promise<void>;
  #snapshot: Snapshot | undefined;
  #version = 0;
  #saveIsDue = false;

  constructor(launch: Launch, family: () => Family) {
    [this.launch, this.#family] = [launch, family];
    [this.#connection, this.#ready] = this.#start();
    this.#idle = setTimeout(() => void this.stop('was idle, and was stopped'), IDLE_MS).unref();
  }

  get connection(): Connection {
    return this.#connection;
  }

  /** Why its answers may be incomplete now, if they may. */
  get doubt(): string | undefined {
    const { work, trouble } = this.#connection;
    const { name } = this.launch.spec;
    if (work.size > 0) return `${name} is still indexing (${[...work.values()].join(', ')}); ask again shortly.`;
    return trouble && `${name} says: ${trouble.trim()}`;
  }

  stop(why: string): Promise<void> {
    clearTimeout(this.#idle);
    return this.#connection.end(why);
  }

  /** Runs one job at a time, on a server that knows the disk as it is now. */
  use<Value>({ signal, onStatus }: Job, job: () => Promise<Value>): Promise<Value> {
    const { name } = this.launch.spec;
    const turn = this.#queue(async () => {
      signal.throwIfAborted();
      this.#idle.refresh();
      onStatus({ message: `${this.#snapshot ? 'Asking' : 'Starting'} ${name}` });
      await this.#sync(signal);
      const unsubscribe = this.#connection.onNews(() => {
        const [title] = this.#connection.work.values();
        if (title) onStatus({ message: `${name}: ${title}` });
      });
      return job().finally(unsubscribe);
    });
    return unlessAborted(turn, signal);
  }

  /** Opens files, waits until the server has taken them in, and returns those that could be read. */
  async load(paths: readonly string[], signal: AbortSignal): Promise<string[]> {
    const connection = this.#connection;
    const { languages, maxFiles } = this.launch.spec;
    const before = this.#version;
    const loaded = paths.filter((path) => {
      if (this.#open.has(path)) return true;
      const text = readSource(path);
      if (text === undefined) return false;
      const textDocument = { uri: uriOf(path), languageId: languages[extensionOf(path)], version: ++this.#version };
      this.#open.set(path, this.#version);
      if (!connection.pulls) connection.published.delete(path);
      connection.notify('textDocument/didOpen', { textDocument: { ...textDocument, text } });
      return true;
    });
    const wanted = new Set(loaded);
    const spare = [...this.#open.keys()].filter((path) => !wanted.has(path));
    for (const path of spare.slice(0, Math.max(0, this.#open.size - maxFiles))) this.#close(path);

    const saves = this.#saveIsDue && loaded[0];
    if (saves) connection.notify('textDocument/didSave', { textDocument: { uri: uriOf(saves) } });
    this.#saveIsDue &&= !saves;
    const settled = await within(INDEXING_MS, signal, async (over) => {
      await connection.until(() => connection.pulls || loaded.every((path) => this.#published(path)), over);
      const pauses = Boolean(saves) || (this.#version > before && !connection.pulls);
      if (pauses) await delay(QUIET_MS, undefined, { signal: over });
      while (connection.work.size > 0) {
        await connection.until(() => connection.work.size === 0, over);
        // One piece of work often leads to the next.
        await delay(QUIET_MS, undefined, { signal: over });
      }
    });
    // A server that is only slow still answers; one that hangs is ended by this.
    if (!settled) await connection.catchUp(signal);
    return loaded;
  }

  /** Hands over each loaded file's diagnostics. A file on which the server has said nothing is left out. */
  async diagnose(
    paths: readonly string[],
    signal: AbortSignal,
    onChecked: (path: string, diagnostics: Diagnostic[]) => void,
  ): Promise<void> {
    const connection = this.#connection;
    await pLimit(PULLS_AT_ONCE).map(paths, async (path) => {
      if (!connection.pulls) {
        const published = this.#published(path);
        if (published) onChecked(path, published);
        return;
      }
      const params = { textDocument: { uri: uriOf(path) } };
      const report = await connection.tryRequest<DocumentDiagnosticReport>('textDocument/diagnostic', params, signal);
      // A server may do both: rust-analyzer publishes what the compiler says.
      if (report?.kind === 'full')
        onChecked(path, [...report.items, ...(connection.published.get(path)?.diagnostics ?? [])]);
    });
    if (connection.pulls) await connection.hearOut(signal);
  }

  /** The configuration that includes a file, if the server can tell. Empty if none does, and default options apply. */
  async configOf(path: string, signal: AbortSignal): Promise<string | undefined> {
    const { projectRequest } = this.launch.spec;
    if (!projectRequest) return undefined;
    const params = { textDocument: { uri: uriOf(path) } };
    const project = await this.#connection.tryRequest<{ configFilePath?: string }>(projectRequest, params, signal);
    return project?.configFilePath && realPath(project.configFilePath);
  }

  #published(path: string): Diagnostic[] | undefined {
    const { published, versioned } = this.#connection;
    const last = published.get(path);
    return !versioned || last?.version === this.#open.get(path) ? last?.diagnostics : undefined;
  }

  #start(): [Connection, Promise<void>] {
    const connection = new Connection(this.launch, this.#family());
    const ready = connection.initialize();
    ready.catch(() => connection.end('could not be started'));
    this.#open.clear();
    this.#saveIsDue = this.launch.spec.checksOnSave ?? false;
    return [connection, ready];
  }

  #close(path: string): void {
    if (this.#open.delete(path))
      this.#connection.notify('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
  }

  async #sync(signal: AbortSignal): Promise<void> {
    const { spec } = this.launch;
    const now = await takeSnapshot(this.launch, [...this.#open.keys()], signal);
    const before = this.#snapshot ?? now;
    // Dependencies are too many to follow file by file.
    if (now.installs !== before.installs && !this.#connection.isLost) {
      void this.#connection.end('was started again');
      [this.#connection, this.#ready] = this.#start();
    }
    await unlessAborted(this.#ready, signal);
    this.#snapshot = now;

    const changes: FileEvent[] = [];
    for (const path of new Set([...before.files.keys(), ...now.files.keys()])) {
      const [old, current] = [before.files.get(path), now.files.get(path)];
      if (old === current) continue;
      const type = current ? (old ? FileChangeType.Changed : FileChangeType.Created) : FileChangeType.Deleted;
      changes.push({ uri: uriOf(path), type });
      this.#close(path);
      if (!current) this.#connection.published.delete(path);
    }
    if (changes.length === 0) return;
    this.#saveIsDue = spec.checksOnSave ?? false;
    // A change can break any other file, and only opening one is sure to make a server publish on it again.
    if (!this.#connection.pulls) for (const path of this.#open.keys()) this.#close(path);
    this.#connection.notify('workspace/didChangeWatchedFiles', { changes });
    // The empty list with which it answers a close must not pass for the next result.
    if (!this.#connection.pulls) await this.#connection.catchUp(signal);
  }
}
