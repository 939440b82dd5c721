import type { Endpoint } from './endpoint.ts';
import { toPrompt, toTools } from './prompt.ts';
import { providers } from './providers.ts';
import { readReply } from './reply.ts';
import type { ModelRequest, Reply } from './request.ts';
import { symptomsOf } from './symptoms.ts';
import { foldThinkTags } from './think-tags.ts';
import { streamFetch } from './transport.ts';

/** Makes one attempt at a request. */
export type Client = (request: ModelRequest) => Promise<Reply>;

/** Loads the provider's package, and returns a client for one of its models. */
export async function createClient(endpoint: Endpoint, model: string, fetcher: typeof fetch): Promise<Client> {
  const provider = providers[endpoint.type];
  const settings = { baseURL: endpoint.baseUrl, apiKey: endpoint.key, fetch: streamFetch(fetcher) };
  const { sdk, options } = await provider.load(model, settings);
  let wantsThoughts = true;

  return async function send(request): Promise<Reply> {
    request.signal.throwIfAborted();
    const thoughts = wantsThoughts ? provider.thoughts : undefined;
    const result = await sdk
      .doStream({
        ...options,
        ...(thoughts && { providerOptions: thoughts.options }),
        prompt: toPrompt(request, provider.cacheBreakpoint),
        tools: toTools(request.tools),
        abortSignal: request.signal,
      })
      .then(undefined, (error: unknown) => {
        if (!thoughts?.refusal.test(symptomsOf(error).detail)) throw error;
        wantsThoughts = false;
        return undefined;
      });
    if (!result) return send(request);
    return readReply(provider.thinkTags ? result.stream.pipeThrough(foldThinkTags()) : result.stream, request);
  };
}
