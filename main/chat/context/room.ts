import type { CompactionEvent, Gauge } from '../../../preload/contract/context.ts';
import type { Usage } from '../../../preload/contract/models.ts';
import { ModelError, type ModelRequest } from '../../models/request.ts';
import type { Live } from '../live.ts';
import type { Scene } from '../scene.ts';
import { clip, type Item, overheadOf, sum, textOf, weightOf } from './items.ts';
import { clipFresh, isFixed, lastStepWeight, looseWeight, tailStart, trim, withNotes } from './shrink.ts';
import { summarise } from './summary.ts';

/** Shares of the room that the tools, the instructions and the user's request leave. */
const SHARE = { full: 0.8, trimmed: 0.5, fresh: 0.35, lastStep: 0.4, recent: 0.2, notes: 0.15 };
/** In tokens. */
const MIN_ROOM = 800;
const MAX_NOTES = 4000;
const MAX_TAIL = 20_000;
/** For a summary by a model whose size is not known. */
const ASSUMED_SIZE = 128_000;
const MAX_ATTEMPTS = 6;

/** For each chat, by model and stated size: what a model holds at most, going by the requests that it has refused. */
const ceilings = new WeakMap<Live, Map<string, number>>();

export type Frame = Pick<ModelRequest, 'model' | 'system' | 'tools'>;

export function isTooLong(error: unknown): error is ModelError {
  return error instanceof ModelError && error.failure.kind === 'too-long';
}

const chatOf = (scene: Scene): Scene => (scene.parent ? chatOf(scene.parent) : scene);

/** Keeps one request within its model's context. All sizes are in estimated tokens. */
export class Room {
  readonly #scene: Scene;
  readonly #frame: Frame;
  readonly #signal: AbortSignal;
  readonly #overhead: number;

  constructor(scene: Scene, frame: Frame, signal: AbortSignal) {
    this.#scene = scene;
    this.#frame = frame;
    this.#signal = signal;
    this.#overhead = overheadOf(frame);
  }

