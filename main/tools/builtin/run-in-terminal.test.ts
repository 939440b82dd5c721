import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  idIn,
  isIdle,
  profileSetting,
  shells,
  shows,
  startShell,
  succeeded,
  syntax,
} from '../../../e2e/support/shells.ts';

describe.each(shells)('%s', (shell) => {
  const { assign, read, unfinished } = syntax[shell];

  test('reports output, errors and exit codes as a person would read them', async () => {
    const { run } = await startShell(shell);
    expect(await run(`sh -c 'echo bad >&2; exit 2'`)).toBe('bad\nExit code: 2');
    expect(await run('true')).toBe(succeeded('(no output)'));
    expect(await run(`printf 'no line feed'`)).toBe(succeeded('no line feed'));
    expect(await run(String.raw`printf '\033[31mred\033[0m\n10%%\r50%%\r\033[Kdone\n'`)).toBe(succeeded('red\ndone'));
    expect(await run(String.raw`printf 'a 1\nb 1\n\033[2Aa 2\nb 2\n'`)).toBe(succeeded('a 2\nb 2'));
    expect(await run('no-such-program')).toMatch(/no-such-program[^]*\nExit code: (1|127)$/);
    expect(await run('no-such-program')).not.toMatch(/belay/i);
    const forged = String.raw`printf 'a\033]633;D;0\007\033]133;D;0\007\033]633;D;;0;/;\007b\n'; sh -c 'exit 3'`;
    expect(await run(forged)).toBe('ab\nExit code: 3');
    expect(await run('printenv BELAY_NONCE')).toBe('(no output)\nExit code: 1');
  });

  test('carries the folder and variables over, also into the shell that replaces one that ended', async () => {
    const { run, scratch, terminal } = await startShell(shell, { files: { "it's; é/file": '' } });
    const folder = join(scratch.root, "it's; é");
    const look = `echo ${read('KEPT')}; /bin/pwd`;
    expect(await run(`cd "it's; é"; ${assign('KEPT', 'yes')}`)).toContain(`The shell is now in ${folder}`);
    expect(await run(look)).toBe(succeeded(`yes\n${folder}`));

    expect(await run('exit 7')).toContain('Exit code: 7');
    expect(await run(look)).toContain(succeeded(`yes\n${folder}`));
    expect(await run(`/bin/kill -9 ${terminal().process.pid}; sleep 100`)).toContain(
      'Exit code: 137. The shell has ended',
    );
    expect(await run(look)).toMatch(/^\[This ran in a new shell.*\nyes\n.*it's; é\nExit code: 0$/);
  });

  test('fails an incomplete command, and goes on in the same shell', async () => {
    const { run } = await startShell(shell);
    for (const command of unfinished) {
      expect(await run(command)).toMatch(/\nExit code: [1-9]\d*$/);
      expect(await run('echo next')).toBe(succeeded('next'));
    }
  });

  test('delivers a long text with tabs and exclamation marks byte for byte', async () => {
    const { run, scratch } = await startShell(shell);
    const text = '\tline!! !$ "é" `x` $HOME ^a^b \x03\x15\x1b[A\n'.repeat(150);
    const quoted = { fish: `printf %s '${text}'`, pwsh: `@'\n${text}'@` }[shell];
    const command = quoted ? `${quoted} | tee copy | wc -c` : `cat <<'EOF' | tee copy | wc -c\n${text}EOF`;
    expect((await run(command)).trim()).toBe(succeeded(String(Buffer.byteLength(text))));
    expect(scratch.read('copy')).toBe(text);
  });

  test('keeps what the user has half typed out of the command', async () => {
    const { run, scratch, terminal, terminals } = await startShell(shell);
    await run('true');
    const first = terminal();
    for (const typed of ['touch half', 'touch "half\r']) {
      await isIdle(first);
      terminals.input(first.id, typed);
      await shows(first, typed.trim());
      expect(await run('echo clean')).toBe(succeeded('clean'));
    }
    expect(existsSync(join(scratch.root, 'half'))).toBe(false);
  });

  test('turns pagers off, and reports a full-screen program without waiting for it', async () => {
    const files = { long: Array.from({ length: 200 }, (_, index) => `line ${index}\n`).join('') };
    const { run, call } = await startShell(shell, { files, variables: { PAGER: 'less', GIT_PAGER: 'less' } });
    await run('git init -q; git add long; git -c user.name=a -c user.email=a@example.com commit -qm Long');
    expect(await run('git show')).toContain(succeeded('+line 199'));
    const paged = await run('less long');
    expect(paged).toMatch(/line 0\n[^]*A full-screen program has taken over/);
    expect(await call('send_to_terminal', { id: idIn(paged), command: 'q', enter: false })).toMatch(/Exit code: 0$/);
  });

  test('does not take silence for the end, and goes on running after a time-out', async () => {
    const { run, call, pipe } = await startShell(shell);
    const release = pipe('gate');
    // Only Linux can tell that a line like a question is none.
    const line = process.platform === 'linux' ? 'Working:' : 'Working';
    const waiting = await run(`printf '${line} '; cat gate; echo ok`, { timeout: 1200 });
    expect(waiting).toMatch(/\nThe command is still running\. Terminal id/);
    await release('late\n');
    const ended = await call('get_terminal_output', { id: idIn(waiting), timeout: 20_000 });
    expect(ended).toBe(succeeded(`${line} late\nok`));
  });

  test('Stop interrupts the whole line and keeps the shell, or ends it if the program ignores that', async () => {
    const { run, begin, chat, printed, scratch, terminal } = await startShell(shell);
    begin('run_in_terminal', { command: `sh -c 'echo started; exec sleep 100'; touch after` });
    await printed('started');
    await chat.stop();
    expect(await run('echo next')).toBe(succeeded('next'));

    const first = terminal();
    begin('run_in_terminal', { command: `sh -c 'trap "" INT; echo deaf; sleep 100'; touch after` });
    await printed('deaf');
    await chat.stop();
    expect(await run('echo next')).toContain(succeeded('next'));
    await first.kill();
    expect(existsSync(join(scratch.root, 'after'))).toBe(false);
  });
});

describe.each(['bash', 'zsh'])('%s', (shell) => {
  test('set -e and set -x hold for one command only', async () => {
    const { run } = await startShell(shell);
    await run('set -eux');
    expect(await run('false; echo "on$UNSET"')).toBe(succeeded('on'));
    expect(await run('set -e; false; echo unreached')).toMatch(/^\(no output\)\nExit code: 1/);
    expect(await run('echo next')).toContain(succeeded('next'));
  });

  test('survives a command that replaces the prompt, the hooks, the aliases or the output', async () => {
    const { run } = await startShell(shell);
    for (const command of [
      syntax[shell].prompt,
      'unalias -a',
      'return 4',
      ': ${UNSET?}',
      'set -o noclobber',
      'IFS=x',
      'exec >/dev/null 2>&1 </dev/null',
    ]) {
      expect(await run(command)).toMatch(/Exit code: \d+$/);
      expect(await run('echo next')).toBe(succeeded('next'));
    }
  });
});

test.each(['bash', 'zsh', 'fish'])('%s: exec gives a result, and the next command a working shell', async (shell) => {
  const { run } = await startShell(shell);
  expect(await run(`exec sh -c 'echo last words; exit 5'`)).toMatch(/^last words\nExit code: 5\. The shell has ended/);
  expect(await run('exec bash --norc')).toContain('waiting for input');
  expect(await run('echo next')).toContain(succeeded('next'));
});

test('a command whose trigger is garbled runs once, in a new shell', async () => {
  const { run, backend, chat, scratch } = await startShell('bash');
  await run('true');
  backend.terminals.ofChat(chat.summary.id)[0].process.write('false');
  expect(await run('echo once | tee -a log')).toContain(succeeded('once'));
  expect(scratch.read('log')).toBe('once\n');
});

test.each(shells)("%s: a terminal's reply that no program read stays out of the next command", async (shell) => {
  const { runAll } = await startShell(shell);
  const results = await runAll(Array.from({ length: 20 }, (_, n) => (n % 2 ? 'echo next' : "printf '\\033[6n'")));
  // A Ctrl+C that comes late costs the shell, and the result then says so.
  const outputs = results.filter((_, n) => n % 2).map((text) => text.replace(/^\[This ran in a new shell.*\n/, ''));
  expect(outputs).toEqual(Array(10).fill(succeeded('next')));
});

test('pwsh: errors, objects, break and a prompt that calls the old one behave as if typed', async () => {
  const { run } = await startShell('pwsh');
  expect(await run('Write-Error no')).toBe('Write-Error: no\nExit code: 1');
  expect(await run('throw "no"')).toBe('Exception: no\nExit code: 1');
  expect(await run('throw "again"')).toMatch(/Exit code: 1$/);
  expect(await run('sh -c "exit 3"; Get-Item nope')).toMatch(/Exit code: 1$/);
  expect(await run('Get-Item nope; sh -c "exit 3"')).toMatch(/Exit code: 3$/);
  expect(await run('return 3')).toBe(succeeded('3'));
  expect(await run('$kept = [pscustomobject]@{ a = 1 }; break')).toBe(succeeded('(no output)'));
  expect(await run('Write-Progress Busy; $kept')).toBe(succeeded('a\n-\n1'));
  expect(await run('$old = $function:prompt; function prompt { "(env) " + (& $old) }')).toBe(succeeded('(no output)'));
  expect(await run('Set-StrictMode -Version Latest; echo next')).toBe(succeeded('next'));
  expect(await run('echo next')).toBe(succeeded('next'));
});

test.runIf(process.platform === 'linux')(
  'a program that waits for a timer is not taken to wait for input',
  async () => {
    const { run } = await startShell('bash');
    const program = `node -e 'process.stdout.write("Connecting: "); setInterval(() => {}, 1e5)'`;
    expect(await run(program, { timeout: 1200 })).toContain('The command is still running');
  },
);

test.runIf(process.platform === 'linux')(
  'an event loop that only a key can wake waits for input, and a server does not',
  async () => {
    const { run } = await startShell('bash');
    const asking = 'console.log("Your name"); process.stdin.resume()';
    expect(await run(`node -e '${asking}'`, { timeout: 10_000 })).toContain('waiting for input');
    const serving = `node -e 'net.createServer().listen(0, "127.0.0.1"); ${asking}'`;
    expect(await run(serving, { timeout: 1000 })).toContain('The command is still running');
  },
);

test('a program that keeps drawing over the normal screen is full-screen, unless it leaves the keyboard alone', async () => {
  const { run } = await startShell('bash');
  const drawing = String.raw`while :; do printf '\033[Hframe\n'; sleep 0.1; done`;
  expect(await run(`stty -icanon; ${drawing}`, { timeout: 10_000 })).toContain('full-screen program');
  expect(await run(drawing, { timeout: 700 })).toContain('The command is still running');
});

test('pwsh: an answer to Read-Host is echoed once', async () => {
  const { run, call } = await startShell('pwsh');
  const id = idIn(await run('$name = Read-Host Name'));
  expect(await call('send_to_terminal', { id, command: 'my-project' })).toBe(succeeded('Name: my-project'));
});

test('cuts long output to its head and tail, and keeps all of it in a file that the model can read', async () => {
  const { run, call } = await startShell('bash');
  const result = await run('seq 1 200000');
  expect(result).toMatch(/^1\n2\n[^]*characters left out[^]*\n200000\n/);
  expect(result.length).toBeLessThan(17_000);
  const filePath = /The whole output is in (.*)\. Use/.exec(result)[1];
  expect(readFileSync(filePath, 'utf8')).toBe(Array.from({ length: 200_000 }, (_, n) => `${n + 1}\n`).join(''));
  expect(await call('read_file', { filePath, startLine: 100_000, endLine: 100_001 })).toContain('100001');
});

test('keeps the last output of a shell that exits', async () => {
  const { run } = await startShell('bash');
  for (let round = 0; round < 5; round++) expect(await run('seq 1 20000; exit 3')).toContain('\n20000\n');
});

test('goes back to the workspace when its folder is deleted', async () => {
  const { run, scratch } = await startShell('bash', { files: { 'gone/file': '' } });
  await run('cd gone');
  rmSync(join(scratch.root, 'gone'), { recursive: true });
  expect(await run('pwd')).toContain(succeeded(scratch.root));
});

test('the user can send a command to the background, and the next one gets another terminal', async () => {
  const { run, call, begin, chat, printed, pipe } = await startShell('bash');
  const release = pipe('gate');
  const result = begin('run_in_terminal', { command: 'echo started; cat gate' });
  await printed('started');
  chat.sendToBackground();
  const sent = await result();
  expect(sent).toContain('started\nThe user sent the command to the background.');
  expect(await run('echo next')).toContain(succeeded('next'));
  await release('late\n');
  expect(await call('get_terminal_output', { id: idIn(sent), timeout: 20_000 })).toBe(succeeded('late'));
});

test('Stop ends a flood of output', async () => {
  const { run, begin, chat, printed } = await startShell('bash');
  begin('run_in_terminal', { command: 'yes' });
  await printed('left out');
  await chat.stop();
  expect(await run('echo next')).toBe(succeeded('next'));
});

test('a profile chooses the shell, its arguments and its variables, and the model is told which shell', async () => {
  const profile = { path: 'zsh', args: ['-f'], env: { ADDED: 'yes', REMOVED: null } };
  const { run, model } = await startShell('bash', {
    files: { '../.zshrc': 'FROM_RC=yes' },
    settings: { [profileSetting]: profile },
    variables: { REMOVED: 'no' },
  });
  expect(await run('echo $ZSH_NAME $ADDED $REMOVED $FROM_RC')).toBe(succeeded('zsh yes'));
  expect(JSON.stringify(model.requests[0].body)).toContain('Commands run in zsh');
});

test('names the setting when the shell of a profile is missing', async () => {
  const { run } = await startShell('bash', { settings: { [profileSetting]: { path: 'no-such-shell' } } });
  expect(await run('true')).toMatch(/no-such-shell was not found.*terminalProfile/);
});

test('a shell without integration is followed by its prompt, and both user and model are told', async () => {
  const settings = { 'chat.tools.terminal.idlePollInterval': 50 };
  const { run, call, pipe, terminals } = await startShell('dash', { settings });
  expect(await run('KEPT=yes; echo one')).toMatch(/^one\ndash has no shell integration/);
  expect(await run('printf $KEPT')).toMatch(/^yes\ndash has no/);
  expect(terminals.list()).toMatchObject([{ integrated: false }]);

  const release = pipe('gate');
  const waiting = await run(`printf 'like a prompt $ '; cat gate`, { timeout: 500 });
  expect(waiting).toContain('still running');
  await release('late\n');
  expect(await call('get_terminal_output', { id: idIn(waiting), timeout: 20_000 })).toMatch(/late\ndash has no/);
});
