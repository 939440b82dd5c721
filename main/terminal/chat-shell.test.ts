import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isIdle, shells, shows, startShell, succeeded, syntax } from '../../e2e/support/shells.ts';

describe.each(shells)('%s', (shell) => {
  const { rc, profile, history, alias, prompt, askSecret, assign, read } = syntax[shell];

  test("has the user's rc file and login PATH, whatever the prompt, and stays out of their history", async () => {
    const files = { [profile]: assign('PATH', `/from/login:${read('PATH')}`) };
    files[rc] = [files[rc], alias, prompt].join('\n');
    const { run, scratch, terminal, terminals } = await startShell(shell, { files });
    expect(await run('greet')).toBe(succeeded('hello from rc'));
    expect(await run('printenv PATH')).toContain('/from/login:');

    await isIdle(terminal());
    terminals.input(terminal().id, 'echo mine\r');
    await expect.poll(() => scratch.read(history)).toContain('echo mine');
    expect(scratch.read(history)).not.toMatch(/belay|greet|printenv/);
  });

  test('types nothing into an rc file that asks for a passphrase, and tells the user', async () => {
    // As with ssh-add, the question is skipped without a terminal.
    const ask = { fish: `if isatty; ${askSecret}; end`, pwsh: `if (![Console]::IsInputRedirected) { ${askSecret} }` };
    const files = { [rc]: `${ask[shell] ?? askSecret}\necho $x > ~/project/typed` };
    const { begin, chat, scratch, terminal, terminals } = await startShell(shell, { files });
    const result = begin('run_in_terminal', { command: 'echo ran' });
    await expect.poll(() => chat.live.state.progress?.needsUser).toContain('as it starts');
    terminals.input(terminal().id, 'hunter2\r');
    expect(await result()).toBe(succeeded('ran'));
    expect(scratch.read('typed')).toBe('hunter2\n');
  });

  const count = Number(process.env.SAMPLES ?? (shell === 'bash' ? 1000 : 200));
  test(`runs ${count} mixed commands in a row`, { timeout: 180_000 }, async () => {
    const { runAll } = await startShell(shell, { files: { a: '', b: '' } });
    const kinds = [
      () => ['echo a', succeeded('a')],
      () => ['ls | wc -l | tr -d " "', succeeded('2')],
      (n) => [`sh -c 'echo bad ${n} >&2; exit ${n % 256}'`, `bad ${n}\nExit code: ${n % 256}`],
      (n) => [assign('COUNT', String(n)), succeeded('(no output)')],
      (n) => [`echo ${read('COUNT')} # a comment`, succeeded(String(n - 1))],
      (n) => [`printf 'é😀%s' ${n}`, succeeded(`é😀${n}`)],
      (n) => [`echo one\n\necho ${n}`, succeeded(`one\n${n}`)],
      () => ['false', '(no output)\nExit code: 1'],
      (n) => [`seq ${n}`, succeeded(Array.from({ length: n }, (_, index) => index + 1).join('\n'))],
      (n) => [`echo '${'!x'.repeat(n)}'`, succeeded('!x'.repeat(n))],
    ];
    const cases = Array.from({ length: count }, (_, n) => kinds[n % kinds.length](n));
    expect(await runAll(cases.map(([command]) => command))).toEqual(cases.map(([, result]) => result));
  });
});

test.each([
  ['bash', '[[ $- == *i* ]] && exec zsh', 'echo ${BASH_VERSION:+bash}'],
  ['zsh', '[[ -t 0 ]] && stty raw && echo status && ARGV0=tmux cat', 'echo $ZSH_NAME'],
  ['bash', '[[ -t 0 ]] && fish', 'echo ${BASH_VERSION:+bash}'],
  ['zsh', 'exec bash', 'echo $ZSH_NAME'],
  ['fish', 'status is-interactive; and exec bash', 'set -q FISH_VERSION; and echo fish'],
])('%s: an rc file that starts another shell is left out, and the model is told', async (shell, exec, command) => {
  const { rc, profile, assign } = syntax[shell];
  const files = { [profile]: `${assign('FROM_LOGIN', 'yes')}\n${shell === 'bash' ? '. ~/.bashrc' : ''}` };
  files[rc] = [files[rc], exec].join('\n');
  const { run } = await startShell(shell, { files });
  expect(await run(command)).toMatch(new RegExp(`^\\[.*without.*start-up files.*\\]\n${succeeded(shell)}$`));
  expect(await run('echo $FROM_LOGIN')).toBe(succeeded('yes'));
});

