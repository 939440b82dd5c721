import { isDeepStrictEqual } from 'node:util';
import type { UrlApproval } from '../../preload/contract/permissions.ts';
import type { SettingsFiles } from '../settings/settings-files.ts';
import type { Store } from '../settings/store.ts';
import { mistakeInPattern, type UrlRuleValue, valueFor } from '../settings/url-patterns.ts';

const SETTING = 'chat.tools.urls.autoApprove';

interface Lists {
  store: Pick<Store, 'get' | 'set'>;
  settingsFiles: Pick<SettingsFiles, 'read' | 'update'>;
}

/** The rules that a card saved, and that the user has not changed since. */
export function savedRules({ store, settingsFiles }: Lists): Map<string, UrlRuleValue> {
  const written = settingsFiles.read(null)[SETTING];
  return new Map(
    Object.entries(store.get('savedUrlRules')).filter(([key, value]) =>
      isDeepStrictEqual(written.get(key)?.value, value),
    ),
  );
}

/** Adds an approval to the user's settings: after their own rules, so that none of them is changed or outranked. */
export async function saveUrlRules(lists: Lists, { patterns, steps }: UrlApproval): Promise<void> {
  const { store, settingsFiles } = lists;
  const [written, saved] = [settingsFiles.read(null)[SETTING], savedRules(lists)];
  const entries = patterns.map((pattern): [string, UrlRuleValue] => {
    let key = pattern;
    // A final slash makes another key of the same meaning.
    while (written.has(key) && !saved.has(key)) key += '/';
    const [request, response] = (['request', 'response'] as const).map(
      (step) => steps.includes(step) || valueFor(saved.get(key), step),
    );
    return [key, (request && response) || (request ? { approveRequest: true } : { approveResponse: true })];
  });
  await settingsFiles.update(
    entries.map(([key, value]) => [[SETTING, key], value]),
    'last',
  );
  await store.set('savedUrlRules', { ...store.get('savedUrlRules'), ...Object.fromEntries(entries) });
}

/** Takes out of the user's settings what cards have saved, and nothing that the user wrote. */
export async function forgetSavedUrlRules(lists: Lists, only?: readonly string[]): Promise<void> {
  const goes = (key: string): boolean => only?.includes(key) ?? true;
  const keys = [...savedRules(lists).keys()].filter(goes);
  if (keys.length > 0) await lists.settingsFiles.update(keys.map((key) => [[SETTING, key], undefined]));
  const kept = Object.entries(lists.store.get('savedUrlRules')).filter(([key]) => !goes(key));
  await lists.store.set('savedUrlRules', Object.fromEntries(kept));
}

export async function trustDomain(store: Lists['store'], text: string): Promise<void> {
  const pattern = text.trim();
  const mistake = mistakeInPattern(pattern);
  if (mistake) throw new Error(`${JSON.stringify(pattern)} cannot be trusted: ${mistake}.`);
  await store.set('trustedDomains', [...new Set([...store.get('trustedDomains'), pattern])]);
}
