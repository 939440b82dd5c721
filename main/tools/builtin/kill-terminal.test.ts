import { expect, test } from 'vitest';
import { idIn, isAlive, shells, startShell, succeeded } from '../../../e2e/support/shells.ts';

test.each(shells)('%s: a client runs beside two servers, and one server is stopped by its id', async (shell) => {
  const files = { 'serve.sh': 'echo $$ > $1.pid; echo serving; exec sleep 100' };
  const { run, call, scratch } = await startShell(shell, { files });
  const first = idIn(await run('sh serve.sh first', { timeout: 1 }));
  await run('sh serve.sh second', { isBackground: true });
  expect(await run('echo client')).toContain(succeeded('client'));

  const pids = ['first', 'second'].map((name) => Number(scratch.read(`${name}.pid`)));
  expect(await call('kill_terminal', { id: first })).toContain('The terminal was closed');
  expect(pids.map(isAlive)).toEqual([false, true]);
  expect(await run('echo client')).toBe(succeeded('client'));
});
