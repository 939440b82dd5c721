import { z } from 'zod';
import type { ModelTraits } from '../../preload/contract/models.ts';
import type { Endpoint } from './endpoint.ts';
import { providers } from './providers.ts';
import { LOCAL_CONTEXT } from './request.ts';
import { symptomsOf } from './symptoms.ts';
import { BadResponse, fetchJson, serverRoot } from './transport.ts';

export interface ModelFacts extends ModelTraits {
  server?: 'ollama' | 'lm-studio' | 'llama.cpp';
  /** It caches a prompt only when the request says so, as Claude does behind OpenRouter. */
  cachesOnRequest?: boolean;
}

interface Question {
  endpoint: Endpoint;
  model: string;
  /** The size in the settings. */
  wanted: number | undefined;
  signal: AbortSignal;
  fetch: typeof fetch;
}

/** Undefined if the server has no such thing. Throws if it did not answer. */
type Ask = <Shape extends z.ZodType>(url: string, shape: Shape, body?: object) => Promise<z.infer<Shape> | undefined>;

/** llama.cpp answers 503 while it loads. */
const BUSY = [429, 503];

const size = z.int().positive().optional().catch(undefined);
const words = z.array(z.string()).optional().catch(undefined);

/** The fields of OpenRouter, vLLM, Groq, Mistral, Anthropic and Gemini. */
const description = z.object({
  id: z.string().optional(),
  context_length: size,
  max_model_len: size,
  context_window: size,
  max_context_length: size,
  max_input_tokens: size,
  inputTokenLimit: size,
  supported_parameters: words,
});
const ollamaModel = z.object({
  model_info: z.record(z.string(), z.unknown()),
  parameters: z.string().optional(),
  capabilities: words,
});
const ollamaRunning = z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) });
const studioModels = z.object({
  data: z.array(z.object({ id: z.string(), state: z.string(), loaded_context_length: size })),
});
const llamaProperties = z.object({
  default_generation_settings: z.object({ n_ctx: size }),
  chat_template_caps: z.object({ supports_tool_calls: z.boolean().optional() }).optional(),
});

function factsIn({ id, supported_parameters: parameters, ...sizes }: z.infer<typeof description>): ModelFacts {
  return {
    contextSize: Object.values(sizes).find(Boolean),
    callsTools: parameters?.includes('tools'),
    cachesOnRequest: parameters && id?.startsWith('anthropic/'),
  };
}

/** Ollama runs a model at the size that a request asks for, so this is where that size is chosen. */
async function askOllama(ask: Ask, root: string, { model, wanted }: Question): Promise<ModelFacts | undefined> {
  const shown = await ask(`${root}/api/show`, ollamaModel, { model });
  if (!shown) return undefined;
  const { model_info: info, parameters = '', capabilities } = shown;
  const trained = size.parse(info[`${String(info['general.architecture'])}.context_length`]) ?? Infinity;
  const own = size.parse(Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]));
  const running = (await ask(`${root}/api/ps`, ollamaRunning).catch(() => undefined))?.models;
  const loaded = running?.find(({ name }) => name === model || name === `${model}:latest`)?.context_length ?? 0;
  return {
    server: 'ollama',
    contextSize: Math.min(trained, wanted ?? own ?? Math.max(LOCAL_CONTEXT, loaded)),
    callsTools: capabilities?.includes('tools'),
  };
}

async function askStudio(ask: Ask, root: string, { model }: Question): Promise<ModelFacts | undefined> {
  const models = (await ask(`${root}/api/v0/models`, studioModels))?.data;
  return models && { server: 'lm-studio', contextSize: models.find(({ id }) => id === model)?.loaded_context_length };
}

async function askLlama(ask: Ask, root: string, { model }: Question): Promise<ModelFacts | undefined> {
  // As a router of several models, it needs the name, and would load that model to answer.
  const query = new URLSearchParams({ model, autoload: 'false' }).toString();
  const properties = await ask(`${root}/props?${query}`, llamaProperties);
  return (
    properties && {
      server: 'llama.cpp',
      contextSize: properties.default_generation_settings.n_ctx,
      callsTools: properties.chat_template_caps?.supports_tool_calls,
    }
  );
}

/** What a server says about one of its models. Throws if it cannot say now. */
export async function inspect(question: Question): Promise<ModelFacts> {
  const { endpoint, model, signal } = question;
  const { type, baseUrl, key } = endpoint;
  const ask: Ask = async (url, shape, body) => {
    const headers = { ...providers[type].listing.headers(key), ...(body && { 'content-type': 'application/json' }) };
    const init = { headers, signal, ...(body && { method: 'POST', body: JSON.stringify(body) }) };
    try {
      return await fetchJson(question.fetch, url, init, (answer) => shape.parse(answer));
    } catch (error) {
      if (error instanceof BadResponse && ![401, ...BUSY].includes(error.status)) return undefined;
      throw error;
    }
  };
  if (type === 'openai') return {};
  if (type !== 'openai-compatible') {
    return factsIn((await ask(`${baseUrl}/models/${encodeURIComponent(model)}`, description)) ?? {});
  }
  const listing = await ask(`${baseUrl}/models`, z.object({ data: z.array(description) }));
  const listed = factsIn(listing?.data.find(({ id }) => id === model) ?? {});
  if (listed.contextSize) return listed;
  const reports = await Promise.allSettled(
    [askOllama, askStudio, askLlama].map((askServer) => askServer(ask, serverRoot(baseUrl), question)),
  );
  const report = reports.map((each) => (each.status === 'fulfilled' ? each.value : undefined)).find(Boolean);
  if (report) return report;
  signal.throwIfAborted();
  // A hosted service may refuse or redirect these paths for good, but a busy server has not said that it lacks them.
  for (const each of reports)
    if (each.status === 'rejected' && BUSY.includes(symptomsOf(each.reason).status ?? 0)) throw each.reason;
  return listed;
}
