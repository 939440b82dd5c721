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
import type { ToolCall } from '../../preload/contract/models.ts';
import { defaultModel } from '../settings/model-choice.ts';
import { type CallHost, type CallResult, callTool, interrupted } from '../tools/call.ts';
import { resolveTool, type Selection, selectTools } from '../tools/catalog.ts';
import { CommandRows } from './command-rows.ts';
import { demandAnswer, endAfter, labelOf, QUITTING } from './endings.ts';
import { History } from './history.ts';
import { Live } from './live.ts';
import { type ChatServices, equip, type Equipment } from './services.ts';
import { systemPrompt } from './system-prompt.ts';
import { runTurn } from './turn.ts';

const TITLE_LENGTH = 80;

function titleOf(message: string): string {
  const start = message.trim().slice(0, TITLE_LENGTH).toWellFormed();
  return start.replace(/[\s\0]+/g, ' ').trim() || 'Untitled';
}

/** One chat: its log, and the turn that may be running in it. */
export class Chat {
  readonly live: Live;
  readonly #services: ChatServices;
  readonly #equipment: Equipment;
  readonly #rows: CommandRows;
  #stored: ChatSummary;
  #shownState: ChatSummary['state'];
  #history: History | undefined;
  #turn: { stop: AbortController; done: Promise<void>; again: boolean } | undefined;
  #background = new AbortController();

  constructor(stored: ChatSummary, services: ChatServices) {
    this.#stored = stored;
    this.#shownState = stored.state;
    this.#services = services;
    this.live = new Live(services.database.queued(stored.id), (update) => this.#publish(update));
    this.#equipment = equip(
      services,
      () => this.#stored,
      (path) => this.#loaded.seen(path),
    );
    this.#rows = new CommandRows(stored.id, services, this.#equipment, this.live);
  }

