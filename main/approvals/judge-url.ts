import { type Approval, type UrlEffect, urlStep, type UrlStep } from '../../preload/contract/permissions.ts';
import type { SettingSource } from '../../preload/contract/settings.ts';
import type { Settings, Sourced } from '../settings/resolve.ts';
import {
  hostOf,
  matchUrl,
  readPattern,
  type UrlPattern,
  type UrlRuleValue,
  valueFor,
} from '../settings/url-patterns.ts';
import { isLocalSuffix, isPrivateHost } from './addresses.ts';
import { allowed, byApproval, type Finding, firm, flagged, type Rules, sourceWords, uncovered } from './findings.ts';

/** `secret` names a known secret that the address holds. */
export type UrlFact = UrlEffect & { secret?: string };

/** `*`, or as good as that: `*.com`. */
function isCatchAll({ labels, anyDepth }: UrlPattern): boolean {
  const named = labels.filter((label) => label !== '*');
  return named.length === 0 || (anyDepth && named.length === 1 && !named.some(isLocalSuffix));
}

/** A final slash makes no other address, as in a pattern. Another scheme does. */
function isSameAddress(from: URL, to: URL): boolean {
  const bare = ({ origin, pathname, search }: URL): string => origin + pathname.replace(/\/$/, '') + search;
  return bare(from) === bare(to);
}

/** The first match wins, so the layer that counts for more goes first. */
export const byUrlPrecedence = (a: { source: SettingSource }, b: { source: SettingSource }): number =>
  Number(a.source === 'user') - Number(b.source === 'user');

/** In the order in which they are tried. */
export function urlRules(settings: Settings): [pattern: string, rule: Sourced<UrlRuleValue>][] {
  return [...settings['chat.tools.urls.autoApprove']].toSorted(([, a], [, b]) => byUrlPrecedence(a, b));
}

export function judgeUrl(fact: UrlEffect, { settings, approvals, trustedDomains = [] }: Rules): Finding {
  const { step, resolvesTo, redirectedFrom } = fact;
  if (fact.kept) return allowed('Fetched earlier in this chat, so nothing is sent');
  const url = new URL(fact.subject);
  const isPrivate = resolvesTo !== undefined || isPrivateHost(url);
  let passedOver: string | undefined;
  const covers = (text: string): boolean => {
    const pattern = readPattern(text);
    if ('mistake' in pattern || matchUrl(pattern, url) !== 'yes') return false;
    if (!isPrivate || !isCatchAll(pattern)) return true;
    passedOver ??= text;
    return false;
  };

  for (const [key, { value, source }] of urlRules(settings)) {
    const name = `${key} (chat.tools.urls.autoApprove in ${sourceWords[source]})`;
    const approves = valueFor(value, step);
    if (approves && covers(key)) return allowed(`Allowed by ${name}`);
    if (approves !== false) continue;
    const pattern = readPattern(key);
    if ('mistake' in pattern) return firm(`Addresses ask until ${name} is mended`);
    if (matchUrl(pattern, url) !== 'no') return firm(`Set to ask by ${name}`);
  }

  for (const offer of approvals) {
    const { approval } = offer;
    const pattern = approval.kind === 'urls' && approval.steps.includes(step) && approval.patterns.find(covers);
    if (pattern) return byApproval(`${step === 'request' ? 'requests to' : 'responses from'} ${pattern}`, offer);
  }
  if (step === 'request') {
    const trusted = trustedDomains.find(covers);
    if (trusted) return allowed(`${trusted} is a trusted domain`);
    if (redirectedFrom && isSameAddress(new URL(redirectedFrom), url))
      return allowed('The same address as the one that redirected to it');
    if (!isPrivate) return uncovered('The site gets all that the address holds');
  } else if (!resolvesTo && !passedOver) {
    return uncovered('It may hold text from strangers, which could steer the model');
  }
  const where = `${resolvesTo ? `${hostOf(url)} leads to ${resolvesTo}, on` : 'On'} this computer or a private network`;
  return flagged(passedOver ? `${where}, which ${passedOver} does not cover` : where);
}

/** One approval for all the addresses that ask: for themselves or their domains, and for this step or both. */
export function urlApprovals(facts: readonly UrlEffect[], rules: Rules): Approval[] {
  const asking = facts.filter((fact) => judgeUrl(fact, rules).outcome !== 'allowed');
  const [first] = asking;
  if (!first) return [];
  const other: UrlStep = first.step === 'request' ? 'response' : 'request';
  const isBarred = asking.some((fact) => judgeUrl({ ...fact, step: other }, rules).firm);
  const choices = isBarred ? [[first.step]] : [[first.step], urlStep.options];
  const urls = asking.map(({ subject }) => new URL(subject));
  const domains = [...new Set(urls.map(({ origin }) => origin))];
  const pages = [...new Set(urls.map((url) => url.origin + url.pathname.replaceAll('*', '%2A').replace(/\/$/, '')))];
  return choices.flatMap((steps): Approval[] => [
    // The pattern of a site's front page is that of the whole site.
    ...(pages.some((page) => domains.includes(page))
      ? []
      : [{ kind: 'urls', extent: 'url', patterns: pages, steps } as const]),
    { kind: 'urls', extent: 'domain', patterns: domains, steps },
  ]);
}
