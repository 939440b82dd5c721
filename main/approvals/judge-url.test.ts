import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { UrlEffect } from '../../preload/contract/permissions.ts';
import { resolveSettings } from '../settings/resolve.ts';
import { matchUrl, mistakeInPattern, readPattern } from '../settings/url-patterns.ts';
import { isPrivateAddress, isPrivateHost, webUrl } from './addresses.ts';
import { decide } from './decide.ts';
import type { Rules } from './findings.ts';
import { offersFor } from './offers.ts';
import { secretFinder } from './secrets-in-text.ts';

const layer = (rules: object = {}) => ({
  assignments: Object.entries(rules).map(([entry, value]) => ({ key: 'chat.tools.urls.autoApprove', entry, value })),
  problems: [],
});
const rulesOf = (user: object, trustedDomains: string[] = [], workspace?: object): Rules => ({
  settings: resolveSettings({ user: layer(user), workspace: layer(workspace), policy: layer() }, []),
  level: 'ask',
  approvals: [],
  trustedDomains,
});
const steps = (url: string, rules: Rules) =>
  (['request', 'response'] as const)
    .map((step) => decide(callOf(webUrl(url).href, { step }), rules).decision)
    .join(' ');
const callOf = (subject: string, more?: Partial<UrlEffect>) => ({
  toolNames: [],
  facts: [{ kind: 'fetch', step: 'request', subject, ...more } as const],
});

test('the example of VS Code’s manual works as written', () => {
  const rules = rulesOf(
    {
      'https://www.example.com': false,
      'https://*.contoso.com/*': true,
      'https://example.com/api/*': { approveRequest: true, approveResponse: false },
    },
    ['*.example.com'],
  );
  expect(steps('https://www.example.com/a', rules)).toBe('ask ask');
  expect(steps('https://docs.eu.contoso.com/a/b?c', rules)).toBe('allow allow');
  expect(steps('https://example.com/api/users', rules)).toBe('allow ask');
  expect(steps('https://trusted.example.com', rules)).toBe('allow ask');
  expect(steps('https://example.org', rules)).toBe('ask ask');
});

test.each<[pattern: string, covered: string[], others: string[]]>([
  [
    'https://example.com',
    ['HTTPS://EXAMPLE.com/A', 'https://example.com:443', 'https://example.com./', 'https://ｅxample。com'],
    [
      'http://example.com',
      'https://example.com:8443',
      'https://www.example.com',
      'https://notexample.com',
      'https://example.com.evil.test',
      'https://evil.test/example.com',
      'https://evil.test\\@example.com',
      'https://evil.test#@example.com',
      'https://evil.test?.example.com',
      'https://еxample.com',
    ],
  ],
  ['*.example.com', ['http://example.com', 'a.b.example.com'], ['aexample.com', 'evil.test/a.example.com']],
  ['docs-*.example.com', ['docs-v2.example.com'], ['docs-a.b.example.com', 'docs-.evil.test/.example.com']],
  ['bücher.example', ['xn--bcher-kva.example', 'BÜCHER.example'], ['bucher.example']],
  ['example.com:*', ['example.com', 'example.com:8080'], ['example.com.evil.test:80']],
  ['example.com:8080', ['example.com:8080/a'], ['example.com', 'example.com:808']],
  [
    'example.com/api/',
    ['example.com/api', 'example.com/api/x?y#z', 'example.com/%61pi', 'example.com/x/../api', 'example.com/api/a%2Fb'],
    [
      'example.com/apix',
      'example.com/API',
      'example.com/api/../admin',
      'example.com/api/%2e%2e/admin',
      'example.com/api/..%2fadmin',
      'example.com/api/..%5cadmin',
      'example.com/api/%252e%252e/admin',
      'example.com/api/..;/admin',
      'example.com/?/api',
    ],
  ],
  ['example.com/api/*', ['example.com/api/a/b'], ['example.com/api', 'example.com/api/', 'example.com/apix/a']],
  ['example.com/*/docs', ['example.com/a/b/docs/c'], ['example.com/a/docsx']],
  ['github.com/Owner/Name', ['github.com/owner/name/issues'], ['github.com/owner/name2']],
  ['127.0.0.1', ['2130706433', '0x7f.1', '0177.0.0.1', '127.1'], ['127.0.0.1.evil.test', '127.0.0.10']],
  ['192.168.*.*', ['192.168.1.20'], ['192.168.evil.test', '192.169.1.1']],
  ['http://[::1]:*', ['http://[0:0::1]:3000'], ['http://[::2]']],
  ['*', ['http://example.com:81/a', '8.8.8.8'], ['localhost:3000', '2130706433', '169.254.0.7', '[::ffff:10.0.0.1]']],
  ['*://*.*/*', ['example.com/a'], ['10.0.0.1/a', 'printer.local/a', 'wiki/a']],
  ['*.localhost:*', ['http://app.localhost:3000'], ['http://localhost.evil.test']],
])('%s covers what it names and no look-alike', (pattern, covered, others) => {
  const passes = (url: string) => steps(url, rulesOf({ [pattern]: true })) === 'allow allow';
  expect([...covered, ...others].filter(passes)).toEqual(covered);
});

test.each([
  ['https://example.com@evil.test', /user name/],
  ['https://example.com:pw@evil.test', /user name/],
  ['file:///etc/hosts', /read_file/],
  ['javascript:alert(1)', /Only http/],
  ['https://*.com', /not a web address/],
  ['/etc/hosts', /not a web address/],
  ['', /not a web address/],
  [`https://example.com/${'a'.repeat(8000)}`, /8,000/],
])('%.40s is never fetched', (url, why) => expect(() => webUrl(url)).toThrow(why));

