import { urlStep } from '../../preload/contract/permissions.ts';
import type { SettingSource } from '../../preload/contract/settings.ts';
import { withinTimeLimit } from '../settings/bounded-regex.ts';
import type { Settings } from '../settings/resolve.ts';
import { matchUrl, readPattern, type UrlPattern, valueFor } from '../settings/url-patterns.ts';
import { isPrivateHost } from './addresses.ts';
import { type CommandRule, commandRules } from './command-rules.ts';
import { editRule, globsOf } from './edit-rules.ts';
import { urlRules } from './judge-url.ts';

/** By a rule's key, the rule that decides in its place. A rule that loses only some of its cases is not among them. */
export type Shadows = Map<string, { entry: string; source: SettingSource }>;

/** Stands for a wildcard. Only another wildcard matches it. */
const ANY = 'zq7any';
const MAX_SAMPLES = 64;

/** A rule that asks beats one that allows, wherever it stands. */
export function commandShadows(settings: Settings): Shadows {
  const rules = commandRules(settings).rules.filter(({ mistake, line }) => !mistake && !line);
  const asking = rules.filter(({ approve }) => !approve);
  const covers = ({ pattern, words }: CommandRule, allowing: CommandRule): boolean =>
    pattern
      ? [allowing.key, `${allowing.key} ${ANY}`].every((text) => pattern.test(text))
      : words.every((word, index) => word === allowing.words[index]);
  const shadows: Shadows = new Map();
  try {
    withinTimeLimit(() => {
      for (const rule of rules.filter(({ approve, pattern }) => approve && !pattern)) {
        const winner = asking.find((other) => covers(other, rule));
        if (winner) shadows.set(rule.key, { entry: winner.key, source: winner.source });
      }
    });
  } catch {
    // The tester names a regular expression that is too slow.
  }
  return shadows;
}

/** Addresses at the edges of what a pattern covers. */
function addressesOf({ protocol, labels, anyDepth, port, path }: UrlPattern): URL[] {
  const isNumeric = labels.length === 4 && labels.every((label) => /^(\d+|\*)$/.test(label));
  const host = labels.join('.').replaceAll('*', isNumeric ? '251' : ANY);
  const hosts = host ? [host, ...(anyDepth ? [`${ANY}.${ANY}.${host}`] : [])] : [`${ANY}.${ANY}`];
  const route = path.replaceAll('*', `${ANY}/${ANY}`);
  return (protocol ? [protocol] : ['http:', 'https:']).flatMap((scheme) =>
    hosts.flatMap((name) => URL.parse(`${scheme}//${name}:${port === '*' ? 54_321 : port}${route}`) ?? []),
  );
}

/** The first match wins, and a workspace's rules come first. */
export function urlShadows(settings: Settings): Shadows {
  const rules = urlRules(settings).flatMap(([entry, rule]) => {
    const pattern = readPattern(entry);
    return 'mistake' in pattern ? [] : [{ entry, ...rule, pattern, site: pattern.labels.slice(-2).join('.') }];
  });
  const shadows: Shadows = new Map();
  for (const [index, { entry, value, pattern, site }] of rules.entries()) {
    const addresses = addressesOf(pattern);
    const covering = rules
      .slice(0, index)
      .filter((other) => other.site === site || other.pattern.labels.length < 2)
      .filter((other) => addresses.length > 0 && addresses.every((url) => matchUrl(other.pattern, url) === 'yes'));
    const winners = urlStep.options
      .filter((step) => valueFor(value, step) !== undefined)
      .map((step) =>
        covering.find((other) => {
          const approves = valueFor(other.value, step);
          // A catch-all allows no private address.
          return approves ? other.pattern.labels.length > 1 || !addresses.some(isPrivateHost) : approves === false;
        }),
      );
    const first = covering.find((other) => winners.includes(other));
    if (first && winners.every(Boolean)) shadows.set(entry, { entry: first.entry, source: first.source });
  }
  return shadows;
}

/** Paths at the edges of what a glob covers. None for a glob with more than stars and braces. */
function pathsOf(glob: string, allows: boolean): string[] {
  if (/[?[(\\]/.test(glob)) return [];
  const paths = [];
  const open = globsOf(glob, allows);
  for (const each of open) {
    if (open.length > MAX_SAMPLES * 4) return [];
    const wildcard = /\{([^{}]*)\}|\*\*\/?|\*/.exec(each);
    const [[found, listed], index] = [wildcard ?? [], wildcard?.index ?? 0];
    const deep = { '**/': ['', `${ANY}/${ANY}/`], '**': [ANY, `${ANY}/${ANY}`] }[found ?? ''];
    if (found === undefined) paths.push(each);
    else
      for (const piece of listed?.split(',') ?? deep ?? [ANY])
        open.push(each.slice(0, index) + piece + each.slice(index + found.length));
  }
  return paths.length > MAX_SAMPLES ? [] : paths;
}

/** The last match wins. That a rule which asks also matches in another case does not save it. */
export function fileShadows(settings: Settings): Shadows {
  const rules = [...settings['chat.tools.edits.autoApprove']];
  const places = new Map(rules.map(([glob], index) => [glob, index]));
  const shadows: Shadows = new Map();
  for (const [index, [glob, { value, source }]] of rules.entries()) {
    for (const path of pathsOf(glob, value)) {
      const winner = editRule([path], settings);
      if (winner === 'unusable') return new Map();
      const isDefault = source === 'default' && winner?.source === 'default';
      if (!winner || isDefault || (places.get(winner.glob) ?? 0) <= index) {
        shadows.delete(glob);
        break;
      }
      shadows.set(glob, { entry: winner.glob, source: winner.source });
    }
  }
  return shadows;
}
