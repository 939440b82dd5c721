import type { ProviderConfig, ProviderType } from '../../preload/contract/models.ts';
import { providers } from './providers.ts';
import { ModelError } from './request.ts';

export interface Keychain {
  get(id: string): Promise<string | undefined>;
  set(id: string, secret: string): Promise<void>;
}

export interface KeySources {
  keychain: Keychain;
  /** Looks up an environment variable. A miss may be slow. */
  variable(name: string): Promise<string | undefined>;
}

/** Where a provider's requests go, and with which key. The key is empty for a server that needs none. */
export interface Endpoint {
  name: string;
  type: ProviderType;
  baseUrl: string;
  key: string;
}

/** The settings of a provider that is reached over HTTP. */
export type ServedConfig = Omit<ProviderConfig, 'models'> & { type: ProviderType };

export function isServed(config: ProviderConfig): config is ProviderConfig & ServedConfig {
  return config.type !== 'built-in';
}

function keyError(message: string, nextStep: string): ModelError {
  return new ModelError({ kind: 'key', message, nextStep });
}

/** The NAME in `${env:NAME}`. */
export function referencedVariable(apiKey: string): string | undefined {
  return /^\$\{env:([^}]+)\}$/.exec(apiKey.trim())?.[1];
}

export function addressOf({ type, baseUrl }: ServedConfig): string | undefined {
  return baseUrl?.replace(/\/+$/, '') ?? providers[type].hosted?.baseUrl;
}

/** Bound to the address, so that editing the address never sends a stored key somewhere else. */
export function keychainId(name: string, config: ServedConfig): string {
  return `provider:${name}:${addressOf(config)}`;
}

/** The first of a type's usual variables that is set. */
export async function usualKey(
  type: ProviderType,
  sources: KeySources,
): Promise<{ variable: string; key: string } | undefined> {
  for (const variable of providers[type].keyVariables) {
    const key = await sources.variable(variable);
    if (key?.trim()) return { variable, key };
  }
  return undefined;
}

async function findKey(name: string, config: ServedConfig, sources: KeySources): Promise<string | undefined> {
  if (!config.apiKey) {
    return (await sources.keychain.get(keychainId(name, config))) || (await usualKey(config.type, sources))?.key;
  }
  const variable = referencedVariable(config.apiKey);
  if (variable === undefined) return config.apiKey;
  const key = await sources.variable(variable);
  if (key?.trim()) return key;
  throw keyError(
    `The key for ${name} comes from the environment variable ${variable}, which is not set.`,
    'Set the variable and restart Belay, or paste a key in Set up models.',
  );
}

/** Checked before use, because `fetch` quotes a bad header in its error. */
export function checkKey(name: string, key: string): void {
  if (/^[ -~]*$/.test(key)) return;
  throw keyError(
    `The key for ${name} holds a character that cannot be sent, such as a line break or an invisible one.`,
    'Copy the key again and paste it in Set up models.',
  );
}

export async function resolveEndpoint(name: string, config: ServedConfig, sources: KeySources): Promise<Endpoint> {
  const { type } = config;
  const baseUrl = addressOf(config);
  if (!baseUrl) {
    const nextStep = 'Enter its address in Set up models.';
    throw new ModelError({ kind: 'setup', message: `The provider ${name} has no address.`, nextStep });
  }
  const key = (await findKey(name, config, sources))?.trim() ?? '';
  const { hosted, keyVariables } = providers[type];
  if (!key && hosted) {
    throw keyError(`There is no key for ${name}.`, `Paste one in Set up models, or set ${keyVariables[0]}.`);
  }
  checkKey(name, key);
  return { name, type, baseUrl, key };
}
