import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createRun, setUp } from '../../../e2e/support/mcp/harness.ts';
import { unruly } from '../../../e2e/support/mcp/servers.ts';
import { isAlive } from '../../../e2e/support/shells.ts';

async function failure(...args) {
  const { server } = setUp(...args);
  await server.start();
  expect(server.status.state).toBe('failed');
  return server.status.message;
}

describe('starting', () => {
  test("finds a command on the target's own PATH", async () => {
    const { command, args, env } = unruly();
    const { scratch, say } = setUp({ command: 'only-here', env });
    const line = `"${command}" "${args[0]}"`;
    scratch.write({ 'bin/only-here': `#!/bin/sh\nexec ${line}`, 'bin/only-here.cmd': `@${line}` });
    chmodSync(join(scratch.root, 'bin/only-here'), 0o755);
    env.PATH = join(scratch.root, 'bin');
    expect(await say('echo', { text: 'found' })).toBe('found');
  });

  test('says why it failed', async () => {
    expect(await failure({ command: 'belay-no-such-command' })).toMatch(/"belay-no-such-command" was not found/);
    expect(await failure({ ...unruly(), cwd: join(import.meta.dirname, 'absent') })).toMatch(/absent does not exist/);
    expect(await failure(unruly('crash'))).toMatch(/exited with code 3.*Out of cheese/s);
    expect(await failure(unruly('stateless'))).toMatch(/only MCP revision 2026-07-28/);
    expect(await failure(unruly('silent'), { limits: { connectMs: 50 } })).toMatch(/did not connect within/);
    expect(await failure({}, { target: () => Promise.reject(new Error('No envFile')) })).toBe('No envFile');
  });

  test('shows the last line of output, and can be stopped', async () => {
    const { server } = setUp(unruly('silent'));
    const started = server.start();
    await expect.poll(() => server.status).toMatchObject({ state: 'starting', message: 'Still downloading' });
    await Promise.all([server.stop(), started]);
    expect(server.status).toEqual({ state: 'stopped', signedIn: false });
  });

  test('is left alone by calls after three failures, but not by the user', async () => {
    const config = unruly();
    const { server, say, options } = setUp(config);
    await server.start();
    await server.stop();
    config.args[1] = 'crash';
    for (let count = 0; count < 3; count++) await expect(say('echo')).rejects.toThrow(/^The server exited/);
    await expect(say('echo')).rejects.toThrow(/left alone.*Out of cheese/s);
    expect(options.target).toHaveBeenCalledTimes(4);
    config.args[1] = '';
    await server.start();
    expect(server.status.state).toBe('running');
  });
});

describe('a fault costs only its own call', () => {
  test('a crash, after which the next call starts the server', async () => {
    const { server, say, options } = setUp(unruly());
    await expect(say('crash')).rejects.toThrow(/exited with code 3.*Out of cheese/s);
    expect(server.status.state).toBe('failed');
    expect(options.target).toHaveBeenCalledTimes(1);
    expect(await say('echo', { text: 'back' })).toBe('back');
  });

  test('junk on stdout, which goes to a bounded log', async () => {
    const { server, say } = setUp(unruly());
    expect(await say('junk', { lines: 50_000 })).toBe('after junk');
    expect(server.log()).toMatch(/\[stdout\] \{"level":30\}\n\[stdout\] no newline\n$/);
    expect(server.log()).toHaveLength(200_000);
    await expect(say('broken')).resolves.toMatch(/not valid JSON-RPC/);
    await expect(say('answer', { result: { content: 'text' } })).rejects.toThrow(/malformed: content/);
  });

  test('100 MB, wherever its id is, while 20 MB arrive whole', async () => {
    const { call, say } = setUp(unruly());
    const pid = await say('pid');
    for (const idLast of [false, true]) {
      const results = await Promise.all([call('huge', { idLast }), say('pid')]);
      expect(results).toMatchObject([{ isError: true, content: [{ text: expect.stringContaining('32 MB') }] }, pid]);
    }
    expect((await say('huge', { megabytes: 20 })).length).toBe(20 * 2 ** 20);
  });

  test('a hang, which the row shows first', async () => {
    const { say } = setUp(unruly(), { limits: { silenceMs: 1000, quietMs: 10 } });
    const [pid, run] = [await say('pid'), createRun()];
    await expect(say('hang', {}, run)).rejects.toThrow(/no answer and no progress/);
    expect(run.onStatus).toHaveBeenCalledWith({ message: expect.stringContaining('silent') });
    expect([await say('cancelled'), await say('pid')]).toEqual(['1', pid]);
  });

  test('a server stuck in a stopped call, which is replaced', async () => {
    const { say } = setUp(unruly(), { limits: { pingMs: 50 } });
    const pid = await say('pid');
    const run = createRun({ onStatus: () => run.stop() });
    await expect(say('spin', {}, run)).rejects.toThrow('Stopped by the user');
    expect(await say('pid')).not.toBe(pid);
    expect(isAlive(Number(pid))).toBe(false);
  });
});

