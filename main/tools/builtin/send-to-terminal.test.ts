import { describe, expect, test } from 'vitest';
import { idIn, shells, startShell, succeeded, syntax } from '../../../e2e/support/shells.ts';

describe.each(shells)('%s', (shell) => {
  test('notices a program that waits for input, and types into it', async () => {
    const { run, call } = await startShell(shell);
    const waiting = await run('python3');
    expect(waiting).toContain('The command is waiting for input');
    const id = idIn(waiting);
    expect(await call('send_to_terminal', { id, command: 'print(6 * 7)' })).toMatch(/\n42\n[^]*waiting for input/);
    expect(await call('send_to_terminal', { id, command: 'exit(3)' })).toMatch(/Exit code: 3$/);
    expect(await call('send_to_terminal', { id, command: 'echo typed' })).toContain('nothing was typed');
  });

  test('asks the user to type a password, which the model never sees', async () => {
    const { begin, chat, model, scratch, terminal, terminals } = await startShell(shell);
    const result = begin('run_in_terminal', { command: `${syntax[shell].askSecret}; echo $x > typed` });
    await expect.poll(() => chat.live.state.progress?.needsUser).toContain('password');
    terminals.input(terminal().id, 'hunter2\r');
    expect(await result()).toMatch(/Exit code: 0$/);
    expect(scratch.read('typed')).toBe('hunter2\n');
    expect(JSON.stringify(model.requests)).not.toContain('hunter2');
  });
});

test('refuses to type a password', async () => {
  const { begin, call } = await startShell('bash');
  const id = idIn(await begin('run_in_terminal', { command: syntax.bash.askSecret, isBackground: true })());
  await expect.poll(() => call('get_terminal_output', { id })).toContain('asks for a password');
  expect(await call('send_to_terminal', { id, command: 'guess' })).toContain('Only the user can type that');
});

test('asks before it types, whatever the command rules allow', async () => {
  const settings = { 'chat.tools.terminal.autoApprove': { '/.*/': true } };
  const { run, begin, chat } = await startShell('bash', { settings });
  const id = idIn(await run('read -p "Name: " name; echo "hello $name"'));
  chat.configure({ level: 'ask' });
  const result = begin('send_to_terminal', { id, command: 'ls' });
  await expect.poll(() => chat.live.state.confirmation).not.toBeNull();
  const { input, review } = chat.live.state.confirmation;
  expect(review.preview).toEqual({ kind: 'text', text: 'ls' });
  chat.live.respond({ type: 'allow', input, fingerprint: review.fingerprint });
  expect(await result()).toBe(succeeded('Name: ls\nhello ls'));
});

test.each(shells)('%s: input that a program leaves unread never runs as a command', async (shell) => {
  const { run, call } = await startShell(shell);
  const id = idIn(await run(`sh -c 'printf "Name: "; read name'`));
  await call('send_to_terminal', { id, command: 'first\ntouch leaked' });
  expect(await run('ls')).toBe(succeeded('(no output)'));
});
