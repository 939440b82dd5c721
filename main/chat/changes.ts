import { randomUUID } from 'node:crypto';
import type { Changes, FileDiff, UndoAnswer, UndoOutcome, UndoTarget } from '../../preload/contract/changes.ts';
import type { ChatSummary } from '../../preload/contract/chat.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { Fact } from '../approvals/facts.ts';
import { unlessAborted } from '../processes/waiting.ts';
import type { Run } from '../tools/tool.ts';
import type { UndoClient } from '../workspace/undo/client.ts';
import { reachOf } from './call-reach.ts';
import type { Scene } from './scene.ts';

const SHOW_WAIT_AFTER_MS = 300;
const REFRESH_MS = 150;
/** A model that has not made its next changing call by then is thinking, and leaves time for a whole scan. */
const AUDIT_AFTER_MS = 100;
const MAX_TOLD_PATHS = 50;

/** One chat's side of undo: it tells the engine of turns and calls, and the window and the model of the outcome. */
export class ChatChanges {
  readonly #scene: Scene;
  readonly #client: UndoClient;
  readonly #chat: string;
  readonly #root: string | null;
  readonly #background = new Set<object>();
  #inTurn = false;
  /** The engine may have a record open for this chat. */
  #recording = false;
  #undoing: Promise<unknown> = Promise.resolve();
  #refresh: NodeJS.Timeout | undefined;
  #audit: NodeJS.Timeout | undefined;
  #lastFailure: string | undefined;

  constructor({ id, workspace }: ChatSummary, scene: Scene) {
    this.#scene = scene;
    this.#client = scene.services.undo;
    this.#chat = id;
    this.#root = workspace;
  }

  /** Resolves when no undo is under way. The checkpoint goes on while the model thinks. */
  async startTurn(mayChange: boolean): Promise<void> {
    this.#inTurn = true;
    await this.#undoing;
    // If it fails, so will the first changing call's request, which reports it.
    if (mayChange && this.#root !== null)
      this.#client.ask('checkpoint', { chat: this.#chat, root: this.#root }).catch(() => undefined);
  }

  endTurn(): void {
    this.#inTurn = false;
    clearTimeout(this.#audit);
    if (!this.#recording) return;
    this.#recording = this.#background.size > 0;
    void this.#note(this.#client.ask('finish', this.#chat, this.#recording));
  }

  /** Runs a call, or a participant's `opaque` work. One that may change files first waits until they are saved. */
  async track<Result>(
    facts: readonly Fact[] | 'opaque',
    { callId, signal }: Pick<Run, 'callId' | 'signal'>,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const reach = facts === 'opaque' ? { anything: true, writes: [], mentions: [] } : reachOf(facts);
    if (!reach) return work();
    const { services, equipment } = this.#scene;
    const turn = { chat: this.#chat, root: this.#root, ...services.database.lastMessage(this.#chat) };
    const id = randomUUID();
    this.#recording = true;
    if (reach.anything) clearTimeout(this.#audit);
    try {
      await this.#waitFor(this.#note(this.#client.ask('before', turn, id, reach)), signal);
      return await work();
    } finally {
      const command = equipment.context.shell.jobs.startedBy(callId)?.command;
      if (command) this.#follow(command);
      void this.#note(this.#client.ask('after', this.#chat, id, { ended: Date.now(), lingers: command !== undefined }));
      if (reach.anything) this.#auditSoon();
    }
  }

  async list(): Promise<Changes> {
    return this.#client.isUnused ? { turns: [], canRedo: false } : this.#client.ask('list', this.#chat);
  }

  diff(file: number): Promise<FileDiff> {
    return this.#client.ask('diff', this.#chat, file);
  }

  async undo(target: UndoTarget, answer?: UndoAnswer): Promise<UndoOutcome> {
    if (this.#inTurn) throw new Error('The chat is running. Stop it, or wait for it, before you undo.');
    const undoing = this.#client.ask('undo', this.#chat, target, answer).then((outcome) => {
      if ('restored' in outcome && outcome.restored.length > 0) {
        const { restored, since } = outcome;
        const paths = restored.slice(0, MAX_TOLD_PATHS);
        this.#scene.append({ type: 'undo', redo: target === 'redo', count: restored.length, paths, since });
      }
      return outcome;
    });
    this.#undoing = undoing.catch(() => undefined).then(() => this.#show({ revision: Date.now() }));
    return undoing;
  }

  /** The files that still have what was done to them since a message. */
  async keptSince(seq: number): Promise<string[]> {
    const { turns } = await this.list();
    const paths = turns.flatMap((turn) => (turn.seq >= seq ? turn.files.map(({ path }) => path) : []));
    return [...new Set(paths)].slice(0, MAX_TOLD_PATHS);
  }

  async forget(): Promise<void> {
    if (!this.#client.isUnused) await this.#note(this.#client.ask('forget', this.#chat));
  }

  #auditSoon(): void {
    clearTimeout(this.#audit);
    if (this.#inTurn)
      this.#audit = setTimeout(() => void this.#note(this.#client.ask('audit', this.#chat)), AUDIT_AFTER_MS).unref();
  }

  #follow(command: { ended: Promise<unknown> }): void {
    this.#background.add(command);
    void command.ended.then(() => this.#background.delete(command) && !this.#inTurn && this.endTurn());
  }

  async #waitFor(saved: Promise<void>, signal: AbortSignal): Promise<void> {
    const timer = setTimeout(() => this.#show({ saving: true }), SHOW_WAIT_AFTER_MS);
    await unlessAborted(saved, signal).finally(() => {
      clearTimeout(timer);
      if (this.#scene.live.state.changes?.saving) this.#show({ saving: false });
    });
    signal.throwIfAborted();
  }

  /** A failure of undo is told once, and does not hold up the chat. */
  async #note(request: Promise<void>): Promise<void> {
    try {
      await request;
      if (this.#refresh) return;
      this.#refresh = setTimeout(() => {
        this.#refresh = undefined;
        this.#show({ revision: Date.now() });
      }, REFRESH_MS).unref();
    } catch (error) {
      const message = `Changes cannot be saved for undo: ${messageOf(error)}`;
      if (message !== this.#lastFailure) this.#scene.services.publish({ type: 'error', message });
      this.#lastFailure = message;
    }
  }

  #show(change: { revision: number } | { saving: boolean }): void {
    const { live } = this.#scene;
    live.set({ changes: { ...live.state.changes, ...change } });
  }
}