test('Stop cancels the call in progress, and none that has ended', async () => {
  const { say } = setUp(unruly());
  const run = createRun();
  await say('echo', {}, run);
  run.onStatus = run.stop;
  await expect(say('progress', { steps: 1000, everyMs: 5 }, run)).rejects.toThrow('Stopped by the user');
  expect(await say('cancelled')).toBe('1');
});

test('neither progress nor waiting for the user is a hang', async () => {
  const { server, say } = setUp(unruly());
  await server.start();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const pass = (minutes) => void vi.advanceTimersByTime(minutes * 60_000);
  const onStatus = ({ fraction }) => fraction && pass(9);
  expect(await say('progress', { steps: 3, everyMs: 20 }, createRun({ onStatus }))).toBe('done');
  const askForm = async () => pass(60) ?? { action: 'decline' };
  const params = { message: 'Who?', requestedSchema: { type: 'object', properties: {} } };
  expect(await say('ask', { method: 'elicitation/create', params }, createRun({ askForm }))).toContain('decline');
});

describe('no process is left', () => {
  test('after a stop, which also ends the calls in progress', async () => {
    const { server, say } = setUp(unruly());
    const pids = [await say('pid'), await say('grandchild')].map(Number);
    const ended = say('hang').catch((error) => error.message);
    await say('echo');
    await server.stop();
    expect([await ended, pids.filter(isAlive), server.status.state]).toEqual([
      'The server was stopped.',
      [],
      'stopped',
    ]);
  });

  test('after a crash, though a child holds the pipes', async () => {
    const { say } = setUp(unruly());
    const pid = Number(await say('grandchild'));
    await expect(say('crash')).rejects.toThrow('code 3');
    await expect.poll(() => isAlive(pid)).toBe(false);
  });

  test('after kill -9 of the app', async () => {
    const { options } = setUp(unruly());
    const file = (path) => join(import.meta.dirname, path);
    const source = `
      import { createServer } from ${JSON.stringify(pathToFileURL(file('../server.ts')))};
      import { Children } from ${JSON.stringify(pathToFileURL(file('../../processes/children.ts')))};
      const children = new Children(${JSON.stringify(file('../../processes/reaper-main.ts'))});
      const target = async () => (${JSON.stringify(await options.target())});
      const server = createServer({ ...${JSON.stringify(options)}, children, target, onChange() {} });
      await server.start();
      const run = { signal: new AbortController().signal, onStatus() {} };
      const say = async (name) => (await server.tools.find((tool) => tool.name === name).call({}, run)).content[0].text;
      console.log(await say('pid'), await say('grandchild'));`;
    const host = spawn(process.execPath, ['--input-type=module', '--eval', source]);
    onTestFinished(() => void host.kill('SIGKILL'));
    const pids = String(await once(host.stdout, 'data'))
      .split(' ')
      .map(Number);
    expect(pids.filter(isAlive)).toHaveLength(2);
    host.kill('SIGKILL');
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  });
});
