import type { ProviderConfig } from '../../preload/contract/models.ts';
import { providerOf } from '../../preload/contract/tools.ts';
import type { Settings } from './resolve.ts';

export function providersOf(settings: Settings): Record<string, ProviderConfig> {
  return Object.fromEntries([...settings['chat.providers']].map(([name, { value }]) => [name, value]));
}

/** Every model that the settings name, as `provider/model`. */
export function modelsOf(settings: Settings): string[] {
  const listed = [...settings['chat.providers']].flatMap(([name, { value }]) =>
    value.models.map((model) => `${name}/${model}`),
  );
  const chosen = settings['chat.model'].value;
  return chosen && !listed.includes(chosen) ? [chosen, ...listed] : listed;
}

export function defaultModel(settings: Settings): string {
  return settings['chat.model'].value || (modelsOf(settings)[0] ?? '');
}

/** Without its vendor, punctuation and date, so that `Claude Sonnet 4.5 (copilot)` meets `claude-sonnet-4-5-20250929`. */
function plainName(model: string): string {
  return model
    .toLowerCase()
    .replace(/\([^()]*\)|^.*\/|[-:](latest|\d{8}|\d{4}-\d\d-\d\d)$/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** The first of the models that a file asks for that the user has. A workspace's file stays with the provider in use. */
export function matchModel(
  file: { models?: readonly string[]; inWorkspace: boolean } | undefined,
  settings: Settings,
  inUse = defaultModel(settings),
): string | undefined {
  if (!file?.models?.length) return undefined;
  const models = modelsOf(settings).filter((model) => !file.inWorkspace || providerOf(model) === providerOf(inUse));
  return file.models
    .map((name) => (models.includes(name) ? name : models.find((model) => plainName(model) === plainName(name))))
    .find(Boolean);
}
