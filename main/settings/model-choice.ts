import type { ProviderConfig } from '../../preload/contract/models.ts';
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
