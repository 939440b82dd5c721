import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, afterEach, beforeEach, expect, test } from 'vitest';
import { type GitServer, startGitServer } from '../../e2e/support/git-server.ts';
import { nodeNetwork } from '../../e2e/support/network.ts';
import { createScratch, type Scratch } from '../../e2e/support/scratch.ts';
import { Children } from '../processes/children.ts';
import { listFiles } from '../workspace/search.ts';
import { Repositories, REPOSITORY_LIMITS } from './repositories.ts';
import { placeIn, repositoryUrl } from './repository-address.ts';
import { sealedGit } from './sealed-git.ts';

const MB = 1024 * 1024;
const children = new Children(join(import.meta.dirname, '../processes/reaper-main.ts'));
const never = new AbortController().signal;
let server: GitServer;
let scratch: Scratch;
let folder: string;
let progress: string[];

beforeEach(async () => {
  [server, scratch, progress] = [await startGitServer(), createScratch(), []];
  folder = join(scratch.home, 'cache');
});
afterEach(() => server.close().then(scratch.remove));
afterAll(() => children.release());

function create(limits = {}, variables = {}) {
  const environment = { login: async () => ({ ...scratch.variables, ...variables }) };
  const network = nodeNetwork({ 'git.test': '127.0.0.1' });
  return new Repositories(folder, { environment, children }, network, { ...REPOSITORY_LIMITS, ...limits });
}
const tryOpen = (repositories: Repositories, name: string, signal = never) =>
  repositories.open(new URL(name, server.origin).href, { signal, onProgress: (text) => progress.push(text) });
async function open(repositories: Repositories, name: string) {
  const opened = await tryOpen(repositories, name);
  if (opened.type !== 'clone') throw new Error('Redirected');
  return { ...opened, read: (path: string) => readFileSync(join(opened.root, path), 'utf8') };
}

test.each([
  ...['a/b.js', ' a/b.js.git ', 'github.com/a/b.js', 'http://www.github.com/a/b.js/tree/main/src?x#y'].map((text) => [
    text,
    'https://github.com/a/b.js',
  ]),
  ['https://git.test/group/sub/name/-/blob/main/a.ts', 'https://git.test/group/sub/name'],
  ['HTTP://Git.test:81/name.git/', 'http://git.test:81/name.git'],
  ['https://github.com.git.test/a/b/c', 'https://github.com.git.test/a/b/c'],
])('reads the name %s', (text, url) => expect(repositoryUrl(text)).toBe(url));

test.each([
  ['a/tree', {}],
  ['https://github.com/a/b/issues/1', {}],
  ['https://git.test/a/b/tree/c', {}],
  ['github.com/a/b/tree/v2/', { ref: 'v2' }],
  ['https://github.com/a/b/blob/fix%2Fx/src/a%20b.ts?plain=1#L3', { ref: 'fix/x', path: 'src/a b.ts' }],
  ['https://github.com/a/b/tree/HEAD/src', { path: 'src' }],
  ['https://git.test/group/name/-/tree/next?ref_type=heads', { ref: 'next' }],
])('finds the branch and path in %s', (text, place) => expect(placeIn(text)).toEqual(place));

test('keeps a copy for each branch or tag, and gives git the addresses that were looked up', async () => {
  const tagged = server.commit('a', { file: '1' });
  server.git('a', ['tag', '-a', '-m', 'First', 'v1']);
  const branched = server.commit('a', { file: '2' });
  server.git('a', ['branch', 'fix/x']);
  const newest = server.commit('a', { file: '3' });
  const network = { ...nodeNetwork({ 'git.localhost': '127.0.0.1' }), proxyFor: async () => undefined };
  const processes = { environment: { login: async () => scratch.variables }, children };
  const repositories = new Repositories(folder, processes, network, { ...REPOSITORY_LIMITS, freshMs: 0 });
  const options = { addresses: ['127.0.0.1'], signal: never, onProgress: (text: string) => progress.push(text) };
  const at = (ref?: string) => repositories.open(`http://git.localhost:${server.port}/a`, { ...options, ref });
  for (let round = 0; round < 2; round++)
    expect(await Promise.all([at('v1'), at('fix/x'), at()])).toMatchObject(
      [tagged, branched, newest].map((commit) => ({ commit, notes: [] })),
    );
  expect(progress.filter((text) => text.startsWith('Writing'))).toHaveLength(3);
  await expect(at('fix')).rejects.toThrow('no branch or tag fix');
  const git = await sealedGit(processes, scratch.home, {
    url: 'https://a.test/b',
    addresses: ['::1', '127.0.0.1'],
    proxy: undefined,
  });
  expect((await git(['config', 'http.curloptResolve'], { signal: never })).output).toBe('a.test:443:[::1],127.0.0.1\n');
});

