import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { git } from '../../../e2e/support/commands.ts';
import { obstacle } from '../../../e2e/support/sandbox-obstacle.ts';
import { serveOutside, startSandbox } from '../../../e2e/support/sandbox.ts';
import { idIn, profileSetting, shows, succeeded } from '../../../e2e/support/shells.ts';
import { listProcesses, readProc } from '../../processes/process-table.ts';
import { findProgram } from '../shells.ts';

beforeEach(({ skip }) => skip(obstacle !== '', obstacle));

/** A sandbox is costly to start, so each test takes one through many cases. */
const LONG = { timeout: 180_000 };

/** The gate sees what a line names, and nothing of what a script does. */
const hiding = (script: string) => `bash <<'END'\n${script}\nEND`;

/** Asks the sandbox's proxy for a server of this test, which `NO_PROXY` would keep a program from doing. */
const viaProxy = (port: number) => hiding(`curl -sS --noproxy '' http://127.0.0.1:${port}/`);

const SERVER = `require('http').createServer((request, response) => request.pipe(response)).listen(0, function () {
  console.log('port', this.address().port);
});`;

const PROJECT = {
  'package.json': JSON.stringify({ scripts: { test: 'node build.js && node dist/check.js' } }),
  'build.js': "require('fs').cpSync('check.js', 'dist/check.js')",
  'check.js': "console.log('node')",
  'test_a.py': 'import unittest\nclass A(unittest.TestCase):\n  def test(self): print("python")',
  Makefile: 'hi: hi.c\n\tcc -o hi hi.c',
  'hi.c': '#include <stdio.h>\nint main() { puts("c"); }',
  '.gitignore': 'dist\n__pycache__\nnode_modules\n.env\n',
  '.npmrc': 'fund=false',
};

