import type { Flag, ShownSetting, ShownValue } from '../../preload/contract/settings-screen.ts';
import { approves, type CommandRuleValue, matchesLine } from '../settings/command-keys.ts';
import { present } from '../settings/presentation.ts';
import { identify, type Layers, resolveSettings, type Settings, type Sourced } from '../settings/resolve.ts';
import { declarations, PROFILE_KEY, type SettingKey } from '../settings/schema.ts';
import { type UrlRuleValue, valueFor } from '../settings/url-patterns.ts';
import { sourceWords } from './findings.ts';
import { byUrlPrecedence } from './judge-url.ts';
import { listRules } from './rule-list.ts';
import { commandShadows, fileShadows, type Shadows, urlShadows } from './shadows.ts';

const COMMANDS = 'chat.tools.terminal.autoApprove';
const FORMER_COMMANDS = 'chat.agent.terminal.autoApprove';
const URLS = 'chat.tools.urls.autoApprove';
/** Each rule is compared with all the others. */
const MAX_COMPARED = 500;

const NONE = { assignments: [], problems: [] };

const shadowFinders: Partial<Record<string, (settings: Settings) => Shadows>> = {
  [COMMANDS]: commandShadows,
  [URLS]: urlShadows,
  'chat.tools.edits.autoApprove': fileShadows,
};

/** Providers hold keys, which the window must not get, and have their own set-up. */
const isShown = (key: string): boolean =>
  key !== 'chat.providers' && key !== FORMER_COMMANDS && (key === PROFILE_KEY || !key.includes('.terminalProfile.'));

/** What every layer says of one setting, with a flag on what is not in force. */
function valuesOf(key: string, layers: Layers, settings: Settings, pending: ReadonlySet<string>): ShownValue[] {
  const declaration = declarations.get(key);
  if (!declaration) return [];
  const defaults = declaration.table
    ? Object.entries(declaration.default).map(([entry, value]) => ({ key, entry, value }))
    : [{ key, value: declaration.default }];
  const written = (['user', 'workspace', 'policy'] as const).flatMap((source) => {
    const own = layers[source].assignments.filter((assignment) => assignment.key === key);
    // Of a key that stands twice, the last counts.
    return [...new Map(own.map((assignment) => [assignment.entry, { ...assignment, source }])).values()];
  });
  const resolved = settings[key as SettingKey] as Sourced<unknown> & ReadonlyMap<string, Sourced<unknown>>;
  const flagOf = (shown: ShownValue): Flag | undefined => {
    const { entry, source } = shown;
    const mistake = entry === undefined ? undefined : declaration.checkEntry?.(entry);
    if (source === 'workspace' && pending.has(identify(shown)))
      return { kind: 'waiting', text: 'It applies once you accept it' };
    if (mistake) return { kind: 'dead', text: mistake };
    const winner = (entry === undefined ? resolved : resolved.get(entry))?.source ?? source;
    if (winner === source) return undefined;
    const repeats = source === 'workspace' && winner !== 'policy';
    return { kind: 'shadowed', text: `${repeats ? 'The same as in' : 'Replaced by'} ${sourceWords[winner]}` };
  };
  const values = [...defaults.map((each): ShownValue => ({ ...each, source: 'default' })), ...written].map((shown) => ({
    ...shown,
    flag: flagOf(shown),
  }));
  // What an unreadable policy is taken to say stands in no layer.
  return declaration.table || values.some(({ flag }) => !flag)
    ? values
    : [...values, { key, value: resolved.value, source: resolved.source }];
}

/** With the default rules, which are no entries of the setting, and each value in its shortest form. */
function commandValues(written: ShownValue[], settings: Settings): ShownValue[] {
  const defaults = listRules(resolveSettings({ user: NONE, workspace: NONE, policy: NONE }, []));
  const inForce = new Set(listRules(settings).map(({ key, source }) => `${source} ${key}`));
  const ignored = settings['chat.tools.terminal.ignoreDefaultAutoApproveRules'].value;
  const keysOf = (values: ShownValue[]): Set<string | undefined> =>
    new Set(values.map(({ entry }) => entry?.toLowerCase()));
  const inherited = keysOf(written.filter(({ value }) => value !== null));
  for (const { key } of defaults) inherited.add(key.toLowerCase());
  const former = settings[FORMER_COMMANDS];
  const flagOf = ({ key, entry = '', value, source }: ShownValue): Flag | undefined => {
    if (key === COMMANDS && former.get(entry)?.source === source)
      return { kind: 'shadowed', text: `Replaced by the same key in ${FORMER_COMMANDS}` };
    if (value === null && !inherited.has(entry.toLowerCase()))
      return { kind: 'dead', text: 'there is no rule with this key to remove' };
    return undefined;
  };
  return [
    ...defaults.map(({ key: entry, approve, note }): ShownValue => {
      const text = ignored ? 'The default rules are ignored' : 'Replaced by a rule with the same key';
      const flag = inForce.has(`default ${entry}`) ? undefined : ({ kind: 'shadowed', text } as const);
      return { key: COMMANDS, entry, value: approve, source: 'default', note, flag };
    }),
    ...written.map((shown): ShownValue => {
      const rule = shown.value as CommandRuleValue;
      const short = matchesLine(rule) ? rule : (approves(rule) ?? null);
      return { ...shown, value: shown.flag?.kind === 'waiting' ? rule : short, flag: shown.flag ?? flagOf(shown) };
    }),
  ];
}

function urlValue(shown: ShownValue): ShownValue {
  if (shown.flag) return shown;
  const request = valueFor(shown.value as UrlRuleValue, 'request');
  if (request !== valueFor(shown.value as UrlRuleValue, 'response')) return shown;
  return request === undefined
    ? { ...shown, flag: { kind: 'dead', text: 'it sets neither approveRequest nor approveResponse' } }
    : { ...shown, value: request };
}

/** Every setting as the settings screen shows it. `settings` is what `layers` resolve to. */
export function listSettings(layers: Layers, settings: Settings): ShownSetting[] {
  const pending = new Set(settings.pending.map(identify));
  const all = (key: string): ShownValue[] => valuesOf(key, layers, settings, pending);
  return [...declarations]
    .filter(([key]) => isShown(key))
    .map(([key, declaration]): ShownSetting => {
      let values = all(key);
      if (key === COMMANDS) values = commandValues([...values, ...all(FORMER_COMMANDS)], settings);
      if (key === URLS) values = values.map(urlValue).toSorted(byUrlPrecedence);
      const shown = present(key, declaration);
      if (key in shadowFinders && values.filter(({ source }) => source !== 'default').length > MAX_COMPARED)
        return { ...shown, values, remark: `Shadowed rules are flagged only in lists of up to ${MAX_COMPARED}.` };
      const shadows = shadowFinders[key]?.(settings);
      const withShadow = (each: ShownValue): ShownValue => {
        const by = each.flag || (key === COMMANDS && each.value !== true) ? undefined : shadows?.get(each.entry ?? '');
        return by
          ? {
              ...each,
              flag: { kind: 'shadowed', text: `${by.entry} in ${sourceWords[by.source]} decides instead`, by },
            }
          : each;
      };
      return { ...shown, values: values.map(withShadow) };
    });
}
