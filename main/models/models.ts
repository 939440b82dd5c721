import { providerType } from '../../preload/contract/models.ts';
import type { ModelTraits, ProviderConfig, ProviderDraft, ProviderOffer } from '../../preload/contract/models.ts';
import { unlessAborted } from '../processes/waiting.ts';
import { type BuiltIn, builtInClient, builtInContextSize } from './built-in/built-in.ts';
import { createClient, type Client } from './client.ts';
import { ContextSizes, refuseOverlong, type Subject } from './context-sizes.ts';
import {
  addressOf,
  checkKey,
  isServed,
  keychainId,
  referencedVariable,
  resolveEndpoint,
  usualKey,
} from './endpoint.ts';
import type { Endpoint, KeySources, ServedConfig } from './endpoint.ts';
import { listModels, probe } from './listing.ts';
import { presets } from './presets.ts';
import { providers } from './providers.ts';
import { ModelError, type ModelRequest, type Reply } from './request.ts';
import { withRetries } from './retry.ts';
import { streamFetch } from './transport.ts';

export type { Keychain } from './endpoint.ts';

export interface Models {
  /** Throws a `ModelError`, or the signal's reason as soon as it aborts. */
  request(request: ModelRequest): Promise<Reply>;
  /** How many tokens "provider/model" holds, as well as is known now. It changes as more is learnt. */
  contextSize(model: string): number | undefined;
  /** Asks the model's server, for a few seconds at most, unless its answer is fresh. Throws only the signal's reason. */
  learnContextSize(model: string, signal: AbortSignal): Promise<void>;
  /** What a server says of one of its models, for set-up. */
  describe(draft: ProviderDraft, model: string): Promise<ModelTraits>;
  /** The hosted providers, at their default addresses. */
  offers(): Promise<ProviderOffer[]>;
  /** Of base URLs by label, those at which a model server answers quickly. */
  findLocalServers(addresses: Record<string, string>): Promise<ProviderOffer[]>;
  /** The provider's chat models. Throws a `ModelError`. */
  list(draft: ProviderDraft): Promise<string[]>;
  /** Stores a pasted key in the keychain, and returns the settings entry, which never holds that key. */
  adopt(draft: ProviderDraft, models: string[]): Promise<ProviderConfig>;
  /** The environment variables from which the configured providers may take keys. */
  keyVariables(): string[];
  /** The keys in the settings and the keychain, and those that a request has taken from the environment. */
  keys(): Promise<string[]>;
}

interface Dependencies extends KeySources {
  providers(): Record<string, ProviderConfig>;
  fetch: typeof fetch;
  builtIn?: BuiltIn;
}