  get summary(): ChatSummary {
    return this.live.needsUser ? { ...this.#stored, state: 'waiting' } : this.#stored;
  }

  /** The whole log is read only for a turn, so that opening a long chat stays quick. */
  get #loaded(): History {
    return (this.#history ??= new History(this.#services.database.events(this.#stored.id)));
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
  send(text: string, attachments: Attachment[] = []): void {
    const { database } = this.#services;
    const title = this.#stored.title || titleOf(text);
    database.transaction(() => {
      this.#update({ title, updated: Date.now() });
      database.enqueue(this.#stored.id, { text, ...(attachments.length > 0 && { attachments }) });
    });
    this.#showQueue();
    this.resume();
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
    this.#background.abort();
    this.#background = new AbortController();
  }

  configure(change: Partial<ChatOptions> | { title: string }): void {
    this.#update(change);
    if ('level' in change) this.live.respond({ type: 'reconsider' });
  }

  /** Closes a turn that the end of the app cut off. */
  recover(): void {
    const last = this.#loaded.messages.at(-1);
    const answered =
      last?.role === 'assistant' && this.#loaded.openCalls.size === 0 && this.live.state.queued.length === 0;
    this.#end({ reason: answered ? 'done' : 'interrupted' });
  }

  async destroy(): Promise<void> {
    await this.stop();
    this.#services.database.delete(this.#stored.id);
    await this.#rows.close();
    await rm(this.#equipment.outputs, { recursive: true, force: true });
  }

  async #abort(reason?: Error): Promise<void> {
    if (this.#turn) this.#turn.again = false;
    this.#turn?.stop.abort(reason);
    this.live.respond({ type: 'stop' });
    await this.#turn?.done;
  }

  async #run(signal: AbortSignal): Promise<TurnEnd> {
    try {
      this.#closeOpenCalls();
      this.#equipment.envFiles.search();
      const { settings, shell } = this.#equipment.context;
      let selection = selectTools(this.#stored.agent, settings());
      if (!selection.restriction) shell.warm();
      return await runTurn({
        signal,
        maxRequests: settings()['chat.agent.maxRequests'].value,
        hasWaitingMessages: () => this.live.state.queued.length > 0,
        admitMessages: () => this.#admitMessages(),
        request: () => this.#request((selection = selectTools(this.#stored.agent, settings())), signal),
        onlyReads: ({ name }) => selection.tools.some((tool) => tool.name === name && tool.readOnly),
        call: (call) => this.#call(call, selection, signal),
      });
    } catch (error) {
      return endAfter(error, signal);
    }
  }

  #wrapUp(end: TurnEnd): void {
    const again = this.#turn?.again || (end.reason === 'done' && this.live.state.queued.length > 0);
    this.#turn = undefined;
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
    this.#closeOpenCalls();
    this.#services.database.transaction(() => {
      this.#append({ type: 'end', ...end });
      this.#update({ state: end.reason === 'limit' ? 'waiting' : 'idle' });
    });
    this.#history = undefined;
  }

  #closeOpenCalls(): void {
    for (const [callId, { started }] of this.#loaded.openCalls)
      this.#result(callId, interrupted(started, 'Belay was closed or failed'));
  }

  #admitMessages(): void {
    const { database } = this.#services;
    for (const { id, text, attachments } of this.live.state.queued) {
      database.transaction(() => {
        database.dequeue(this.#stored.id, id);
        const names = attachments?.map(({ name, source }) => ({ name, source }));
        this.#append({ type: 'message', text, attachments: names }, attachments && { text: '', attachments });
      });
      this.#showQueue();
    }
  }

  async #request({ tools, restriction }: Selection, signal: AbortSignal): Promise<ToolCall[]> {
    const { live } = this;
    const { root, settings, shell } = this.#equipment.context;
    const model = this.#stored.model || defaultModel(settings());
    try {
      const reply = await this.#services.models.request({
        model,
        system: systemPrompt({ root, shell: shell.shell.name, restriction }),
        messages: this.#loaded.messages,
        tools,
        signal,
        onText: (type, text) => live.stream({ type, text }),
        onCallStart: (name) => live.set({ writingCall: name }),
        onRetry: (retry) => {
          live.discardDraft();
          if (retry) live.set({ retry });
        },
      });
      this.#append({ type: 'reply', model, ...reply });
      if (live.state.queued.length === 0) demandAnswer(reply.parts);
      return reply.parts.filter((part) => part.type === 'call');
    } catch (error) {
      // What the user has read before pressing Stop stays in the chat.
      if (signal.aborted && live.draft.length > 0) this.#append({ type: 'reply', model, parts: live.draft });
      throw error;
    } finally {
      live.discardDraft();
    }
  }

  async #call(call: ToolCall, offered: Selection, signal: AbortSignal): Promise<void> {
    const { live } = this;
    const { context, gate, secrets } = this.#equipment;
    const host: CallHost = {
      context,
      gate,
      secrets,
      // A tool must have been on offer, and still be: the user may have switched to Ask meanwhile.
      resolve: (name) =>
        resolveTool(resolveTool(name, offered).name, selectTools(this.#stored.agent, context.settings())),
      oneAtATime: (job) => live.oneAtATime(job),
      ask: async (question) => (signal.aborted ? { type: 'stop' } : live.ask(question)),
      record: (decision) => this.#append({ type: 'decision', callId: call.id, ...decision }),
    };
    const result = await callTool(call, host, {
      callId: call.id,
      signal,
      background: this.#background.signal,
      onProgress: (progress) => this.#rows.showProgress({ ...progress, callId: call.id }),
    });
    await this.#rows.hideProgress(call.id);
    const cutByQuit = result.status === 'interrupted' && signal.reason === QUITTING;
    const started = this.#loaded.openCalls.get(call.id)?.started ?? false;
    this.#result(call.id, cutByQuit ? { ...result, ...interrupted(started, QUITTING.message) } : result);
    if (result.summary?.running) this.#rows.awaitEnd(call.id);
  }

  #result(callId: string, { status, summary = {}, ...detail }: CallResult): void {
    const undecided = status === 'interrupted' ? this.#loaded.openCalls.get(callId)?.undecided : undefined;
    const label = undecided && labelOf(undecided, this.#equipment.context);
    this.#append({ type: 'result', callId, status, summary: { ...summary, label } }, detail);
  }

  #append(event: ChatEvent, detail?: CallDetail): void {
    const history = this.#loaded;
    const seq = this.#services.database.append(this.#stored.id, { event, detail });
    history.add({ event, detail });
    this.#publish({ type: 'event', seq, event });
  }

  #showQueue(): void {
    this.live.set({ queued: this.#services.database.queued(this.#stored.id) });
  }

  #update(change: Partial<ChatSummary>): void {
    this.#services.database.save({ ...this.#stored, ...change });
    this.#stored = { ...this.#stored, ...change };
    this.#announce();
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
