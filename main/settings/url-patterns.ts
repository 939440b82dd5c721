import { isIPv4 } from 'node:net';
import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { z } from 'zod';
import type { UrlStep } from '../../preload/contract/permissions.ts';

export const urlRule = z.union(
  [z.boolean(), z.strictObject({ approveRequest: z.boolean(), approveResponse: z.boolean() }).partial()],
  'expected true, false, or an object with approveRequest and approveResponse',
);
export type UrlRuleValue = z.infer<typeof urlRule>;

/** What a rule says of one step, if anything. */
export function valueFor(rule: UrlRuleValue | undefined, step: UrlStep): boolean | undefined {
  return typeof rule === 'object' ? rule[step === 'request' ? 'approveRequest' : 'approveResponse'] : rule;
}

export interface UrlPattern {
  /** Undefined for both http and https. */
  protocol?: string;
  /** The host's labels, less a leading `*`, which `anyDepth` stands for. */
  labels: string[];
  anyDepth: boolean;
  /** Empty for the scheme's own. */
  port: string;
  path: string;
}

const SHAPE = /^(?:([^/:]*):\/\/)?(\[[^\]]*\]|[^/:?#@\\]+)(?::(\d{1,5}|\*))?(\/[^?#]*)?(?:[?#].*)?$/;
const isNumeric = (labels: readonly string[]): boolean =>
  labels.length === 4 && labels.every((label) => /^(\d+|\*)$/.test(label));

/** Without the final dot, which names the same host. */
export const hostOf = (url: URL): string => url.hostname.replace(/\.$/, '');

export function readPattern(text: string): UrlPattern | { mistake: string } {
  const [, scheme = '*', host, port = '', path = ''] = SHAPE.exec(text.trim() === '*' ? '*:*' : text.trim()) ?? [];
  if (host === undefined) return { mistake: 'write it as [scheme://]host[:port][/path]' };
  if (!/^(https?|\*)$/i.test(scheme)) return { mistake: 'only http and https are fetched' };
  const protocol = scheme === '*' ? undefined : `${scheme.toLowerCase()}:`;
  const rest = { protocol, port, path: new URL(`http://host${path}`).pathname };
  if (host.includes('*') && isNumeric(host.split('.'))) return { ...rest, labels: host.split('.'), anyDepth: false };
  const parsed = URL.parse(`http://${host}`);
  if (!parsed) return { mistake: `${host} is not a host name` };
  const all = hostOf(parsed).split('.');
  const anyDepth = all[0] === '*';
  const labels = all.every((label) => label === '*') ? [] : all.slice(Number(anyDepth));
  if (labels.includes('')) return { mistake: `${host} is not a host name; *.example.com covers subdomains` };
  if (labels.slice(-2).some((label) => label.includes('*')))
    return { mistake: 'this * would also match other people’s domains; *.example.com covers subdomains' };
  return { ...rest, labels, anyDepth };
}

/** Whether `text` is these pieces with anything between them. It takes linear time, where a regex would not. */
function fits(text: string, [first = '', ...others]: readonly string[]): boolean {
  const last = others.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of others) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.slice(at).endsWith(last);
}

function coversHost({ labels, anyDepth }: UrlPattern, host: string): boolean {
  const given = host.split('.');
  const extra = given.length - labels.length;
  if (extra < 0 || (extra > 0 && !anyDepth) || (isNumeric(labels) && !isIPv4(host))) return false;
  return labels.every((label, index) => fits(given[extra + index] ?? '', label.split('*')));
}

/** Servers differ in how they read a path: as RFC 3986 says, or decoding it first and dropping `;` parameters. */
const readings: ((path: string) => string)[] = [
  (path) =>
    path.replace(/%[\da-f]{2}/gi, (code) => (/[\w.~*-]/.test(unescape(code)) ? unescape(code) : code.toUpperCase())),
  (path) => {
    const plain = unescape(unescape(path))
      .replaceAll('\\', '/')
      .replace(/;[^/]*/g, '');
    return plain && posix.normalize(plain);
  },
];

function coversPath(pattern: string, path: string, read: (path: string) => string): boolean {
  const trimmed = (text: string): string => text.slice(0, text.split('').findLastIndex((each) => each !== '/') + 1);
  const pieces = trimmed(pattern).split('*').map(read);
  const given = trimmed(read(path));
  return fits(given, pieces) || fits(given, [...pieces.slice(0, -1), `${pieces.at(-1)}/`, '']);
}

/** `perhaps` is for a path that only some servers would take to be inside the pattern's. */
export function matchUrl(pattern: UrlPattern, url: URL): 'yes' | 'perhaps' | 'no' {
  const { protocol = url.protocol, port, path } = pattern;
  const host = hostOf(url);
  const ports = ['*', url.port, url.port || (url.protocol === 'https:' ? '443' : '80')];
  if (protocol !== url.protocol || !ports.includes(port) || !coversHost(pattern, host)) return 'no';
  const folded = (text: string): string => (host === 'github.com' ? text.toLowerCase() : text);
  const covering = readings.filter((read) => coversPath(path, url.pathname, (text) => folded(read(text))));
  if (covering.length === 0) return 'no';
  return covering.length === readings.length ? 'yes' : 'perhaps';
}

export function mistakeInPattern(text: string): string | undefined {
  const pattern = readPattern(text);
  return 'mistake' in pattern ? pattern.mistake : undefined;
}
