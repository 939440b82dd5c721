import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { nodeOnLoginPath } from '../../../e2e/support/projects.ts';
import { revokeGrants } from '../../approvals/grants.ts';
import { takeSnapshot } from './disk.ts';
import { configuredServers } from './known-servers.ts';
import { findLaunch } from './launch.ts';

const toy = {
  command: 'node',
  args: [join(import.meta.dirname, '../../../e2e/support/language-server.mjs')],
  languages: { '.toy': 'toy' },
};

async function startToy(text: string, more = {}) {
  const harness = await startBackend({
    files: { 'a.toy': text, ...nodeOnLoginPath },
    settings: { 'chat.languageServers': { toy: { ...toy, ...more } } },
  });
  return { ...harness, chat: harness.newChat({ level: 'all' }) };
}

test('a server starts after a yes to its command, and asks nothing more while it runs', async () => {
  const { newChat, ask, allow, asks, backend, scratch } = await startBackend({ files: { 'a.ts': '' } });
  const chat = newChat();
  expect(await asks(chat, 'get_errors', {})).toBe(true);
  const { review } = await ask(chat, 'get_errors', {});
  expect(review.question).toBe('Start the typescript language server?');
  expect(review.preview).toMatchObject({ text: expect.stringMatching(/tsc.* --lsp --stdio$/) });
  expect(backend.languageServers.anyRunning(scratch.root)).toBe(false);
  expect(await allow(chat)).toMatch(/^No problems/);
  expect(await asks(newChat(), 'get_errors', {})).toBe(false);
  await backend.languageServers.stop();
  expect(await asks(chat, 'get_errors', {})).toBe(true);
});

test('an approval is saved for the workspace and that command only, until it is revoked', async () => {
  const harness = await startBackend({ files: { 'a.ts': '' } });
  const { newChat, ask, allow, asks, restart, scratch, model } = harness;
  const chat = newChat();
  const { offers } = (await ask(chat, 'get_errors', {})).review;
  expect(offers.map(({ scope }) => scope)).toEqual(['workspace']);
  await allow(chat, { save: offers[0] });
  await restart();
  expect(await asks(newChat(), 'get_errors', {})).toBe(false);
  scratch.configure(model.url, { 'chat.languageServers': { typescript: { args: ['--lsp', '-stdio'] } } });
  expect(await asks(newChat(), 'get_errors', {})).toBe(true);
  scratch.configure(model.url);
  await revokeGrants(harness.backend, [{ kind: 'approval', saved: harness.backend.store.get('approvals')[0] }]);
  expect(await asks(newChat(), 'get_errors', {})).toBe(true);
});

test('an approval does not name Belay’s folder, which may move, and one that does still holds', async () => {
  const { newChat, ask, allow, asks, backend, scratch } = await startBackend({ files: { 'a.ts': '' } });
  const chat = newChat();
  const { offers, preview } = (await ask(chat, 'get_errors', {})).review;
  expect(offers[0].approval).toEqual({ kind: 'language-servers', commandLines: ['Belay’s tsc --lsp --stdio'] });
  await allow(chat);
  await backend.languageServers.stop();
  const approval = { kind: 'language-servers' as const, commandLines: [(preview as { text: string }).text] };
  await backend.store.set('approvals', [{ scope: 'workspace', owner: scratch.root, approval }]);
  expect(await asks(chat, 'get_errors', {})).toBe(false);
});

test('a workspace can turn a server off at once, but not add one', async () => {
  const settings = JSON.stringify({ 'chat.languageServers': { typescript: false, toy } });
  const { newChat, call } = await startBackend({
    files: { 'a.ts': '', 'a.toy': '', '.vscode/settings.json': settings },
  });
  const text = await call(newChat(), 'get_errors', { filePaths: ['a.ts', 'a.toy'] });
  expect(text).toContain('turns typescript off');
  expect(text).toContain('no language server is set up for .toy files');
});

test('a program inside the workspace is not taken from the PATH, and a missing one says how to get it', async () => {
  const { backend, scratch } = await startBackend({ files: { 'bin/gopls': '', 'bin/gopls.cmd': '' } });
  chmodSync(join(scratch.root, 'bin/gopls'), 0o755);
  const gopls = configuredServers(backend.settingsFiles.read(null)).find(({ name }) => name === 'gopls')!;
  const find = (PATH: string) => findLaunch(gopls, scratch.root, async () => ({ PATH }), '');
  await expect(find(join(scratch.root, 'bin'))).rejects.toThrow('is inside the workspace');
  await expect(find(scratch.home)).rejects.toThrow(/not on the PATH.*go install/);
});

