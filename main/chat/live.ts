import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { ChatUpdate, LiveState, QueuedMessage } from '../../preload/contract/chat.ts';
import { AT_REST, extendDraft } from '../../preload/contract/live.ts';
import type { Prose } from '../../preload/contract/models.ts';
import type { Review, ToolInput } from '../../preload/contract/permissions.ts';
import type { Inquiry, InquiryReply } from '../../preload/contract/questions.ts';
import type { Interruption, Question, Response } from '../tools/consent.ts';

/** Runs before a yes counts. If it throws, the user is told why and the question stays. */
export type AcceptHook = (reply: Extract<InquiryReply, { type: 'accept' }>) => Promise<void>;

/** What a chat is doing right now: the reply in the making, the running command, the question for the user. */
export class Live {
  state: LiveState;
  draft: Prose[] = [];
  readonly oneAtATime = pLimit(1);
  readonly #publish: (update: ChatUpdate) => void;
  #open: { id: string; question: Question; resolve: (response: Response) => void } | undefined;
  #inquiring: { id: string; onAccept?: AcceptHook; settle: (reply: InquiryReply | Interruption) => void } | undefined;

  constructor(queued: QueuedMessage[], publish: (update: ChatUpdate) => void) {
    this.state = { ...AT_REST, queued };
    this.#publish = publish;
  }

  get needsUser(): boolean {
    const { confirmation, inquiry, progress, elsewhere } = this.state;
    return confirmation !== null || inquiry !== null || progress?.needsUser !== undefined || Boolean(elsewhere);
  }

  /** Needs the user until `answer` comes, for a question that is shown outside the chat. */
  async waitFor(answer: Promise<unknown>): Promise<void> {
    const count = (step: number): void => this.set({ elsewhere: (this.state.elsewhere ?? 0) + step });
    count(1);
    await Promise.allSettled([answer]);
    count(-1);
  }

  set(change: Partial<LiveState>): void {
    this.state = { ...this.state, ...change };
    this.#publish({ type: 'live', change });
  }

  stream(part: Prose): void {
    this.draft = extendDraft(this.draft, part);
    this.#publish({ type: 'delta', part });
  }

  discardDraft(): void {
    if (this.draft.length > 0) this.#publish({ type: 'discard' });
    this.draft = [];
    if (this.state.writingCall || this.state.retry) this.set({ writingCall: null, retry: null });
  }

  /** Shows a card, until `signal` takes it back. */
  async ask(question: Question, signal: AbortSignal): Promise<Response> {
    if (signal.aborted) return { type: 'stop' };
    const { reviewEdited: _stays, ...shown } = question;
    const id = randomUUID();
    const stop = (): void => this.respond({ type: 'stop' }, id);
    signal.addEventListener('abort', stop);
    return new Promise<Response>((resolve) => {
      this.#open = { id, question, resolve };
      this.set({ confirmation: { ...shown, id } });
    }).finally(() => signal.removeEventListener('abort', stop));
  }

  /** Asks on behalf of a call that has started, until `signal` takes the question back. */
  inquire(inquiry: Inquiry, signal: AbortSignal, onAccept?: AcceptHook): Promise<InquiryReply | Interruption> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve({ type: 'stop' });
      const id = randomUUID();
      const stop = (): void => settle({ type: 'stop' });
      const settle = (reply: InquiryReply | Interruption): void => {
        if (this.#inquiring?.id !== id) return;
        this.#inquiring = undefined;
        signal.removeEventListener('abort', stop);
        this.set({ inquiry: null });
        resolve(reply);
      };
      signal.addEventListener('abort', stop);
      this.#inquiring = { id, onAccept, settle };
      this.set({ inquiry: { ...inquiry, id } });
    });
  }

  async reply(id: string, reply: InquiryReply): Promise<void> {
    const open = this.#inquiring;
    if (open?.id !== id) return;
    if (reply.type === 'accept') await open.onAccept?.(reply);
    open.settle(reply);
  }

  /** Has whatever the gate is asking about judged again. */
  reconsider(): void {
    this.respond({ type: 'reconsider' });
    if (this.state.inquiry?.kind === 'response') this.#inquiring?.settle({ type: 'reconsider' });
  }

  review(id: string, input: ToolInput): Promise<Review> {
    if (this.#open?.id !== id) throw new Error('This question is no longer open.');
    return this.#open.question.reviewEdited(input);
  }

  /** An answer to a card that is gone does nothing, so a double click cannot allow the next call. */
  respond(response: Response, id = this.#open?.id): void {
    const open = this.#open;
    if (!open || open.id !== id) return;
    this.#open = undefined;
    this.set({ confirmation: null });
    open.resolve(response);
  }
}
