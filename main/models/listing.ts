import type { ProviderOffer } from '../../preload/contract/models.ts';
import type { Endpoint } from './endpoint.ts';
import { diagnose } from './failures.ts';
import { providers } from './providers.ts';
import { ModelError } from './request.ts';
import { fetchJson } from './transport.ts';

const LIST_TIMEOUT = 20_000;
const PROBE_TIMEOUT = 1500;
/** Ends a list whose cursor never does. */
const MAX_PAGES = 50;

/** The ids of a provider's chat models. */
export async function listModels(endpoint: Endpoint, fetcher: typeof fetch, timeout = LIST_TIMEOUT): Promise<string[]> {
  const { listing } = providers[endpoint.type];
  const init = { headers: listing.headers(endpoint.key), signal: AbortSignal.timeout(timeout) };
  const models: string[] = [];
  let cursor: string | undefined;
  try {
    for (let count = 0; count < MAX_PAGES; count++) {
      const query = new URLSearchParams(listing.query(cursor)).toString();
      const url = `${endpoint.baseUrl}/models${query && `?${query}`}`;
      const page = await fetchJson(fetcher, url, init, (body) => listing.read(body));
      models.push(...page.models);
      if (!page.next) break;
      cursor = page.next;
    }
  } catch (error) {
    throw new ModelError(diagnose(init.signal.aborted ? new Error('no answer in time') : error, endpoint).failure);
  }
  return [...new Set(models)];
}

/** An offer for the server at `address`, if a model server answers there, even if only to ask for a key. */
export async function probe(label: string, address: string, fetcher: typeof fetch): Promise<ProviderOffer[]> {
  const name =
    label
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'local';
  const server = { name, type: 'openai-compatible', baseUrl: address.replace(/\/+$/, '') } as const;
  try {
    await listModels({ ...server, key: '' }, fetcher, PROBE_TIMEOUT);
  } catch (error) {
    if (!(error instanceof ModelError) || error.failure.kind !== 'key') return [];
  }
  return [{ ...server, label }];
}