test('published diagnostics follow the disk, and a crash costs one call and says why', async () => {
  const { chat, call, scratch } = await startToy('');
  const checkWith = (text: string) => (scratch.write({ 'a.toy': text }), call(chat, 'get_errors', {}));
  expect(await checkWith('good')).toMatch(/^No problems/);
  expect(await checkWith('bad')).toContain('a.toy:1:1: error: Bad');
  expect(await checkWith('orphan')).toMatch(/^Not checked.*no crate includes them$/);
  expect(await checkWith('crash')).toMatch(/^Not checked.*toy exited with code 3.*\nout of cheese$/);
  expect(await checkWith('bad')).toContain('error: Bad');
});

test('a server that hangs is stopped, and the next call gets a new one', async () => {
  const { chat, call } = await startToy('bad', { timeoutMs: 2000 });
  expect(await call(chat, 'list_code_usages', { symbolName: 'bad' })).toContain('toy gave no answer in 2 s');
  expect(await call(chat, 'get_errors', {})).toContain('error: Bad');
});

test('the row tells of indexing, and Stop does not wait for it', async () => {
  const { chat, model, paused, events } = await startToy('index');
  model.script({ calls: [['get_errors', {}]] });
  chat.send('Check');
  await expect.poll(() => chat.live.state.status?.message).toBe('toy: Indexing');
  void chat.stop();
  await paused(chat);
  expect(events(chat).at(-2)).toMatchObject({ status: 'interrupted' });
});

test('an idle server stops', async () => {
  const { backend, scratch } = await startBackend({ files: { 'a.ts': '' } });
  const { languageServers, settingsFiles } = backend;
  const { root } = scratch;
  const { shares } = await languageServers.plan(root, configuredServers(settingsFiles.read(root)), [
    join(root, 'a.ts'),
  ]);
  await import('./session.ts');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const session = await languageServers.sessionFor(shares[0]);
  await session.use({ signal: new AbortController().signal, onStatus: () => {} }, async () => {});
  vi.advanceTimersByTime(10 * 60_000);
  vi.useRealTimers();
  await expect(session.connection.until(() => false, AbortSignal.timeout(1000))).rejects.toThrow('was idle');
});

test('in Go, an edit is checked in its own package and where that is imported, and testdata is not called clean', async () => {
  const files = { 'core/a.go': 'old', 'core/b.go': '', 'main.go': 'core', 'far.go': '', 'testdata/t.go': '' };
  const { newChat, call, backend, scratch } = await startBackend({
    files: { ...files, ...nodeOnLoginPath },
    settings: { 'chat.languageServers': { gopls: { command: toy.command, args: toy.args } } },
  });
  const chat = newChat({ level: 'all' });
  expect(await call(chat, 'get_errors', { filePaths: ['testdata'] })).toMatch(/^Not checked.*Go passes over/);
  await call(chat, 'replace_string_in_file', { filePath: 'core/a.go', oldString: 'old', newString: 'new' });
  const gopls = configuredServers(backend.settingsFiles.read(scratch.root)).find(({ name }) => name === 'gopls')!;
  const { published } = backend.languageServers.running(scratch.root, gopls)!.connection;
  expect(Object.keys(files).filter((name) => !published.has(join(scratch.root, name)))).toEqual(['far.go']);
});

test('a Python package that is installed for an interpreter on the PATH counts as an install', async () => {
  const { backend, scratch } = await startBackend();
  const spec = configuredServers(backend.settingsFiles.read(null)).find(({ name }) => name === 'pyright')!;
  const launch = { spec, root: scratch.root, program: '', args: [], env: { PATH: join(scratch.home, 'conda/bin') } };
  const installs = async () => (await takeSnapshot(launch, [], new AbortController().signal)).installs;
  const before = await installs();
  expect(await installs()).toBe(before);
  scratch.write({ '../conda/lib/python3.12/site-packages/dep.py': '' });
  expect(await installs()).not.toBe(before);
});
