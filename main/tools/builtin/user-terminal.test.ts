import { expect, test } from 'vitest';
import { isIdle, shells, startShell } from '../../../e2e/support/shells.ts';

test.each(shells)("%s: reads the user's last command, with its output and exit code", async (shell) => {
  const { call, openOwnTerminal, scratch, terminals } = await startShell(shell);
  const terminal = await openOwnTerminal();
  expect(await call('terminal_last_command')).toContain('has run no command');
  await isIdle(terminal);
  terminals.input(terminal.id, `sh -c 'echo oops; exit 4'\r`);
  await expect.poll(() => terminal.command?.end).toBeDefined();
  const [line, ...rest] = (await call('terminal_last_command')).split('\n');
  expect(line).toMatch(/sh -c 'echo oops; exit 4'$/);
  expect(rest).toEqual(['oops', 'Exit code: 4', `Folder: ${scratch.root}`]);

  await isIdle(terminal);
  terminals.input(terminal.id, 'exit 0\r');
  await expect.poll(() => terminals.list()).toEqual([]);
});

test('reads the screen of a terminal whose rc file starts another shell', async () => {
  const { call, openOwnTerminal, terminals } = await startShell('bash', {
    files: { '../.bashrc': 'exec zsh' },
  });
  const terminal = await openOwnTerminal();
  await expect.poll(() => terminals.list()).toMatchObject([{ state: 'idle', integrated: false }]);
  terminals.input(terminal.id, 'echo in $ZSH_NAME\r');
  await expect.poll(() => call('terminal_last_command')).toContain('\nin zsh\n');
});

test("reads the user's selection", async () => {
  const { call, openOwnTerminal, terminals } = await startShell('bash');
  expect(await call('terminal_selection')).toContain('Nothing is selected');
  terminals.select((await openOwnTerminal()).id, 'chosen text');
  expect(await call('terminal_selection')).toBe('chosen text');
});
