import { rm } from 'node:fs/promises';
import type {
  CallDetail,
  ChatEvent,
  ChatOptions,
  ChatSummary,
  ChatUpdate,
  TurnEnd,
} from '../../preload/contract/chat.ts';
import type { Attachment } from '../../preload/contract/content.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';
import type { Brief } from '../../preload/contract/tools.ts';
import { admission } from './admission.ts';
import { briefingOf } from './briefing.ts';
import { Calls } from './calls.ts';
import { ChatChanges } from './changes.ts';
import { CommandRows } from './command-rows.ts';
import { endAfter, QUITTING } from './endings.ts';
import { guidesOf } from './guidance.ts';
import { History } from './history.ts';
import { Live } from './live.ts';
import { NO_FILES, outfitter } from './outfit.ts';
import type { Scene } from './scene.ts';
import { type ChatServices, equip, type Equipment } from './services.ts';
import { stepsOf } from './steps.ts';
import { runTurn } from './turn.ts';

const TITLE_LENGTH = 80;

/** Refuses a message that holds nothing. */
function titleOf(text: string, attachments: readonly Attachment[] = []): string {
  if (!text && attachments.length === 0) throw new Error('A message needs some text or an attachment.');
  const start = (text.trim() || attachments.map(({ name }) => name).join(', ')).slice(0, TITLE_LENGTH).toWellFormed();
  return start.replace(/[\s\0]+/g, ' ').trim() || 'Untitled';
}

/** One chat: its log, and the turn that may be running in it. */
export class Chat {
  readonly live: Live;
  readonly changes: ChatChanges;
  readonly #services: ChatServices;
  readonly #equipment: Equipment;
  readonly #rows: CommandRows;
  readonly #scene: Scene;
  readonly #calls: Calls;
  #stored: ChatSummary;
  #shownState: ChatSummary['state'];
  #files = NO_FILES;
  #history: History | undefined;
  #turn: { stop: AbortController; done: Promise<void>; again: boolean } | undefined;