test('a host pattern never matches outside its labels', async () => {
  const labels = fc.array(fc.stringMatching(/^[ab][ab-]?$/), { minLength: 1, maxLength: 4 });
  const glue = fc.constantFrom('.', '', '-', '/', '@', '\\', '#', '?', '%2e', ':1/');
  const property = fc.property(labels, labels, glue, fc.boolean(), fc.boolean(), (own, other, between, wild, front) => {
    const name = own.join('.');
    const url = URL.parse(`https://${(front ? [other.join('.'), name] : [name, other.join('.')]).join(between)}`);
    const pattern = readPattern(`${wild ? '*.' : ''}${name}:*`);
    if ('mistake' in pattern) throw new Error(pattern.mistake);
    if (!url) return;
    const isInside = url.hostname === name || (wild && url.hostname.endsWith(`.${name}`));
    expect(matchUrl(pattern, url)).toBe(isInside ? 'yes' : 'no');
  });
  await fc.assert(property, { seed: 7, numRuns: 3000 });
});

test('a rule that asks is not evaded by spelling, and a broken one asks for everything', () => {
  const rules = rulesOf({ 'example.com/admin': false, '*': true });
  for (const path of ['./admin', '/%61dmin/x', '//admin', '/a/..%2fadmin', '/admin;x'])
    expect(steps(`https://example.com${path}`, rules), path).toBe('ask ask');
  expect(steps('example.com/administer', rules)).toBe('allow allow');
  expect(steps('example.org', rulesOf({ 'example.*': false, '*': true }))).toBe('ask ask');
  for (const pattern of ['*example.com', 'example.*', 'ftp://a.b', 'a@b.c', '.example.com', '', 'a b'])
    expect(mistakeInPattern(pattern), pattern).toBeDefined();
});

test('the first rule with a value for the step wins, and a workspace can only tighten unaccepted', () => {
  const user = { 'a.test/x': { approveResponse: false }, 'a.test': true, 'a.test/y': false };
  expect(['a.test/x', 'a.test/y'].map((url) => steps(url, rulesOf(user)))).toEqual(['allow ask', 'allow allow']);
  expect(steps('a.test/z', rulesOf(user, [], { 'a.test/z': false }))).toBe('ask ask');
  expect(steps('b.test', rulesOf(user, [], { 'b.test': { approveRequest: true } }))).toBe('ask ask');
  for (const value of [{}, { approveRequest: false }, { approveResponse: false }])
    expect(steps('a.test/x', rulesOf(user, [], { 'a.test/x': value }))).toMatch(/ask$/);
});

test('a yes extends to a redirect that only changes a final slash, unless a rule asks', () => {
  const passes = (to: string, rules = {}) =>
    decide(callOf(to, { redirectedFrom: 'http://a.test/x?q' }), rulesOf(rules)).decision === 'allow';
  const others = ['https://a.test/x?q', 'http://a.test:81/x?q', 'http://a.test/x/', 'http://a.test/x/y?q'];
  expect(['http://a.test/x/?q', ...others].filter((to) => passes(to))).toEqual(['http://a.test/x/?q']);
  expect(passes('http://a.test/x/?q', { 'a.test/x': false })).toBe(false);
});

test('private addresses are known in every form', () => {
  const local = ['0.0.0.0', '10.1.2.3', '100.64.0.1', '172.31.0.1', '169.254.0.7', '::', '::1', 'fd00::1', 'fe80::1'];
  const wrapped = ['::ffff:7f00:1', '::ffff:192.168.0.1', '64:ff9b::a00:1'];
  const open = ['8.8.8.8', '172.32.0.1', '2606:4700::1', '::ffff:8.8.8.8', '64:ff9b::808:808'];
  expect([...local, ...wrapped, ...open].filter(isPrivateAddress)).toEqual([...local, ...wrapped]);
  expect(['LOCALHOST.', '0', '0xa9.0xfe.7', 'a.internal'].every((host) => isPrivateHost(webUrl(host)))).toBe(true);
  const call = callOf('https://a.example.com/', { resolvesTo: '10.0.0.1' });
  const decisions = ['*', '*.com', '*.example.com'].map((key) => decide(call, rulesOf({ [key]: true })).decision);
  expect(decisions).toEqual(['ask', 'ask', 'allow']);
});

test('a card offers only what would take effect, and no wildcard that an address smuggles in', () => {
  const offered = (url: string, rules: object) =>
    offersFor(callOf(url), rulesOf(rules), ['chat']).map(({ approval }) => Object.values(approval).slice(2).join(' '));
  expect(offered('https://a.test/*/?q', {})).toEqual([
    'https://a.test/%2A request',
    'https://a.test request',
    'https://a.test/%2A request,response',
    'https://a.test request,response',
  ]);
  expect(offered('https://a.test/', { 'a.test': { approveResponse: false } })).toEqual(['https://a.test request']);
  expect(offered('https://a.test/', { 'a.test': false })).toEqual([]);
});

test('a secret is found in a URL however it is encoded and wherever it starts', async () => {
  const property = fc.property(fc.stringMatching(/^[\w+/=~?-]{24,48}$/), fc.string(), fc.string(), (value, a, b) => {
    const whole = Buffer.from(a + value + b);
    const forms = [
      encodeURIComponent(encodeURIComponent(value)),
      Buffer.from(value).toString('hex').replace(/../g, '%$&'),
      encodeURIComponent(whole.toString('base64')),
      whole.toString('base64url'),
      whole.toString('hex'),
    ];
    for (const form of forms)
      expect(secretFinder([{ name: 'KEY', value }])(`https://a.test/?q=${form}`)?.name).toBe('KEY');
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
  expect(secretFinder([{ name: 'key', value: 'ollama' }])('https://ollama.com/docs')).toBeUndefined();
});