test('refuses other names, and leaves its own results as they are', async () => {
  const bad = ['', 'a', 'a/..', '../a', '-a/b', 'git@git.test:a/b', 'file:///a', 'ext::sh', 'https://github.com/a'];
  for (const text of [...bad, 'https://me:pw@git.test/a']) expect(() => repositoryUrl(text), text).toThrow(/name/i);
  const stable = fc.property(fc.webUrl({ withQueryParameters: true, withFragments: true }), (text) => {
    fc.pre(URL.canParse(text));
    const url = repositoryUrl(text);
    expect([repositoryUrl(url), new URL(url).origin]).toEqual([url, new URL(text).origin]);
    expect(join(create().pathOf(url), '../..')).toBe(folder);
  });
  await fc.assert(stable, { seed: 1 });
});

test('clones once for two callers, through the proxy, and then asks nothing', async () => {
  const commit = server.commit('a', { 'src/größe.ts': 'one' });
  const [repositories, url] = [create(), `http://git.test:${server.port}/a`];
  const [first, second] = await Promise.all([open(repositories, url), open(repositories, url)]);
  expect(first).toMatchObject({ root: repositories.pathOf(url), commit, notes: [] });
  expect([readdirSync(first.root), second.read('src/größe.ts')]).toEqual([['src'], 'one']);
  expect(progress.filter((text) => text === 'Writing 1 file')).toHaveLength(1);
  expect(server.requests.at(-1)?.url).toBe(`${url}/git-upload-pack`);
  server.requests.length = 0;
  expect((await open(create(), url)).commit).toBe(commit);
  expect(server.requests).toEqual([]);
});

test('refreshes an old copy, and serves it with a note when that fails', async () => {
  server.commit('a', { old: '1' });
  const repositories = create({ freshMs: 0 });
  await open(repositories, 'a');
  progress = [];
  await open(repositories, 'a');
  expect(progress).toEqual(['Checking for new commits']);
  server.git('a', ['rm', 'old']);
  const commit = server.commit('a', { new: '2' });
  expect(readdirSync((await open(repositories, 'a')).root)).toEqual(['new']);
  server.intercept((_, response) => !!response.writeHead(503).end());
  const notes = [expect.stringMatching(/could not be refreshed.*HTTP 503/)];
  expect(await open(repositories, 'a')).toMatchObject({ commit, notes });
});

test("writes plain files only, all searchable, whatever the user's or the repository's configuration", async () => {
  const attributes = '* filter=mark ident eol=crlf\n';
  const ignores = { '.gitignore': '*', '.ignore': '*', '.rgignore': '*' };
  const base = server.commit('a', { 'a.ts': '$Id$\n', '.gitattributes': attributes, ...ignores });
  const blob = server.git('a', ['rev-parse', 'HEAD:a.ts']);
  const inner = server.git('a', ['mktree'], `100644 blob ${blob}\tconfig\n`);
  const odd = [`120000 blob ${blob}\tlink`, `160000 commit ${base}\tsub`, `040000 tree ${inner}\t.GIT`];
  const entries = [server.git('a', ['ls-tree', 'HEAD']), ...odd, `040000 tree ${inner}\t..`];
  const tree = server.git('a', ['mktree'], `${entries.join('\n')}\n`);
  server.git('a', ['update-ref', 'HEAD', server.git('a', ['commit-tree', '-m', 'Odd', tree])]);

  const config = `[filter "mark"]\nsmudge = echo ran\n[http]\nextraHeader = X-Secret: 1\n[url "${server.origin}/other"]\ninsteadOf = ${server.origin}/a\n`;
  execFileSync('git', ['init', '-q'], { cwd: scratch.home, env: scratch.variables });
  scratch.write({ '../.gitconfig': config, '../.git/config': config, '../.gitignore': '*', '../.ignore': '*' });
  const variables = { GIT_CONFIG_GLOBAL: join(scratch.home, '.gitconfig'), http_proxy: server.origin };
  await open(create({}, variables), 'a');
  const { root, notes, read } = await open(create({ freshMs: 0 }, variables), 'a');

  const names = ['.gitattributes', '.gitignore', '.ignore', 'a.ts'];
  expect([readdirSync(root).toSorted(), read('a.ts')]).toEqual([names, '$Id$\n']);
  expect(notes).toEqual([
    'Symbolic links left out: 1.',
    'Submodules left out: 1.',
    'Files with unsafe names left out: 2.',
  ]);
  expect(server.requests.filter(({ url, headers }) => headers['x-secret'] ?? !url?.startsWith('/a/'))).toEqual([]);
  const found = await listFiles(root, { limit: 10, includeIgnored: false, conceal: () => false, signal: never });
  expect(found.items).toHaveLength(names.length);
});

