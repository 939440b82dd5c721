import type { LanguageModelV4, LanguageModelV4CallOptions, SharedV4ProviderOptions } from '@ai-sdk/provider';
import { z } from 'zod';
import type { ProviderType } from '../../preload/contract/models.ts';
import { repairChatStream } from './chat-stream.ts';
import type { ModelFacts } from './inspect.ts';
import type { SchemaQuirks } from './schema-rules.ts';

/** Always complete, because the SDK fills a missing address or key from `process.env`. */
export interface SdkSettings {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
  facts: ModelFacts;
}

export interface LoadedModel {
  sdk: Pick<LanguageModelV4, 'doStream'>;
  options?: Pick<LanguageModelV4CallOptions, 'maxOutputTokens' | 'providerOptions'>;
}

export interface Provider {
  /** The company's own service. A type that has one needs a key. */
  hosted?: { label: string; baseUrl: string };
  keyVariables: string[];
  load(model: string, settings: SdkSettings): Promise<LoadedModel>;
  /** Asks for readable reasoning. Some models and accounts refuse that, and are then asked without. */
  thoughts?: { options: SharedV4ProviderOptions; refusal: RegExp };
  /** Its models may write their reasoning into the text, between tags. */
  thinkTags?: true;
  /** Marks a message as the end of a prefix to cache. */
  cacheBreakpoint?: SharedV4ProviderOptions;
  schemas: SchemaQuirks;
  /** Its tool messages hold only text, so their images follow in a message from the user. */
  textResults?: true;
  unknownImageType?: string;
  textOnly?: true;
  listing: {
    headers(key: string): Record<string, string>;
    query(cursor: string | undefined): Record<string, string>;
    /** Reads one page, keeping the chat models. */
    read(body: unknown): { models: string[]; next?: string | null };
  };
}

const NOT_FOR_CHAT = /embed|rerank|whisper|moderation|\btts\b/i;
const OPENAI_NOT_FOR_CHAT = /dall-e|image|sora|audio|realtime|transcribe|search|computer-use|instruct|davinci|babbage/;
const GEMINI_NOT_FOR_CHAT = /image|audio|computer-use/;

/** For a Claude newer than the SDK, or another model behind that API, for which the SDK would allow only 4,096. */
const UNKNOWN_MODEL_OUTPUT = 32_000;

const openaiPage = z.object({
  // Ollama without models sends null.
  data: z.array(z.object({ id: z.string() })).nullable(),
  has_more: z.boolean().nullish(),
});
const geminiPage = z.object({
  models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).default([]) })),
  nextPageToken: z.string().nullish(),
});

function chatModels(ids: string[], alsoExcluded?: RegExp): string[] {
  return ids.filter((id) => !NOT_FOR_CHAT.test(id) && !alsoExcluded?.test(id));
}

function openaiListing(excluded?: RegExp): Provider['listing'] {
  return {
    headers: (key) => ({ ...(key && { authorization: `Bearer ${key}` }) }),
    query: () => ({}),
    read(body) {
      const ids = openaiPage.parse(body).data?.map(({ id }) => id) ?? [];
      return { models: chatModels(ids, excluded).toSorted() };
    },
  };
}

/** Everything in which one type of provider differs from another. */
export const providers: Record<ProviderType, Provider> = {
  openai: {
    hosted: { label: 'OpenAI', baseUrl: 'https://api.openai.com/v1' },
    keyVariables: ['OPENAI_API_KEY'],
    async load(model, settings) {
      const { createOpenAI } = await import('@ai-sdk/openai');
      // With this, the SDK asks reasoning models for their encrypted reasoning.
      const providerOptions = { openai: { store: false } };
      return { sdk: createOpenAI(settings).responses(model), options: { providerOptions } };
    },
    thoughts: {
      options: { openai: { store: false, reasoningSummary: 'auto' } },
      refusal: /reasoning[. ]summar/i,
    },
    schemas: {},
    listing: openaiListing(OPENAI_NOT_FOR_CHAT),
  },

  anthropic: {
    hosted: { label: 'Anthropic', baseUrl: 'https://api.anthropic.com/v1' },
    keyVariables: ['ANTHROPIC_API_KEY'],
    async load(model, settings) {
      const { createAnthropic, anthropicModelCapabilities } = await import('@ai-sdk/anthropic');
      const maxOutputTokens = anthropicModelCapabilities(model) ? undefined : UNKNOWN_MODEL_OUTPUT;
      return { sdk: createAnthropic(settings).messages(model), options: { maxOutputTokens } };
    },
    cacheBreakpoint: { anthropic: { cacheControl: { type: 'ephemeral' } } },
    schemas: { propertyNames: /^[\w.-]{1,64}$/ },
    listing: {
      headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
      query: (cursor) => ({ limit: '1000', ...(cursor && { after_id: cursor }) }),
      read(body) {
        const { data, has_more } = openaiPage.parse(body);
        const models = data?.map(({ id }) => id) ?? [];
        return { models, next: has_more ? models.at(-1) : undefined };
      },
    },
  },

  gemini: {
    hosted: { label: 'Gemini', baseUrl: 'https://generativelanguage.googleapis.com/v1beta' },
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    async load(model, settings) {
      const { createGoogle } = await import('@ai-sdk/google');
      return { sdk: createGoogle(settings).languageModel(model) };
    },
    thoughts: {
      options: { google: { thinkingConfig: { includeThoughts: true } } },
      refusal: /include_?thoughts|thinking.* not (supported|enabled)|not support thinking/i,
    },
    // The SDK sends a schema as it is, in `parametersJsonSchema`.
    schemas: { stringEnums: true },
    unknownImageType: 'image/gif',
    listing: {
      headers: (key) => ({ 'x-goog-api-key': key }),
      query: (cursor) => ({ pageSize: '1000', ...(cursor && { pageToken: cursor }) }),
      read(body) {
        const { models, nextPageToken } = geminiPage.parse(body);
        const ids = models
          .filter((model) => model.supportedGenerationMethods.includes('generateContent'))
          .map(({ name }) => name.replace(/^models\//, ''));
        return { models: chatModels(ids, GEMINI_NOT_FOR_CHAT), next: nextPageToken };
      },
    },
  },

  'openai-compatible': {
    keyVariables: [],
    thinkTags: true,
    textResults: true,
    schemas: { grammar: true },
    async load(model, settings) {
      if (settings.facts.server === 'ollama')
        return { sdk: (await import('./ollama.ts')).ollamaModel(model, settings) };
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      const provider = createOpenAICompatible({
        ...settings,
        name: 'compatible',
        includeUsage: true,
        fetch: async (url, init) => repairChatStream(await settings.fetch(url, init)),
      });
      const providerOptions = { compatible: { cache_control: { type: 'ephemeral' } } };
      return { sdk: provider.chatModel(model), options: settings.facts.cachesOnRequest ? { providerOptions } : {} };
    },
    listing: openaiListing(),
  },
};