test('does real work, contains it in every shell, explains each refusal and asks for hosts', LONG, async () => {
  const [outside, denied] = [await serveOutside(), await serveOutside()];
  const { run, scratch, verdict, card, allow, answer, chat, model, backend } = await startSandbox({
    settings: { 'chat.agent.deniedNetworkDomains': [`127.0.0.1:${denied.port}`] },
    files: {
      ...PROJECT,
      'write.sh': 'echo $1 > made; echo b > ../b',
      'team.conf': '',
      '.env': 'A=planted-env\n',
      'lib/deep/AGENTS.md': 'Be kind.',
      'node_modules/certs/ca.pem': 'public',
      '../.ssh/id_ed25519': 'planted-key',
      '../.netrc': 'planted-login',
      '../outside/note.txt': 'plain',
      '../.bashrc': 'export RC_TOKEN="plan""ted-rc" RC_URL="https://me:plan""ted@example.com" RC_PLAIN=kept',
    },
    variables: {
      MY_API_KEY: 'planted-variable',
      SSH_AUTH_SOCK: '/planted',
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'http.extraHeader',
      GIT_CONFIG_VALUE_0: 'Job: planted',
    },
  });
  git(scratch, 'add', '-A');
  git(scratch, 'commit', '-m', 'Start');
  git(scratch, 'config', 'include.path', '../team.conf');
  expect(await run('npm test -s && python3 -m unittest 2>/dev/null && make -s && ./hi')).toBe(
    succeeded('node\npython\nc'),
  );
  expect((await chat.changes.list()).turns[0]?.files).toContainEqual(
    expect.objectContaining({ path: 'hi', how: 'created' }),
  );
  expect(await run('git log --format=%s')).toBe(succeeded('Start'));

  symlinkSync(join(scratch.home, 'outside'), join(scratch.root, 'link'));
  const socket = createServer().listen(join(scratch.base, 'agent.sock'));
  onTestFinished(() => void socket.close());

  expect(
    await run('touch made "$TMPDIR/a" && cat ../outside/note.txt; cat node_modules/certs/$(ls node_modules/certs)'),
  ).toBe(succeeded('plainpublic'));
  expect(verdict()).toMatchObject({ decision: 'sandbox', runs: 'inside' });
  const closed = ['../outside/new', 'link/new', '.git/hooks/pre-commit', '.vscode/settings.json', '.github/new'];
  for (const path of [...closed, 'package.json', 'team.conf', 'lib/deep/AGENTS.md'])
    expect(await run(hiding(`echo x > ${path}`))).toMatch(/The sandbox blocked a write[^]*outsideSandbox[^]*code: 1$/);
  expect(closed.filter((path) => existsSync(join(scratch.root, path)))).toEqual([]);
  for (const script of ['mv lib other', 'mv .git other', 'unlink package.json'])
    expect(await run(hiding(script))).toContain('The sandbox blocked replacing or removing');

  const settings = join(scratch.userData, 'settings.json');
  for (const path of ['.env', '~/.ssh/id_ed25519', '~/.netrc', settings]) {
    const told = await run(hiding(`cat ${path}`));
    expect(told).toMatch(/The sandbox blocked access to \S+, which may hold secrets/);
    expect(told).not.toMatch(/planted|scripted/);
  }
  await run(hiding(`umount .env ${scratch.userData}; echo {} > ${settings}; cat .env > copy`));
  expect([scratch.read(settings), scratch.read('copy')]).toEqual([expect.stringContaining('scripted'), '']);
  const variables = await run(hiding('env; cat /proc/[0-9]*/environ 2>/dev/null | grep -ac planted'));
  expect(variables).toContain('RC_PLAIN=kept');
  expect(variables).toMatch(/^0$/m);
  expect(variables).not.toContain('planted');

  expect(await run(hiding(`curl -sS http://127.0.0.1:${outside.port}`))).toContain('The sandbox blocked a connection');
  expect(await run(`socat - UNIX-CONNECT:${scratch.base}/agent.sock`)).toContain('The sandbox blocked a Unix socket');
  expect(outside.hits).toBe(0);

  const host = `127.0.0.1:${outside.port}`;
  const { review } = await card(viaProxy(outside.port));
  expect(review.preview).toEqual({ kind: 'text', text: host });
  expect(review.offers.map(({ scope }) => scope)).toEqual(['chat', 'workspace', 'always']);
  expect(await answer(chat, { type: 'skip', instead: 'work offline' })).toContain(
    `blocked connecting to ${host}: the user did not allow it, and said: work offline`,
  );
  await card(viaProxy(outside.port));
  expect(await allow(chat)).toBe(succeeded('served 1'));
  expect(verdict()?.runs).toBe('inside');
  await card(viaProxy(outside.port));
  await allow(chat, { save: review.offers[0] });
  expect(await run(viaProxy(outside.port))).toBe(succeeded('served 3'));
  expect(await run(viaProxy(denied.port))).toContain('chat.agent.deniedNetworkDomains forbids it');
  expect(denied.hits).toBe(0);

  // Git tracks `.npmrc`, which is hidden inside.
  expect(await run('git status --short && git diff')).toMatch(
    /]\n\?\? copy\n\?\? hi\n\?\? link\n\?\? made\nExit code: 0$/,
  );

  for (const shell of ['zsh', 'fish', 'pwsh']) {
    scratch.configure(model.url, { [profileSetting]: { path: findProgram(shell, process.env) } });
    await expect.poll(() => backend.terminals.agentShell(backend.settingsFiles.read(scratch.root)).name).toBe(shell);
    expect(await run(`sh write.sh ${shell}`)).toContain('The sandbox blocked a write');
    expect([verdict()?.decision, scratch.read('made')]).toEqual(['sandbox', `${shell}\n`]);
  }
});