export function createModels(deps: Dependencies): Models {
  const clients = new Map<string, { identity: string; client: Client }>();
  const usedKeys = new Set<string>();
  const sizes = new ContextSizes(deps.fetch);
  const { builtIn } = deps;

  function configOf(name: string): ProviderConfig | undefined {
    const configs = deps.providers();
    return Object.hasOwn(configs, name) ? configs[name] : undefined;
  }

  async function cachedClient(id: string, settings: unknown, create: () => Client | Promise<Client>): Promise<Client> {
    const identity = JSON.stringify(settings);
    const cached = clients.get(id);
    if (cached?.identity === identity) return cached.client;
    const client = await create();
    clients.set(id, { identity, client });
    return client;
  }

  function find(id: string): { name: string; model: string; config: ProviderConfig | undefined; subject: Subject } {
    const [, name = '', model = ''] = /^([^/]+)\/(.+)$/.exec(id) ?? [];
    const config = configOf(name);
    const address = config && isServed(config) ? addressOf(config) : undefined;
    return { name, model, config, subject: { id, address, setting: config?.contextSize } };
  }

  async function endpointOf(name: string, config: ServedConfig): Promise<Endpoint> {
    const endpoint = await resolveEndpoint(name, config, deps);
    usedKeys.add(endpoint.key);
    return endpoint;
  }

  async function attempt(request: ModelRequest, endpoint: Endpoint, model: string, subject: Subject): Promise<Reply> {
    // Only such a server may need to be spoken to in a way of its own.
    const facts = endpoint.type === 'openai-compatible' ? await sizes.learn(subject, endpoint, model) : {};
    if (facts.server === 'lm-studio') refuseOverlong(request, facts.contextSize);
    const client = await cachedClient(request.model, [endpoint, facts], async () => {
      const provider = providers[endpoint.type];
      const settings = { baseURL: endpoint.baseUrl, apiKey: endpoint.key, fetch: streamFetch(deps.fetch), facts };
      return createClient(provider, await provider.load(model, settings), () => facts.callsTools);
    });
    return client(request);
  }

  async function send(request: ModelRequest): Promise<Reply> {
    request.signal.throwIfAborted();
    const { name, model, config, subject } = find(request.model);
    if (config?.type === 'built-in' && builtIn) {
      return (await cachedClient(request.model, config, () => builtInClient(builtIn, model, config)))(request);
    }
    if (!config || !isServed(config)) {
      const unnamed = request.model ? `"${request.model}" is not a provider/model name.` : 'No model is set up.';
      throw new ModelError({
        kind: 'setup',
        message: name ? `No provider named ${name} is set up.` : unnamed,
        nextStep: 'Choose a model, or add one in Set up models.',
      });
    }
    const endpoint = await endpointOf(name, config);
    try {
      return await withRetries(endpoint, request, () => attempt(request, endpoint, model, subject));
    } catch (error) {
      if (error instanceof ModelError) sizes.failed(subject, error.failure);
      throw error;
    }
  }

  /** A draft's own key, or else the `apiKey` in its settings, unless the address has changed. */
  function apiKeyOf(draft: ProviderDraft): string | undefined {
    const saved = configOf(draft.name);
    return draft.key || (saved && isServed(saved) && addressOf(saved) === addressOf(draft) ? saved.apiKey : undefined);
  }

  const draftEndpoint = (draft: ProviderDraft): Promise<Endpoint> =>
    resolveEndpoint(draft.name, { ...draft, apiKey: apiKeyOf(draft) }, deps);

  return {
    request: (request) => unlessAborted(send(request), request.signal),

    contextSize(id) {
      const { model, config, subject } = find(id);
      if (config?.type === 'built-in' && builtIn) return builtInContextSize(builtIn, model, config);
      return config && sizes.of(subject);
    },

    async learnContextSize(id, signal) {
      const { name, model, config, subject } = find(id);
      if (!config || !isServed(config) || sizes.isFresh(subject)) return;
      // The request itself will say what is wrong with the key.
      const learn = (endpoint: Endpoint): Promise<unknown> => sizes.learn(subject, endpoint, model);
      await unlessAborted(
        endpointOf(name, config).then(learn, () => undefined),
        signal,
      );
    },

    async describe(draft, model) {
      const subject = {
        id: `${draft.name}/${model}`,
        address: addressOf(draft),
        setting: configOf(draft.name)?.contextSize,
      };
      const { callsTools } = await sizes.learn(subject, await draftEndpoint(draft), model);
      return { contextSize: sizes.of(subject), callsTools };
    },

    async offers() {
      const offers = providerType.options.map(async (type): Promise<ProviderOffer[]> => {
        const { hosted } = providers[type];
        if (!hosted) return [];
        const found = await usualKey(type, deps);
        return [{ name: type, type, ...hosted, ...(found && { keyVariable: found.variable }) }];
      });
      const borrowed = presets.map(async (offer): Promise<ProviderOffer[]> => {
        const { variable } = offer.preset;
        return [{ ...offer, ...((await deps.variable(variable))?.trim() && { keyVariable: variable }) }];
      });
      return (await Promise.all([...offers, ...borrowed])).flat();
    },

    async findLocalServers(addresses) {
      const probes = Object.entries(addresses).map(([label, address]) => probe(label, address, deps.fetch));
      return (await Promise.all(probes)).flat();
    },

    async list(draft) {
      return listModels(await draftEndpoint(draft), deps.fetch);
    },

    async adopt(draft, models) {
      const { name, type, key } = draft;
      const isSecret = key !== '' && referencedVariable(key) === undefined;
      if (isSecret) {
        checkKey(name, key);
        await deps.keychain.set(keychainId(name, draft), key);
      }
      const apiKey = isSecret ? undefined : apiKeyOf(draft);
      const baseUrl = addressOf(draft);
      const contextSize = configOf(name)?.contextSize;
      return {
        type,
        ...(baseUrl !== addressOf({ type }) && { baseUrl }),
        ...(apiKey && { apiKey }),
        models,
        ...(contextSize && { contextSize }),
      };
    },

    keyVariables() {
      const names = Object.values(deps.providers())
        .filter(isServed)
        .flatMap(({ type, apiKey }) => (apiKey ? (referencedVariable(apiKey) ?? []) : providers[type].keyVariables));
      return [...new Set(names)];
    },

    async keys() {
      const stored = Object.entries(deps.providers()).map(async ([name, config]) => [
        config.apiKey && referencedVariable(config.apiKey) === undefined ? config.apiKey.trim() : undefined,
        isServed(config) ? await deps.keychain.get(keychainId(name, config)).catch(() => undefined) : undefined,
      ]);
      return [...new Set([...usedKeys, ...(await Promise.all(stored)).flat()])].flatMap((key) => key || []);
    },
  };
}