  constructor(stored: ChatSummary, services: ChatServices) {
    this.#stored = stored;
    this.#shownState = stored.state;
    this.#services = services;
    this.live = new Live(services.database.queued(stored.id), (update) => this.#publish(update));
    this.#equipment = equip(
      services,
      () => this.#stored,
      (path) => this.#loaded.files.hashOf(path),
      () => guidesOf(this.#files),
    );
    this.#rows = new CommandRows(stored.id, services, this.#equipment, this.live);
    const outfitFor = outfitter(services);
    this.#scene = {
      services,
      equipment: this.#equipment,
      live: this.live,
      track: (facts, run, work) => this.changes.track(facts, run, work),
      history: () => this.#loaded,
      files: () => this.#files,
      outfit: (brief = this.#loaded.brief) =>
        outfitFor({ root: stored.workspace, options: this.#stored, files: this.#files, brief }),
      append: (event, detail) => this.#append(event, detail),
      notify: (text) => this.#loaded.notices.has(text) || this.#append({ type: 'notice', text }),
    };
    this.changes = new ChatChanges(stored, this.#scene);
    this.#calls = new Calls(this.#scene, this.#rows);
  }

  get summary(): ChatSummary {
    return this.live.needsUser ? { ...this.#stored, state: 'waiting' } : this.#stored;
  }

  /** The log is read only for a turn, so that opening a long chat stays quick. */
  get #loaded(): History {
    return (this.#history ??= new History(this.#services.database.sinceCompaction(this.#stored.id)));
  }

  snapshot(): ChatUpdate {
    return {
      type: 'snapshot',
      page: this.#services.database.page(this.#stored.id),
      live: this.live.state,
      draft: this.live.draft,
    };
  }

  /** Stores the message at once. During a turn it waits for the next tool boundary. */
  send(text: string, attachments: Attachment[] = [], brief?: Brief): void {
    const { database } = this.#services;
    const title = titleOf(text, attachments);
    database.transaction(() => {
      this.#update({ title: this.#stored.title || title, updated: Date.now() });
      database.enqueue(this.#stored.id, { text, brief, ...(attachments.length > 0 && { attachments }) });
    });
    this.#showQueue();
    this.resume();
  }

  /** Why a message cannot be sent, if its request would hold too many tools. */
  async excessOf(text: string): Promise<string | undefined> {
    if (this.#equipment.context.settings()['github.copilot.chat.virtualTools.threshold'].value > 0) return undefined;
    await this.#readFiles();
    return this.#scene.outfit(briefingOf(text, this.#scene).brief ?? {}).selection.excess;
  }

  runByHand(name: string, input: ToolInput): void {
    if (this.#turn) throw new Error('The chat is running. Stop it, or wait for it, before you run a tool.');
    this.send(`Run ${name}`, [], { byHand: true, calls: [{ name, input: JSON.stringify(input) }] });
  }

  /** Goes on from an earlier message with another text. What followed it stays in the log, and out of the chat. */
  async edit(seq: number, text: string): Promise<void> {
    const kept = await this.changes.keptSince(seq);
    if (this.#turn) throw new Error('The chat is running. Stop it, or wait for it, before you edit a message.');
    const { attachments, text: before } = this.#services.database.message(this.#stored.id, seq);
    const title = titleOf(text, attachments);
    if (this.#stored.title === titleOf(before, attachments)) this.#update({ title });
    this.#append({ type: 'rewind', to: seq, kept });
    this.#history = undefined;
    this.#publish(this.snapshot());
    this.send(text, attachments);
  }

  withdraw(id: number): boolean {
    const withdrawn = this.#services.database.dequeue(this.#stored.id, id);
    this.#showQueue();
    return withdrawn;
  }

  /** Starts a turn on the log as it stands. Right after Stop, it starts when the stopped one has wound up. */
  resume(): void {
    if (this.#turn) return void (this.#turn.again = this.#turn.stop.signal.aborted);
    this.#update({ state: 'running' });
    const stop = new AbortController();
    this.#turn = { stop, again: false, done: this.#run(stop.signal).then((end) => this.#wrapUp(end)) };
  }

  /** Ends the turn, or declines to go on with one that reached `maxRequests`. */
  async stop(): Promise<void> {
    if (this.#stored.state === 'waiting') this.#end({ reason: 'stopped' });
    await this.#abort();
  }

  /** Ends the turn and the commands because the app quits. */
  async close(): Promise<void> {
    await this.#abort(QUITTING);
    await this.#rows.close();
  }

  sendToBackground(): void {
    this.#calls.sendToBackground();
  }

  configure(change: Partial<ChatOptions> | { title: string }): void {
    this.#update(change);
    if ('level' in change) this.live.reconsider();
  }

  /** Closes a turn that the end of the app cut off. */
  recover(): void {
    const { items, openCalls, dueCompaction } = this.#loaded;
    const isOwed = openCalls.size > 0 || dueCompaction !== undefined || this.live.state.queued.length > 0;
    const answered = items.at(-1)?.kind === 'reply' && !isOwed;
    this.#wrapUp({ reason: answered ? 'done' : 'interrupted' });
  }

  async destroy(): Promise<void> {
    await this.stop();
    this.#services.database.delete(this.#stored.id);
    await this.#rows.close();
    await this.changes.forget();
    await rm(this.#equipment.outputs, { recursive: true, force: true });
  }

  async #abort(reason?: Error): Promise<void> {
    if (this.#turn) this.#turn.again = false;
    this.#turn?.stop.abort(reason);
    await this.#turn?.done;
  }

  async #run(signal: AbortSignal): Promise<TurnEnd> {
    try {
      await this.#readFiles();
      const mayChange = !this.#scene.outfit({}).selection.restriction;
      await this.changes.startTurn(mayChange);
      this.#calls.closeOpen();
      this.#equipment.envFiles.search();
      if (mayChange) this.#equipment.context.shell.warm();
      const runCall = this.#calls.runner(signal);
      const queue = { chatId: this.#stored.id, refresh: () => this.#readFiles(), show: () => this.#showQueue() };
      return await runTurn({
        ...stepsOf(this.#scene, signal, runCall),
        hasWaitingMessages: () => this.live.state.queued.length > 0,
        admitMessages: admission(this.#scene, queue, signal, runCall),
      });
    } catch (error) {
      return endAfter(error, signal);
    }
  }

  #wrapUp(end: TurnEnd): void {
    const again = this.#turn?.again || (end.reason === 'done' && this.live.state.queued.length > 0);
    this.#turn = undefined;
    this.changes.endTurn();
    try {
      this.#end(end);
      if (again) this.resume();
    } catch (error) {
      this.#stored = { ...this.#stored, state: 'idle' };
      this.#history = undefined;
      this.#services.publish({ type: 'summary', chat: this.summary });
      this.#services.publish({ type: 'error', message: `The chat could not be saved: ${messageOf(error)}` });
    }
  }

  #end(end: TurnEnd): void {
    this.#calls.closeOpen();
    this.#services.database.transaction(() => {
      this.#append({ type: 'end', ...end });
      this.#update({ state: end.reason === 'limit' ? 'waiting' : 'idle' });
    });
    this.#history = undefined;
  }

  async #readFiles(): Promise<void> {
    this.#files = await this.#services.customizations.read(this.#stored.workspace);
  }

  #append(event: ChatEvent, detail?: CallDetail): void {
    const history = this.#loaded;
    const seq = this.#services.database.append(this.#stored.id, { event, detail });
    history.add({ event, detail });
    this.#services.database.onceStored(() => this.#publish({ type: 'event', seq, event }));
  }

  #showQueue(): void {
    this.live.set({ queued: this.#services.database.queued(this.#stored.id) });
  }

  #update(change: Partial<ChatSummary>): void {
    this.#services.database.save({ ...this.#stored, ...change });
    this.#services.database.onceStored(() => {
      this.#stored = { ...this.#stored, ...change };
      this.#announce();
    });
  }

  #publish(update: ChatUpdate): void {
    this.#services.publish({ type: 'chat', chatId: this.#stored.id, update });
    if (this.summary.state !== this.#shownState) this.#announce();
  }

  #announce(): void {
    this.#shownState = this.summary.state;
    this.#services.publish({ type: 'summary', chat: this.summary });
  }
}