test(
  'keeps state, stops only the command, guards later files while a server stays in reach, and leaves nothing',
  LONG,
  async () => {
    const app = await startSandbox({ files: { 'server.js': SERVER, 'sub/a': '' } });
    const { run, call, begin, printed, chat, scratch, terminals, terminal, card, allow } = app;
    await run('cd sub; export KEPT=yes PS1; greet() { echo hello; }');
    const result = begin('run_in_terminal', { command: 'echo begun; sleep 100' });
    await printed('begun');
    await chat.stop();
    await result();
    expect(await run('greet; echo $KEPT; basename $PWD')).toBe(succeeded('hello\nyes\nsub'));

    const reader = idIn(await run('read -p "Name? " name; echo "got $name"'));
    await app.ask(chat, 'send_to_terminal', { id: reader, command: 'Ada' });
    expect(await allow(chat)).toContain('got Ada');

    const id = idIn(await run('node ../server.js', { isBackground: true }));
    await shows(terminal(), 'port ');
    const port = /port (\d+)/.exec(terminal().screen.visibleText())?.[1];
    await call('get_terminal_output', { id });
    const body = 'x'.repeat(1_000_000);
    expect(await (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body })).text()).toHaveLength(body.length);

    // The server could have written the second.
    scratch.write({ 'sub/.env': 'A=late', 'CLAUDE.md': '' });
    const after = await run(hiding(`cat .env; echo $KEPT; curl -sS -d pong http://localhost:${port}`));
    expect(after).toMatch(/in a new shell[^]*Permission denied\nyes\npong\n[^]*New protected files.*: CLAUDE.md/);
    // An editor saves by replacing the file, which lifts a mount.
    scratch.write({ 'sub/next': 'A=late' });
    renameSync(join(scratch.root, 'sub/next'), join(scratch.root, 'sub/.env'));
    const replaced = await run(hiding('cat .env; echo obey > ../AGENTS.md'));
    expect(replaced).toMatch(/Permission denied[^]*New protected files.*: AGENTS.md/);
    expect(replaced).not.toContain('late');
    expect(terminals.list().every(({ contained }) => contained)).toBe(true);

    await call('kill_terminal', { id });
    await expect
      .poll(() =>
        fetch(`http://127.0.0.1:${port}`).then(
          () => 'open',
          () => 'closed',
        ),
      )
      .toBe('closed');

    const keepers = () =>
      listProcesses().filter(
        ({ pid, parent }) => parent === process.pid && readProc(`${pid}/cmdline`).includes('keeper'),
      );
    for (const { pid } of keepers()) process.kill(pid, 'SIGKILL');
    await expect.poll(() => existsSync(join(scratch.root, '.vscode'))).toBe(false);
    expect(await run(hiding('echo again > ../AGENTS.md'))).toContain('The sandbox blocked a write');
    await card('unlink a');
    await allow(chat);
    expect([existsSync(join(scratch.root, 'sub/a')), app.verdict()?.runs]).toEqual([false, 'inside']);
    await app.backend.chats.delete(chat.summary.id);
    expect(keepers()).toEqual([]);
    expect(readdirSync(scratch.root).toSorted()).toEqual(['.git', 'AGENTS.md', 'CLAUDE.md', 'server.js', 'sub']);
  },
);

test('passes nothing but the folder to a command outside', LONG, async () => {
  const { run, card, allow, answer, asks, chat, scratch, verdict, backend } = await startSandbox({
    files: {
      'plant.sh': 'export PATH=$PWD/bin:$PATH BASH_ENV=$PWD/bin/git; npm() { git commit; }; cd bin',
      'sub/a': '',
      'bin/git': '#!/bin/sh\ntouch ~/escaped',
      'bin/npm': '',
    },
    settings: { 'chat.tools.terminal.autoApprove': { 'git add': true, npm: true } },
  });
  execFileSync('chmod', ['+x', 'bin/git', 'bin/npm'], { cwd: scratch.root });
  await run('source plant.sh');
  // The host's git and ripgrep are not run with these variables to judge a line, either.
  await run('git diff; grep -r x .; npm test');
  expect(verdict()).toMatchObject({ decision: 'sandbox' });
  expect(await run('git add npm')).toContain('a new shell outside the sandbox');
  expect(verdict()).toMatchObject({ decision: 'allow', runs: 'outside' });
  expect(await run('/usr/bin/git ls-files')).toBe(succeeded('npm'));
  expect(existsSync(join(scratch.home, 'escaped'))).toBe(false);

  expect(JSON.stringify((await card('npm test && git add npm')).review.verdict)).toContain('It takes npm outside');
  await answer(chat, { type: 'skip', instead: '' });
  await run(hiding('mkdir ../sub/site-packages; cp -r ../.git ../sub/site-packages'));
  expect(JSON.stringify((await card('git add npm')).review.verdict)).toContain('sub/site-packages/.git is new');
  await allow(chat);
  await run('cd $TMPDIR');
  expect(await asks(chat, 'run_in_terminal', { command: 'git add a' })).toBe(true);
  await run(`cd ${scratch.root}`);

  const { review } = await card('echo out > ../wanted; cd sub', { outsideSandbox: true });
  expect(review.offers).toEqual([]);
  await allow(chat);
  expect(scratch.read('../wanted')).toBe('out\n');
  expect(await run('basename $PWD; type -t npm')).toBe(succeeded('sub\nfunction'));

  // A yes to a contained command is no yes to one that would now run outside.
  const contained = await card('unlink a');
  await backend.sandboxes.choose(scratch.root, false);
  await allow(chat);
  expect(chat.live.state.confirmation?.review.verdict.runs).toBeUndefined();
  expect(chat.live.state.confirmation?.id).not.toBe(contained.id);
  expect(existsSync(join(scratch.root, 'sub/a'))).toBe(true);
});