test('says what the terminal shows when an rc file ends the shell', async () => {
  const { run } = await startShell('bash', { files: { '../.bashrc': 'echo broken rc; exit 1' } });
  expect(await run('echo ran')).toMatch(/The command did not run[^]*broken rc/);
});

test('Stop while the shell starts runs nothing', async () => {
  const { begin, chat, scratch, terminals } = await startShell('bash', { files: { '../.bashrc': 'read -p "Go? "' } });
  begin('run_in_terminal', { command: 'touch ran' });
  await expect.poll(() => chat.live.needsUser).toBe(true);
  await chat.stop();
  expect(terminals.list()).toEqual([]);
  expect(existsSync(join(scratch.root, 'ran'))).toBe(false);
});

test('Stop does not wait for a login shell that hangs', async () => {
  const files = { '../.bash_profile': 'cat ~/project/gate; touch ~/project/passed' };
  const { begin, chat, pipe, scratch } = await startShell('bash', { files });
  const release = pipe('gate');
  begin('run_in_terminal', { command: 'true' });
  await expect.poll(() => JSON.stringify(chat.snapshot())).toContain('"decision"');
  await chat.stop();
  // A login shell that had been waited for would have been killed at its time limit.
  await release('');
  await expect.poll(() => existsSync(join(scratch.root, 'passed'))).toBe(true);
});

test('a paste that is larger than the pty can hold arrives whole', async () => {
  const { run, scratch, terminal, terminals } = await startShell('bash');
  await run('cat > pasted');
  const text = Array.from({ length: 30_000 }, (_, n) => `é ${n}\n`).join('');
  for (const keys of [text, '\x04']) terminals.input(terminal().id, keys);
  await isIdle(terminal());
  expect(scratch.read('pasted') === text).toBe(true);
});

test.each(shells)('%s: the terminal shows each command in place of a prompt of two lines', async (shell) => {
  const { rc, prompt } = syntax[shell];
  const files = { [rc]: prompt.replace('echo noise', ':') + (shell === 'fish' ? '\nset fish_greeting' : '') };
  const { runAll, terminal } = await startShell(shell, { files });
  await runAll(['echo one', 'echo two', 'echo three']);
  const shown = ['one', 'two', 'three'].map((word) => `~/project ❯ echo ${word}\n${word}\n`).join('');
  await expect.poll(() => terminal().screen.visibleText()).toBe(`${shown}first\nsecond`);
});

test('output that came at the prompt, or shares its line, stays on the screen', async () => {
  const { run, terminal, pipe } = await startShell('bash', { files: { '../.bashrc': String.raw`PS1='\n$ '` } });
  const release = pipe('gate');
  await run('(cat gate &)');
  await release('LATE\n');
  await shows(terminal(), 'LATE');
  await run('printf %s OP EN');
  await run('echo $((6 * 7))');
  await expect.poll(() => terminal().screen.visibleText()).toMatch(/LATE[^]*OPEN[^]*42/);
});

test('a narrow view leaves the agent its columns', async () => {
  const { run, terminal } = await startShell('bash');
  await run('true');
  terminal().resize({ cols: 31, rows: 20 });
  expect(await run('stty size')).toBe(succeeded('20 120'));
});

test.each(['\x04', 'false\rexit\r'])("the user's own terminal goes from the list after the keys %j", async (keys) => {
  const { openOwnTerminal, terminals } = await startShell('bash');
  const own = await openOwnTerminal();
  await isIdle(own);
  terminals.input(own.id, keys);
  await expect.poll(() => terminals.list()).toEqual([]);
});
