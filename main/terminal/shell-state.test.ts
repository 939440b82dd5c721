import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isIdle, shells, startShell, succeeded, syntax } from '../../e2e/support/shells.ts';
import { ChatShell } from './chat-shell.ts';

async function open(shell, files = {}) {
  const { backend, scratch, terminals } = await startShell(shell, { files });
  const chatShell = new ChatShell({
    chatId: 'chat',
    root: scratch.root,
    outputs: join(scratch.base, 'outputs'),
    terminals,
    title: () => '',
    settings: () => backend.settingsFiles.read(null),
  });
  const { signal } = new AbortController();
  const start = (text) =>
    chatShell.start(
      text,
      { callId: 'call', cwd: chatShell.cwd, background: false, contained: false },
      { signal, onProgress() {} },
    );
  return {
    chatShell,
    start,
    run: async (text) => (await start(text)).job.command.ended,
    state: (background = false) => chatShell.state(background, signal),
    terminal: () => terminals.ofChat('chat').at(-1),
  };
}

const definitions = {
  bash: [`alias ls='rm '\\''a b'\\'; ls() { echo "$@"; }; export -f ls`, "rm 'a b'", /^\{\s+echo "\$@"\s+\}$/],
  zsh: [`ls() { echo "$@"; }; alias ls="rm 'a b'"`, "rm 'a b'", /^\s*echo "\$@"$/],
  fish: ['function ls; echo $argv $argv[1]; end', undefined, /^echo "\$@" \$argv\[1\];?$/],
  pwsh: ['Set-Alias LS Remove-Item; function Ls { echo $args }', 'Remove-Item', /^ echo \$args $/],
};

describe.each(shells)('%s', (shell) => {
  const { rc, alias, prompt, assign } = syntax[shell];

  test('tells what the shell of the next command holds', async () => {
    const { run, start, state, terminal } = await open(shell, { [rc]: `${alias}\n${assign('GIT_FROM_RC', '1')}` });
    const first = await state();
    expect(first.definitions('greet')[0].text).toContain('hello from rc');
    expect(first.definitions('grep')).toEqual([]);
    expect(first.variables).toMatchObject({ GIT_FROM_RC: '1', GIT_PAGER: 'cat', PATH: expect.stringContaining(':') });
    expect(first.promptRunsPrograms).toBe(shell === 'fish');

    const [define, aliasText, body] = definitions[shell];
    const unset = { fish: 'set -e GIT_FROM_RC', pwsh: 'Remove-Item Env:GIT_FROM_RC' }[shell] ?? 'unset GIT_FROM_RC';
    await run(`${define}\n${unset}\n${prompt}`);
    expect((await state()).definitions('ls')).toEqual([
      ...(aliasText ? [{ kind: 'alias', text: aliasText }] : []),
      { kind: 'function', text: expect.stringMatching(body) },
    ]);
    expect((await state()).promptRunsPrograms).toBe(true);

    await isIdle(terminal());
    terminal().input(`${assign('GIT_DIR', 'typed')}\r`);
    await expect.poll(async () => (await state())?.variables.GIT_DIR).toBe('typed');

    const background = await state(true);
    await start('sleep 100');
    for (const spare of [background, await state()]) {
      expect(spare.definitions('ls')).toEqual([]);
      expect([spare.variables.GIT_DIR, spare.variables.GIT_FROM_RC]).toEqual(['typed', undefined]);
    }
  });

  test('a new shell has what was exported, typed or unset before the last one exited', async () => {
    const { run, terminal, terminals } = await startShell(shell, { files: { [rc]: assign('RC', '1'), 'v/a': '' } });
    await run({ fish: 'set -e RC', pwsh: 'Remove-Item Env:RC' }[shell] ?? 'unset RC');
    await isIdle(terminal());
    terminals.input(terminal().id, `${assign('TYPED', '2')}\r`);
    await expect.poll(() => terminal().command.text).toContain('TYPED');
    await isIdle(terminal());
    const endings = { fish: ['exit 3'], pwsh: ['exit 3'] }[shell] ?? ['exit 3', 'set -e; false'];
    for (const [index, ending] of endings.entries()) {
      await run(`cd ~/project/v; ${assign('LAST', `at${index}`)}; ${assign('PAGER', 'more')}; ${ending}`);
      const result = await run(`sh -c 'echo "$RC,$TYPED,$LAST,$PAGER,\${PWD##*/}"'`);
      expect(result).toContain(succeeded(`,2,at${index},more,v`));
      expect(result).not.toContain('before its last command');
    }
  });
});

test.each([
  ['bash', 'shopt -s dotglob; set -f; CDPATH=/a:/b', ['dotglob', 'noglob']],
  [
    'zsh',
    "setopt globdots noglob ksharrays; alias -g G='| grep'; cdpath=(/a /b)",
    ['globdots', 'noglob', 'global alias G'],
  ],
])('%s: tells the options that change what a line means', async (shell, command, options) => {
  const { run, state } = await open(shell);
  await run(command);
  expect([...(await state()).options]).toEqual(options);
  expect((await state()).variables.CDPATH).toBe('/a:/b');
});

test.each([
  ['zsh', { '../.zshrc': 'autoload -Uz later' }, undefined],
  ['fish', { '../.config/fish/functions/later.fish': 'function later\n  rm $argv\nend' }, 'rm "$@"'],
])('%s: tells of a function that is not loaded yet', async (shell, files, text) => {
  const { state } = await open(shell, files);
  expect((await state()).definitions('later')).toEqual([{ kind: 'function', text }]);
});

test("the state is the one after the user's prompt hooks", async () => {
  const { run, state } = await open('bash', { '../.bashrc': `PROMPT_COMMAND='export GIT_HOOKED=$NEXT'` });
  await run('NEXT=yes');
  expect((await state()).variables.GIT_HOOKED).toBe('yes');
});

test('nothing is known of a shell without integration, or of one whose rc file asks', async () => {
  expect(await (await open('dash')).state()).toBeUndefined();
  const { chatShell } = await open('bash', { '../.bashrc': 'read -p "Go? "' });
  expect(await chatShell.state(false, AbortSignal.timeout(300))).toBeUndefined();
});

test.runIf(process.platform === 'linux')(
  'a busy shell passes on its folder, and the model is told what is missing',
  async () => {
    const { run, scratch } = await startShell('bash', { files: { 'v/a': '' } });
    await run('export BEFORE=1');
    await run('export DURING=1; cd v; cat');
    expect(await run('echo "$BEFORE,$DURING,$PWD"')).toMatch(
      new RegExp(`had before its last command.*\n${succeeded(`1,,${scratch.root}/v`)}$`),
    );
  },
);