  /** Adds a request to what the turn has used. */
  spend(usage: Usage | undefined): void {
    const history = chatOf(this.#scene).history();
    const { requests = 0, unreported = 0, input = 0, cached = 0, output = 0 } = history.spent ?? {};
    history.spent = {
      requests: requests + 1,
      unreported: unreported + Number(!usage),
      input: input + (usage?.input ?? 0),
      cached: cached + (usage?.cached ?? 0),
      output: output + (usage?.output ?? 0),
    };
  }

  gauge(weight = this.#scene.history().weight): Gauge {
    const size = this.#scene.services.models.contextSize(this.#frame.model);
    return { estimate: this.#overhead + weight, size, spent: chatOf(this.#scene).history().spent };
  }

  /** Compacts if the context is nearly full, and says whether it did. */
  async make(): Promise<boolean> {
    const history = this.#scene.history();
    // Spares a short chat the walk through its messages.
    if (this.#overhead + history.weight < this.#size * SHARE.trimmed) return false;
    const fits = this.#overhead + history.weight < this.#size;
    try {
      return await this.#shrink(!(fits && history.summaryFailed));
    } catch (error) {
      if (!fits || !(error instanceof ModelError) || this.#signal.aborted) throw error;
      history.summaryFailed = true;
      chatOf(this.#scene).append({ type: 'notice', text: `${error.message} The chat goes on as it is while it fits.` });
      return false;
    }
  }

  /** After the model has refused a request as too long: compacts, or else throws. */
  async recover(refusal: ModelError, attempt: number): Promise<void> {
    this.#refused(this.#overhead + this.#scene.history().weight);
    if (attempt < MAX_ATTEMPTS && (await this.#shrink(true))) return;
    throw new ModelError({
      ...refusal.failure,
      message: `${refusal.message} Compacting cannot help: the last message, the instructions and the tools leave too little room.`,
      nextStep: 'Shorten the message or its attachments, turn some tools off, or choose a model with a larger context.',
    });
  }

  /** For `/compact`. */
  async compact(wish: string): Promise<void> {
    const { items } = this.#scene.history();
    const keep = Math.min(this.#free * SHARE.recent, looseWeight(items) * SHARE.recent);
    if (!(await this.#summarise(wish, () => keep)))
      this.#scene.append({ type: 'notice', text: 'There is nothing to compact yet.' });
  }

  get #ceilingKey(): string {
    return `${this.#frame.model} ${this.#scene.services.models.contextSize(this.#frame.model)}`;
  }

  get #statedSize(): number {
    const { services, history } = this.#scene;
    const { model } = this.#frame;
    return (services.models.contextSize(model) ?? Infinity) / history().scaleOf(model);
  }

  get #size(): number {
    return Math.min(this.#statedSize, ceilings.get(this.#scene.live)?.get(this.#ceilingKey) ?? Infinity);
  }

  get #free(): number {
    const fixed = sum(this.#scene.history().items.filter(isFixed), weightOf);
    return Math.max(MIN_ROOM, this.#size - this.#overhead - fixed);
  }

  /** A request that should have fitted has not, so the model holds less than was thought. */
  #refused(estimate: number): void {
    const { live } = this.#scene;
    if (estimate > this.#size) return;
    ceilings.set(live, (ceilings.get(live) ?? new Map<string, number>()).set(this.#ceilingKey, estimate * 0.75));
  }

  async #shrink(maySummarise: boolean): Promise<boolean> {
    const { items } = this.#scene.history();
    const free = this.#free;
    const asked = sum(items, (item) => (item.kind === 'request' ? weightOf(item) : 0));
    if (looseWeight(items) <= free * SHARE.full || this.#overhead + asked > this.#statedSize) return false;
    const clipped = clipFresh(items, free * SHARE.fresh);
    const enough = [clipped, trim(clipped, free * SHARE.recent)].find(
      (shorter) => looseWeight(shorter) <= free * SHARE.trimmed,
    );
    if (enough) this.#log('trim', enough);
    return enough !== undefined || (maySummarise && this.#summarise('', () => this.#free * SHARE.recent));
  }

  async #summarise(wish: string, keep: () => number): Promise<boolean> {
    const { live, history } = this.#scene;
    for (let attempt = 1; ; attempt++) {
      const size = Math.min(this.#size, Math.max(ASSUMED_SIZE, this.gauge().size ?? 0));
      const free = this.#free;
      const items = clipFresh(history().items, free * SHARE.fresh);
      // The model has yet to see the results of its last step.
      const last = items.at(-1)?.kind === 'reply' ? 0 : lastStepWeight(items);
      const start = tailStart(items, Math.max(Math.min(keep(), MAX_TAIL), last <= free * SHARE.lastStep ? last : 0));
      const head = items.slice(0, start);
      if (!head.some(({ kind }) => kind === 'reply' || kind === 'said' || kind === 'output')) return false;
      const length = Math.min(MAX_NOTES, free * SHARE.notes);
      try {
        const { notes, omitted } = await summarise({ items: head, wish, size, length, ask: this.#ask });
        this.#signal.throwIfAborted();
        const text = [notes, ...this.#reminders(length)].join('\n\n');
        this.#log('summary', withNotes(items, start, text), text, omitted);
        return true;
      } catch (error) {
        if (isTooLong(error) && attempt < MAX_ATTEMPTS) continue;
        if (!(error instanceof ModelError)) throw error;
        throw new ModelError({ ...error.failure, message: `The chat could not be summarised. ${error.message}` });
      } finally {
        live.set({ status: null, retry: null });
      }
    }
  }

  readonly #ask = async (system: string, text: string, progress: string): Promise<string> => {
    const { live, services } = this.#scene;
    const { model } = this.#frame;
    const message = { role: 'user' as const, text };
    live.set({ status: { callId: '', message: `Summarising the chat to make room${progress}` } });
    try {
      const { parts, usage } = await services.models.request({
        model,
        system,
        messages: [message],
        tools: [],
        signal: this.#signal,
        onText: () => undefined,
        onCallStart: () => undefined,
        onRetry: (retry) => live.set({ retry: retry ?? null }),
      });
      this.spend(usage);
      return textOf({ role: 'assistant', model, parts });
    } catch (error) {
      if (isTooLong(error)) this.#refused(overheadOf({ system, tools: [] }) + weightOf({ kind: 'aside', message }));
      throw error;
    }
  };

  /** What must not depend on the model's remembering it. */
  #reminders(length: number): string[] {
    const { todos, commands } = this.#scene.history();
    const running = [...commands].flatMap(([callId, input]) => {
      const job = this.#scene.equipment.context.shell.jobs.startedBy(callId);
      return job && !job.command.end ? `- ${job.id}: ${input}` : [];
    });
    return [
      ...(todos.length > 0 ? [`My to-do list:\n${clip(JSON.stringify(todos), length)}`] : []),
      ...(running.length > 0 ? [`My terminals that still run, by id:\n${clip(running.join('\n'), length)}`] : []),
    ];
  }

  #log(method: CompactionEvent['method'], items: Item[], text = '', omitted = 0): void {
    const history = this.#scene.history();
    const { model } = this.#frame;
    const [before, gauge] = [this.gauge().estimate, this.gauge(sum(items, weightOf))];
    this.#scene.append(
      { type: 'compaction', method, model, before, gauge, ...(omitted > 0 && { omitted }) },
      { text, memory: history.memoryWith(items, method) },
    );
  }
}
