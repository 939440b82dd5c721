import { onTestFinished, vi } from 'vitest';
import { createModels } from '../../../main/models/models.ts';
import {
  ModelError,
  type Message,
  type ModelRequest,
  type Reply,
  type ToolDefinition,
} from '../../../main/models/request.ts';
import { directFetch } from '../../../main/web/direct-fetch.ts';
import { providerType } from '../../../preload/contract/models.ts';
import type { PendingRetry, ProviderConfig, ProviderType } from '../../../preload/contract/models.ts';
import { startModelServer } from './server.ts';

export const KEY = 'sk-secret-0123456789';
export const types = providerType.options;

/** Names from which the SDK infers reasoning and signatures. */
const modelIds: Record<ProviderType, string> = {
  openai: 'gpt-5',
  anthropic: 'claude-sonnet-4-5',
  gemini: 'gemini-3-pro-preview',
  'openai-compatible': 'org/local-model',
};

export const modelOf = (type: ProviderType) => `${type}/${modelIds[type]}`;
export const user = (text: string): Message => ({ role: 'user', text });

export function tool(name: string): ToolDefinition {
  return { name, description: name, inputSchema: { type: 'object', properties: { path: { type: 'string' } } } };
}

/** A reply as history, with a result for each call, the last call's first. */
export function answered(type: ProviderType, { parts }: Reply): Message[] {
  const results = parts.flatMap((part): Message[] =>
    part.type === 'call' ? [{ role: 'tool', callId: part.id, text: `ran ${part.name}`, isError: false }] : [],
  );
  return [{ role: 'assistant', model: modelOf(type), parts }, ...results.toReversed()];
}

export async function failureOf(result: Promise<unknown>) {
  const error = await result.catch((thrown: unknown) => thrown);
  if (error instanceof ModelError) return error.failure;
  throw new Error('Expected a ModelError', { cause: error });
}

/** Fires the timer that the caller of `onRetry` is about to set. */
function skipBackOff() {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  queueMicrotask(() => vi.runAllTimers().useRealTimers());
}

/** For the unit tests of main/models: a provider of each type, named after it, on one scripted server. */
export async function setUp(options: { fetch?: typeof fetch; models?: string[] } = {}) {
  const server = await startModelServer({ key: KEY, models: options.models ?? Object.values(modelIds) });
  onTestFinished(() => server.close());
  const configs: Record<string, ProviderConfig> = Object.fromEntries(
    types.map((type) => [type, { type, baseUrl: server.url, apiKey: KEY, models: [] }]),
  );
  const secrets = new Map<string, string>();
  const variables = new Map<string, string>();
  const variable = vi.fn(async (name: string) => variables.get(name));
  const loopbackOnly: typeof fetch = (url, init) =>
    typeof url === 'string' && url.startsWith('http://127.0.0.1:')
      ? directFetch(fetch)(url, init)
      : Promise.reject(new Error('Tests reach only their own servers'));
  const models = createModels({
    providers: () => configs,
    keychain: { get: async (id) => secrets.get(id), set: async (id, secret) => void secrets.set(id, secret) },
    variable,
    fetch: options.fetch ?? loopbackOnly,
  });
  const retries: (PendingRetry | undefined)[] = [];
  const ask = (type: ProviderType, request: Partial<ModelRequest> = {}) =>
    models.request({
      model: modelOf(type),
      system: 'Be brief.',
      messages: [user('Hello')],
      tools: [tool('read_file'), tool('list_dir')],
      signal: new AbortController().signal,
      onText() {},
      onCallStart() {},
      onRetry(retry) {
        retries.push(retry);
        if (retry) skipBackOff();
      },
      ...request,
    });
  return { server, configs, secrets, variables, variable, models, retries, ask };
}
