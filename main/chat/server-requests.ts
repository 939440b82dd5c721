import type { Ruling } from '../../preload/contract/activity.ts';
import { splitContent } from '../../preload/contract/images.ts';
import type { Schema } from '../../preload/contract/json-schema.ts';
import type { Inquiry, InquiryReply } from '../../preload/contract/questions.ts';
import type { Message } from '../models/request.ts';
import type { Interruption } from '../tools/consent.ts';
import type { ExternalRun, FormReply, SampleRequest } from '../tools/external.ts';
import { masker } from '../tools/masks.ts';
import { parametersOf } from '../tools/parameters.ts';
import { mistakesIn } from '../tools/validation.ts';
import type { AcceptHook } from './live.ts';
import type { Scene } from './scene.ts';

const MAX_STATUS_LENGTH = 2000;
/** Requests cost money, so under Allow all one call gets only so many unasked. */
const MAX_UNASKED_SAMPLES = 20;

function formReply(reply: InquiryReply | Interruption): FormReply {
  if (reply.type === 'accept') return { action: 'accept', values: reply.values ?? {} };
  return { action: reply.type === 'decline' ? 'decline' : 'cancel' };
}

function messageOf({ role, content }: SampleRequest['messages'][number]): Message {
  const { text, images } = splitContent(content);
  return role === 'user' ? { role, text, images } : { role, model: '', parts: [{ type: 'text', text }] };
}

/** What a server asks of the chat during one call. Its questions end with the call. */
export class ServerRequests {
  /** How often it has had the model asked. */
  samples = 0;
  readonly handlers: Omit<ExternalRun, 'signal' | 'tools' | 'invoke'> = {
    onStatus: (status) => void this.#showStatus(status).catch(() => undefined),
    askForm: (message, schema) => this.#askForm(message, schema),
    askToOpen: (message, url) => this.#askToOpen(message, url),
    sample: (request) => this.#sample(request),
  };
  readonly #scene: Scene;
  readonly #callId: string;
  readonly #from: string;
  readonly #stop: AbortSignal;
  #closed = false;
  /** Made for the first question, since most calls have none. */
  #end: AbortController | undefined;
  #status: Parameters<ExternalRun['onStatus']>[0] | undefined;

  constructor(scene: Scene, callId: string, from: string, stop: AbortSignal) {
    this.#scene = scene;
    this.#callId = callId;
    this.#from = from;
    this.#stop = stop;
  }

  close(): void {
    const { live } = this.#scene;
    this.#closed = true;
    this.#end?.abort();
    if (live.state.status?.callId === this.#callId) live.set({ status: null });
  }

  get #signal(): AbortSignal {
    if (this.#closed) return AbortSignal.abort();
    return AbortSignal.any([this.#stop, (this.#end ??= new AbortController()).signal]);
  }

  /** Of the reports that come while the secrets are looked up, only the last is shown. */
  async #showStatus(status: Parameters<ExternalRun['onStatus']>[0]): Promise<void> {
    const isUnderWay = this.#status !== undefined;
    this.#status = status;
    if (isUnderWay) return;
    const mask = masker(await this.#scene.equipment.secrets());
    const { message, fraction } = this.#status;
    this.#status = undefined;
    const masked = (mask?.(message) ?? message).slice(0, MAX_STATUS_LENGTH);
    if (!this.#closed) this.#scene.live.set({ status: { callId: this.#callId, message: masked, fraction } });
  }

  #ask(inquiry: Inquiry, onAccept?: AcceptHook): Promise<InquiryReply | Interruption> {
    const { live } = this.#scene;
    return live.oneAtATime(() => live.inquire(inquiry, this.#signal, onAccept));
  }

  async #askForm(message: string, schema: Schema): Promise<FormReply> {
    const inquiry: Inquiry = { kind: 'form', from: this.#from, message, parameters: parametersOf(schema) };
    return formReply(
      await this.#ask(inquiry, async ({ values = {} }) => {
        const mistakes = await mistakesIn(values, schema, 'form');
        if (mistakes) throw new Error(mistakes);
      }),
    );
  }

  async #askToOpen(message: string, address: string): Promise<FormReply> {
    const url = URL.parse(address);
    // Any other scheme would start a program.
    if (!url || !/^https?:$/.test(url.protocol)) return { action: 'decline' };
    const inquiry: Inquiry = { kind: 'link', from: this.#from, message, url: url.href };
    return formReply(await this.#ask(inquiry, () => this.#scene.services.openBrowser(url.href)));
  }

  /** The model gets the server's messages alone: nothing of the chat, and no tools. */
  async #sample({ system, messages, maxTokens }: SampleRequest): ReturnType<ExternalRun['sample']> {
    const { equipment, services } = this.#scene;
    const [model, signal, from] = [this.#scene.outfit().model, this.#signal, this.#from];
    const { verdict } = await equipment.gate([], [{ kind: 'sample', subject: from }], signal);
    const record = (outcome: Ruling['outcome']): void =>
      this.#scene.append({ type: 'ruling', callId: this.#callId, step: 'sampling', verdict, outcome });
    if (verdict.decision === 'ask' || this.samples >= MAX_UNASKED_SAMPLES) {
      const first = system ? [{ role: 'system' as const, content: [{ type: 'text' as const, text: system }] }] : [];
      const { type } = await this.#ask({ kind: 'sample', from, model, maxTokens, messages: [...first, ...messages] });
      record(type === 'accept' ? 'allowed' : type === 'decline' ? 'skipped' : 'unanswered');
      if (type !== 'accept') throw new Error('The user did not let the server ask the model.');
    } else record('unasked');
    this.samples++;
    const ignore = (): void => undefined;
    const { parts, cut } = await services.models.request({
      model,
      system: system ?? '',
      messages: messages.map(messageOf),
      tools: [],
      maxTokens,
      signal,
      onText: ignore,
      onCallStart: ignore,
      onRetry: ignore,
    });
    const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
    return { model, text, cut: cut === 'length' };
  }
}
