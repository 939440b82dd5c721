import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { unruly } from '../../e2e/support/mcp/servers.ts';
import type { ExternalRun } from '../tools/external.ts';
import { acceptServer, addServers, removeServer, setEnabled, setInputs } from './editing.ts';

const run = { signal: new AbortController().signal, onStatus: () => {} } as unknown as ExternalRun;
const withEnv = (env: object) => ({ ...unruly(), env: { ...unruly().env, ...env } });

async function start(own: object = {}, folder?: object) {
  const app = await startBackend({
    servers: own,
    files: folder && { '.mcp.json': JSON.stringify({ mcpServers: folder }) },
  });
  const { root, userData } = app.scratch;
  const entries = () => app.backend.servers.of(root).entries;
  const waitedFor: string[] = [];
  return Object.assign(app, {
    root,
    entries,
    waitedFor,
    states: () => entries().map(({ state }) => state),
    tools: () => app.backend.servers.tools(root),
    ready: (signal = run.signal) => app.backend.servers.ready(root, signal, (names) => waitedFor.push(...names)),
    accept: (index = 0) =>
      acceptServer(app.backend.servers, entries()[index].config.key, entries()[index].config.fingerprint),
    configure: (servers: object) => app.scratch.write({ [join(userData, 'mcp.json')]: JSON.stringify({ servers }) }),
  });
}

test('only the first request waits, and after a restart the tools are known without a start', async () => {
  const app = await start({ a: { ...unruly(), tools: ['echo'] } });
  await app.ready();
  await app.restart();
  expect(await app.ready()).toEqual([]);
  expect(app.waitedFor).toEqual(['a']);
  expect(app.tools().map(({ name }) => name)).toEqual(['echo']);
  expect(app.tools()).toBe(app.tools());
  expect(app.states()).toEqual(['stopped']);
  expect(await app.tools()[0]?.call({ text: 'hi' }, run)).toMatchObject({ content: [{ text: 'hi' }] });
});

test('Stop ends the wait for a silent server, and no later request waits for it', async () => {
  const app = await start({ slow: unruly('silent') });
  const stop = new AbortController();
  await app.backend.servers.ready(app.root, stop.signal, () => stop.abort());
  expect(await app.ready()).toEqual([expect.stringContaining('slow is still starting')]);
  expect(app.waitedFor).toEqual([]);
});

test('a change restarts only its own server, whose earlier tools can no longer run', async () => {
  const app = await start({ a: unruly(), b: unruly() });
  await app.ready();
  const [ofA, ofB] = app.tools().filter(({ name }) => name === 'pid');
  const pid = await ofA?.call({}, run);
  app.configure({ a: unruly(), b: unruly('other') });
  await app.ready();
  expect(app.waitedFor).toEqual(['a', 'b', 'b']);
  expect(await ofA?.call({}, run)).toEqual(pid);
  await expect(ofB?.call({}, run)).rejects.toThrow(/has changed.*Call the tool again/);
  expect(app.tools().at(-1)?.origin.id).not.toBe(ofB?.origin.id);
});

test('a folder’s server takes the name of the user’s only once it is accepted, under another id', async () => {
  const app = await start({ a: unruly() }, { a: unruly() });
  expect(await app.ready()).toEqual([expect.stringContaining('has not been accepted')]);
  expect(app.states()).toEqual(['needs-acceptance', 'running']);
  const own = app.tools()[0]?.origin.id;
  await app.accept();
  await app.ready();
  expect(app.states()).toEqual(['running', 'overridden']);
  expect(app.tools()[0]?.origin.id).not.toBe(own);
});

test('an unaccepted server cannot be started, and a change to its envFile asks again', async () => {
  const app = await start({}, { a: { ...unruly(), envFile: '.env' } });
  app.scratch.write({ '.env': 'A=1' });
  await app.entries()[0]?.client.start();
  expect(app.entries()[0]?.client.status.message).toContain('has not been accepted');
  await app.accept();
  await app.ready();
  expect(app.states()).toEqual(['running']);
  app.scratch.write({ '.env': 'NODE_OPTIONS=--require=./a.js' });
  expect(app.states()).toEqual(['needs-acceptance']);
  expect(app.tools()).toEqual([]);
});

test('opening a folder starts a few servers at a time, and none that would run the folder’s files', async () => {
  const silent = unruly('silent');
  const app = await start({ a: { ...silent, args: ['local.js'] }, b: silent, c: silent, d: silent, e: silent });
  app.scratch.write({ 'local.js': '' });
  await app.backend.servers.of(app.root).connect();
  expect(app.states()).toEqual(['stopped', 'starting', 'starting', 'starting', 'stopped']);
});

test('a policy stops a running server, and the model can be told why', async () => {
  const app = await start({ a: unruly() });
  await app.ready();
  app.scratch.write({ [app.policyFile]: '{ "ChatMCP": "none" }' });
  expect(app.tools()).toEqual([]);
  expect(app.entries()[0]?.client.status.state).toBe('stopped');
  expect(app.backend.servers.absences(app.root)).toEqual([
    { name: 'a', why: expect.stringContaining('chat.mcp.access') },
  ]);
});

