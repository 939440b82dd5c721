import { z } from 'zod';

export const providerType = z.enum(['openai', 'anthropic', 'gemini', 'openai-compatible']);
export type ProviderType = z.infer<typeof providerType>;

/** One entry of the `chat.providers` setting. Strict, or a misspelt `baseUrl` would send the key elsewhere. */
export const providerConfig = z.strictObject({
  type: z.enum([...providerType.options, 'built-in']),
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** A key, or `${env:NAME}`. Without it, the keychain and then the type's usual variable are tried. */
  apiKey: z.string().optional(),
  models: z.array(z.string().min(1)).default([]),
  /** In tokens, for all its models. */
  contextSize: z.int().min(1024).optional(),
  /** The most threads that a built-in model may use. */
  threads: z.int().positive().optional(),
});
export type ProviderConfig = z.infer<typeof providerConfig>;

/** A provider as the set-up form holds it, before it is saved. */
export const providerDraft = z.object({
  name: z.string().regex(/^[^/]+$/, 'A provider needs a name without a slash'),
  type: providerType,
  baseUrl: z.url({ protocol: /^https?$/, error: 'The address must start with http:// or https://' }),
  /** A pasted key. Empty means the one that is already stored or in the environment, if any. */
  key: z.string().trim(),
});
export type ProviderDraft = z.infer<typeof providerDraft>;

/** A choice on the set-up screen. */
export interface ProviderOffer {
  name: string;
  label: string;
  type: ProviderType;
  baseUrl: string;
  /** The environment variable that holds a key for it. The key itself stays in the main process. */
  keyVariable?: string;
  /** For a service that borrows a type's API: its own key variable, and what the user should know. */
  preset?: { variable: string; hint: string; example?: string };
}

/** What is known of a model. */
export interface ModelTraits {
  /** In tokens. */
  contextSize?: number;
  callsTools?: boolean;
}

type JsonValue = null | string | number | boolean | JsonValue[] | { [key: string]: JsonValue | undefined };

/** Signatures and item ids that a provider wants back with a part, by provider. */
export type ProviderData = Record<string, Record<string, JsonValue | undefined>>;

export interface ToolCall {
  type: 'call';
  /** Unique in its chat, and acceptable to every provider. */
  id: string;
  /** The id that the model gave, where that one was not. It goes back only to that model. */
  providerId?: string;
  name: string;
  /** The arguments as the model wrote them, which may not be JSON. */
  input: string;
  providerData?: ProviderData;
}

export interface Prose {
  type: 'text' | 'reasoning';
  text: string;
  providerData?: ProviderData;
}

export type ReplyPart = Prose | ToolCall;

export interface Usage {
  /** Every token of the prompt, cached or not. */
  input: number;
  cached: number;
  output: number;
}

/** Why a request to a model failed, in words for the user. */
export interface ModelFailure {
  kind: 'setup' | 'key' | 'unreachable' | 'busy' | 'dropped' | 'too-long' | 'rejected' | 'empty' | 'too-many-tools';
  message: string;
  nextStep: string;
  /** With `too-long`: how many tokens the model holds, if that was said. */
  limit?: number;
}

/** A failed request that will be sent again. */
export interface PendingRetry {
  message: string;
  attempt: number;
  attempts: number;
  /** When, in milliseconds since the epoch. */
  at: number;
}