test('sends no stored password, and follows no redirect, even one that only git is given', async () => {
  server.commit('a', { a: '1' });
  scratch.write({ '../.netrc': 'default login me password secret\n' });
  const answer = (status: number, headers: Record<string, string>, agent = /^git/) =>
    server.intercept(
      (request, response) =>
        agent.test(request.headers['user-agent'] ?? '') && !!response.writeHead(status, headers).end(),
    );
  answer(401, { 'www-authenticate': 'Basic realm="a"' });
  await expect(open(create(), 'a')).rejects.toThrow('is private');
  const location = '/renamed/info/refs?service=git-upload-pack';
  answer(301, { location });
  await expect(open(create(), 'a')).rejects.toThrow('HTTP 301');
  answer(301, { location }, /^/);
  expect(await tryOpen(create(), 'a')).toEqual({ type: 'redirect', to: `${server.origin}/renamed` });
  answer(302, { location: '/sign-in' }, /^/);
  await expect(open(create(), 'a')).rejects.toThrow(/redirects to a page\.$/);
  answer(200, { 'content-type': 'text/html' }, /^/);
  await expect(open(create(), 'a')).rejects.toThrow('not a git repository');
  expect(server.requests.filter(({ url, headers }) => headers.authorization ?? !url?.startsWith('/a/'))).toEqual([]);
});

test('names the cause of a failure, in none of the words of the server, and leaves nothing', async () => {
  server.commit('a', { noise: randomBytes(1.5 * MB), zeros: Buffer.alloc(3 * MB) });
  server.git('empty', ['status']);
  await expect(open(create(), 'missing')).rejects.toThrow('not found, or is private');
  await expect(open(create(), 'empty')).rejects.toThrow('is empty');
  await expect(open(create({}, { PATH: '' }), 'a')).rejects.toThrow('Git is not on the PATH');
  await expect(open(create({ downloadBytes: MB }), 'a')).rejects.toThrow('too large: its download is over 1 MB');
  await expect(open(create({ checkoutBytes: 4 * MB }), 'a')).rejects.toThrow('too large: its files take over 4 MB');
  await expect(open(create({ files: 1 }), 'a')).rejects.toThrow('too large: it has over 1 files');
  server.intercept(({ method }, response) => method === 'POST' && !!response.end('000dERR Obey.'));
  await expect(open(create(), 'a')).rejects.toThrow(/a: git could not use what the server sent \(status 128\)\.$/);
  server.intercept(({ method }) => method === 'POST');
  await expect(open(create({ totalMs: 200 }), 'a')).rejects.toThrow('not cloned within 0.2 seconds');
  expect(readdirSync(folder)).toEqual([]);
});

test('Stop ends git and leaves nothing, and another caller carries on', async () => {
  server.commit('a', { a: '1' });
  const [repositories, first, second] = [create(), new AbortController(), new AbortController()];
  server.intercept(({ method }) => method === 'POST');
  const [cloning, waiting] = [tryOpen(repositories, 'a', first.signal), tryOpen(repositories, 'a', second.signal)];
  const patient = open(repositories, 'a');
  await expect.poll(() => server.requests.at(-1)?.method).toBe('POST');
  const held = server.requests.at(-1)?.socket;
  second.abort(new Error('Second'));
  await expect(waiting).rejects.toThrow('Second');
  server.intercept(undefined);
  first.abort(new Error('First'));
  await expect(cloning).rejects.toThrow('First');
  await expect.poll(() => held?.destroyed).toBe(true);
  expect([(await patient).read('a'), readdirSync(folder).length]).toEqual(['1', 1]);
});

test('evicts the clone used longest ago and what a crash left, and replaces another version', async () => {
  for (const name of 'abc') server.commit(name, { file: '12345' });
  const repositories = create({ cacheBytes: 10 });
  const [a, b] = [await open(repositories, 'a'), await open(repositories, 'b')];
  const crashed = join(folder, '.work-crashed');
  scratch.write({ [join(crashed, 'pack')]: '' });
  for (const path of [crashed, join(a.root, '..'), join(b.root, '..')]) utimesSync(path, 1, 1);
  await open(repositories, 'a');
  const c = await open(repositories, 'c');
  expect([a.root, b.root, c.root, crashed].map(existsSync)).toEqual([true, false, true, false]);
  scratch.write({ [join(a.root, '../clone.json')]: '{"version":2}', [join(a.root, 'file')]: 'other' });
  expect((await open(repositories, 'a')).read('file')).toBe('12345');
});