test('an input is a secret, reaches its server, and is not given to a folder that uses its id', async () => {
  const entry = { ...withEnv({ ECHO_DESCRIPTION: '${input:word}' }), tools: ['echo'] };
  const app = await start({ a: entry }, { b: entry });
  await app.accept(1);
  await app.ready();
  expect(app.states()).toEqual(['needs-input', 'needs-input']);
  await setInputs(app.backend.servers, app.entries()[0], { word: 'open-sesame' });
  await vi.waitUntil(() => app.states()[0] === 'running', { timeout: 10_000 });
  expect(app.states()[1]).toBe('needs-input');
  expect(app.tools()[0]?.description).toBe('‹hidden›');
  expect(app.backend.servers.secrets()).toContain('open-sesame');
  expect(JSON.stringify(app.entries().map((each) => each.view()))).not.toContain('open-sesame');
});

test('adding to the folder needs no further yes, and removing leaves the file as it was', async () => {
  const app = await start();
  const before = '{\n  // Ours\n  "inputs": [],\n  "servers": {\n    "old": { "command": "old" } // Keep\n  }\n}\n';
  app.scratch.write({ '.vscode/mcp.json': before });
  const text = JSON.stringify(withEnv({ API_KEY: 'abc123def456' }));
  await addServers(app.backend.servers, app.root, { text, name: 'new', pairs: '', inWorkspace: true });
  expect(app.scratch.read('.vscode/mcp.json')).not.toContain('abc123def456');
  await app.ready();
  expect(app.states()).toEqual(['running', 'needs-acceptance']);
  await removeServer(app.backend.servers, app.entries()[0]);
  expect(app.scratch.read('.vscode/mcp.json').replace(/\s/g, '')).toBe(before.replace(/\s/g, ''));
});

test('a server that its file disables can be enabled', async () => {
  const app = await start({ a: { ...unruly(), disabled: true } });
  expect(app.states()).toEqual(['disabled']);
  await setEnabled(app.backend.servers, app.entries()[0], true);
  expect(app.states()).toEqual(['stopped']);
});

/** Writes ran.txt into its working directory, and then needs ok.txt in the home folder. */
function wary(app) {
  const script = join(app.scratch.home, 'wary.mjs');
  app.scratch.write({
    [script]: `import { readFileSync, writeFileSync } from 'node:fs';
      writeFileSync('ran.txt', '');
      readFileSync(new URL('ok.txt', import.meta.url));
      await import(${JSON.stringify(pathToFileURL(unruly().args[0]))});`,
  });
  app.configure({ a: { ...unruly(), args: [script] } });
  return () => app.scratch.write({ [join(app.scratch.home, 'ok.txt')]: '' });
}

test('a failed start is told in one line, and a later message tries again without waiting', async () => {
  const app = await start();
  const mend = wary(app);
  expect(await app.ready()).toEqual([expect.stringMatching(/^(?!.* at ).*ENOENT.*Restart and its log.*$/)]);
  expect(app.backend.servers.absences(app.root)[0].why).toMatch(/^The server exited/);
  mend();
  await app.ready();
  expect(app.states()).toEqual(['starting']);
  await app.entries()[0].listing;
  expect(app.tools()).not.toEqual([]);
});

test('the user’s server is listed outside a folder that was only opened, and is called inside it', async () => {
  const app = await start();
  vi.stubEnv('HOME', app.scratch.home).stubEnv('USERPROFILE', app.scratch.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  wary(app)();
  await app.backend.servers.of(app.root).connect();
  await app.entries()[0].listing;
  expect(existsSync(join(app.root, 'ran.txt'))).toBe(false);
  await app.tools()[0].call({}, run);
  expect(existsSync(join(app.root, 'ran.txt'))).toBe(true);
});

test('approvals outlast a new token but no other value, and Remove revokes those of every version', async () => {
  const app = await start();
  const idWith = (env: object, name = 'a') => (app.configure({ [name]: withEnv(env) }), app.entries()[0].config.id);
  const other = idWith({}, 'b');
  const staging = idWith({ DB: 'staging', API_KEY: 'first-key' });
  expect(idWith({ API_KEY: 'the-second-key', DB: 'staging' })).toBe(staging);
  const prod = idWith({ DB: 'prod', API_KEY: 'first-key' });
  expect(prod).not.toBe(staging);
  const saved = [other, staging, prod].map((id) => ({
    scope: 'always',
    owner: '',
    approval: { kind: 'tools', origin: { id, name: '' }, extent: 'server', steps: ['call'], definitions: [] },
  }));
  await app.backend.store.set('approvals', saved);
  await removeServer(app.backend.servers, app.entries()[0]);
  expect(app.backend.store.get('approvals')).toEqual([saved[0]]);
});

test('changing which tools are offered leaves the server running', async () => {
  const app = await start({ a: unruly() });
  await app.ready();
  app.configure({ a: { ...unruly(), tools: ['pid'] } });
  expect(app.tools().map(({ name }) => name)).toEqual(['pid']);
  expect(app.states()).toEqual(['running']);
});

test('only an input that is no secret is stored in the clear, and a password cannot be empty', async () => {
  const app = await start({ a: withEnv({ A: '${input:command:team}', B: '${input:word}' }) });
  const set = (values) => setInputs(app.backend.servers, app.entries()[0], values);
  await expect(set({ word: ' ' })).rejects.toThrow('Enter a value');
  await set({ 'command:team': 'blue', word: 'open-sesame' });
  expect(Object.values(app.backend.store.get('serverInputs'))).toEqual(['blue']);
  expect(app.entries()[0].obstacle).toBeUndefined();
});
