import type { ModelFailure } from '../../preload/contract/models.ts';
import { unlessAborted } from '../processes/waiting.ts';
import type { Endpoint } from './endpoint.ts';
import { inspect, type ModelFacts } from './inspect.ts';
import { ModelError, type ModelRequest, tooLong } from './request.ts';

const INSPECT_TIMEOUT = 4000;
/** A local server can be restarted with another size at any time, and one that was slow may have recovered. */
const BRIEFLY = 30_000;

/** The tokens that a request may hold, for hosted models whose provider does not say. The first that fits applies. */
const families: [RegExp, number][] = [
  [/claude/, 200_000],
  [/gemini/, 1_048_576],
  [/gpt-5.*-chat|gpt-4o|gpt-4-turbo/, 128_000],
  [/gpt-5/, 272_000],
  [/gpt-4\.1/, 1_047_576],
  [/(^|\/)o[134]\b/, 200_000],
];

const CHARACTERS_PER_TOKEN = 4;

/** For a server that would drop the middle of a chat without a word, and cannot be told not to. */
export function refuseOverlong({ system, messages, tools }: ModelRequest, limit: number | undefined): void {
  const texts = [
    system,
    ...tools.map(({ name, description, inputSchema }) => name + description + JSON.stringify(inputSchema)),
    ...messages.flatMap((message) =>
      message.role === 'assistant'
        ? message.parts.map((part) => (part.type === 'call' ? part.input : part.type === 'text' ? part.text : ''))
        : message.text,
    ),
  ];
  const tokens = Math.ceil(texts.reduce((sum, text) => sum + text.length, 0) / CHARACTERS_PER_TOKEN);
  if (limit !== undefined && tokens > limit) throw new ModelError(tooLong(tokens, limit));
}

interface Entry {
  /** The settings under which it was learnt. */
  identity: string;
  facts: ModelFacts;
  expires: number;
  /** From an error. */
  stated?: number;
  asking?: Promise<void>;
}

/** A model at an address, with the size that the settings give it. */
export interface Subject {
  id: string;
  address: string | undefined;
  setting: number | undefined;
}

/** What has been learnt about models in this run. */
export class ContextSizes {
  readonly #entries = new Map<string, Entry>();
  readonly #fetch: typeof fetch;

  constructor(fetcher: typeof fetch) {
    this.#fetch = fetcher;
  }

  /** A setting can lower what the server has said, but not raise it. */
  of(subject: Subject): number | undefined {
    const { facts, stated } = this.#entry(subject);
    const known = [subject.setting, facts.contextSize, stated].filter((size) => size !== undefined);
    const model = subject.id.slice(subject.id.indexOf('/') + 1).toLowerCase();
    return known.length > 0 ? Math.min(...known) : families.find(([pattern]) => pattern.test(model))?.[1];
  }

  /** After a failure, the user may well install the model or start another server before they retry. */
  failed(subject: Subject, { limit }: ModelFailure): void {
    const entry = this.#entry(subject);
    if (limit) entry.stated = limit;
    else entry.expires = 0;
  }

  isFresh(subject: Subject): boolean {
    return Date.now() < this.#entry(subject).expires;
  }

  /** Asks the server unless its answer is still fresh. Never fails. */
  async learn(subject: Subject, endpoint: Endpoint, model: string): Promise<ModelFacts> {
    const entry = this.#entry(subject);
    if (!this.isFresh(subject)) await (entry.asking ??= this.#ask(entry, endpoint, model, subject.setting));
    return entry.facts;
  }

  async #ask(entry: Entry, endpoint: Endpoint, model: string, wanted: number | undefined): Promise<void> {
    const signal = AbortSignal.timeout(INSPECT_TIMEOUT);
    try {
      const facts = await unlessAborted(inspect({ endpoint, model, wanted, signal, fetch: this.#fetch }), signal);
      if (facts.contextSize !== entry.facts.contextSize) entry.stated = undefined;
      entry.facts = facts;
      // LM Studio has a size only once a request has loaded the model.
      const life = facts.server ? (facts.contextSize ? BRIEFLY : 0) : Infinity;
      entry.expires = Date.now() + life;
    } catch {
      // A server that is down costs nothing to ask again, and the request itself will name the failure.
      if (signal.aborted) entry.expires = Date.now() + BRIEFLY;
    } finally {
      entry.asking = undefined;
    }
  }

  #entry({ id, address, setting }: Subject): Entry {
    const identity = `${address} ${setting}`;
    let entry = this.#entries.get(id);
    if (entry?.identity !== identity) this.#entries.set(id, (entry = { identity, facts: {}, expires: 0 }));
    return entry;
  }
}
