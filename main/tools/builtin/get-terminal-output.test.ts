import { expect, test } from 'vitest';
import { idIn, isIdle, startShell, succeeded } from '../../../e2e/support/shells.ts';

test('gives only what is new, and waits for a pattern or for the end', async () => {
  const { run, call, pipe } = await startShell('bash');
  const [first, second] = [pipe('first'), pipe('second')];
  const started = await run('echo starting; cat first second', { isBackground: true });
  expect(started).toMatch(/^starting\n/);
  const id = idIn(started);
  expect(await call('get_terminal_output', { id })).toMatch(/^\(no new output\)\nThe command is still running/);

  const matched = call('get_terminal_output', { id, pattern: String.raw`^port \d+$` });
  await first('port 80\n');
  expect(await matched).toMatch(/^port 80\nThe pattern has appeared/);
  const ended = call('get_terminal_output', { id, timeout: 20_000 });
  await second('bye\n');
  expect(await ended).toBe(succeeded('bye'));
});

test('Stop during a wait leaves the command running and its output unread', async () => {
  const { run, call, pipe, chat } = await startShell('bash');
  const [first, second] = [pipe('first'), pipe('second')];
  const id = idIn(await run('cat first second', { timeout: 1 }));
  const waiting = call('get_terminal_output', { id, pattern: 'never' }).catch(() => undefined);
  await first('early\n');
  await expect.poll(() => chat.live.state.progress?.output).toContain('early');
  await chat.stop();
  await waiting;
  await second('late\n');
  expect(await call('get_terminal_output', { id, timeout: 20_000 })).toBe(succeeded('early\nlate'));
});

test('finds a pattern in the middle of long output', async () => {
  const { run, call, pipe } = await startShell('bash');
  const release = pipe('gate');
  const id = idIn(await run('cat gate; seq 20000; echo ready; seq 20000; sleep 100', { timeout: 1 }));
  const matched = call('get_terminal_output', { id, pattern: '^ready$', timeout: 10_000 });
  await release('');
  expect(await matched).toContain('The pattern has appeared');
});

test('refuses a broken pattern, and the terminal of another chat', async () => {
  const { run, call, chat, terminals, backend } = await startShell('bash');
  const id = idIn(await run('true', { isBackground: true }));
  expect(await call('get_terminal_output', { id, pattern: '(' })).toContain('Invalid regular expression');
  const other = await terminals.openForChat(`not ${chat.summary.id}`, () => '', backend.settingsFiles.read(null));
  expect(await call('get_terminal_output', { id: other.id })).toContain(`Its terminals: ${id}.`);
});

test('an id goes on meaning its command after the terminal has run others', async () => {
  const { run, call, pipe, terminal } = await startShell('bash');
  const release = pipe('gate');
  const first = idIn(await run('cat gate; (exit 4)', { timeout: 1 }));
  await release('late\n');
  await isIdle(terminal());
  const second = idIn(await run('sleep 100', { timeout: 1 }));
  expect(await call('get_terminal_output', { id: first })).toBe('late\nExit code: 4');
  expect(await call('kill_terminal', { id: first })).toContain('nothing was stopped');
  expect(await call('get_terminal_output', { id: second })).toContain('still running');
});
