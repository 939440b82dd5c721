import { providerType } from '../../preload/contract/models.ts';
import type { ProviderConfig, ProviderDraft, ProviderOffer } from '../../preload/contract/models.ts';
import { createClient, type Client } from './client.ts';
import { addressOf, checkKey, keychainId, referencedVariable, resolveEndpoint, usualKey } from './endpoint.ts';
import type { Endpoint, KeySources } from './endpoint.ts';
import { listModels, probe } from './listing.ts';
import { providers } from './providers.ts';
import { ModelError, type ModelRequest, type Reply } from './request.ts';
import { untilAborted, withRetries } from './retry.ts';

export type { Keychain } from './endpoint.ts';

export interface Models {
  /** Throws a `ModelError`, or the signal's reason as soon as it aborts. */
  request(request: ModelRequest): Promise<Reply>;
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
}

export function createModels(deps: Dependencies): Models {
  const clients = new Map<string, { identity: string; client: Client }>();
  const usedKeys = new Set<string>();

  function configOf(name: string): ProviderConfig | undefined {
    const configs = deps.providers();
    return Object.hasOwn(configs, name) ? configs[name] : undefined;
  }

  async function clientFor(endpoint: Endpoint, model: string): Promise<Client> {
    const id = `${endpoint.name}/${model}`;
    const identity = JSON.stringify(endpoint);
    const cached = clients.get(id);
    if (cached?.identity === identity) return cached.client;
    const client = await createClient(endpoint, model, deps.fetch);
    clients.set(id, { identity, client });
    return client;
  }

  async function send(request: ModelRequest): Promise<Reply> {
    const [, name = '', model = ''] = /^([^/]+)\/(.+)$/.exec(request.model) ?? [];
    const config = configOf(name);
    if (!config) {
      const unnamed = request.model ? `"${request.model}" is not a provider/model name.` : 'No model is set up.';
      throw new ModelError({
        kind: 'setup',
        message: name ? `No provider named ${name} is set up.` : unnamed,
        nextStep: 'Choose a model, or add one in Set up models.',
      });
    }
    const endpoint = await resolveEndpoint(name, config, deps);
    usedKeys.add(endpoint.key);
    return withRetries(endpoint, request, async () => (await clientFor(endpoint, model))(request));
  }

  /** A draft's own key, or else the `apiKey` in its settings, unless the address has changed. */
  function apiKeyOf(draft: ProviderDraft): string | undefined {
    const saved = configOf(draft.name);
    return draft.key || (saved && addressOf(saved) === addressOf(draft) ? saved.apiKey : undefined);
  }

  return {
    request: (request) => untilAborted(request.signal, () => send(request)),

    async offers() {
      const offers = providerType.options.map(async (type): Promise<ProviderOffer[]> => {
        const { hosted } = providers[type];
        if (!hosted) return [];
        const found = await usualKey(type, deps);
        return [{ name: type, type, ...hosted, ...(found && { keyVariable: found.variable }) }];
      });
      return (await Promise.all(offers)).flat();
    },

    async findLocalServers(addresses) {
      const probes = Object.entries(addresses).map(([label, address]) => probe(label, address, deps.fetch));
      return (await Promise.all(probes)).flat();
    },

    async list(draft) {
      return listModels(await resolveEndpoint(draft.name, { ...draft, apiKey: apiKeyOf(draft) }, deps), deps.fetch);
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
      return { type, ...(baseUrl !== addressOf({ type }) && { baseUrl }), ...(apiKey && { apiKey }), models };
    },

    keyVariables() {
      const names = Object.values(deps.providers()).flatMap(({ type, apiKey }) =>
        apiKey ? (referencedVariable(apiKey) ?? []) : providers[type].keyVariables,
      );
      return [...new Set(names)];
    },

    async keys() {
      const stored = Object.entries(deps.providers()).map(async ([name, config]) => [
        config.apiKey && referencedVariable(config.apiKey) === undefined ? config.apiKey.trim() : undefined,
        await deps.keychain.get(keychainId(name, config)).catch(() => undefined),
      ]);
      return [...new Set([...usedKeys, ...(await Promise.all(stored)).flat()])].flatMap((key) => key || []);
    },
  };
}
