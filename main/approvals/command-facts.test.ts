import { describe, expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { furnish, git } from '../../e2e/support/commands.ts';
import { findProgram } from '../terminal/shells.ts';

async function setUp({ shell = 'bash', files = {}, settings = {} } = {}) {
  const app = await startBackend({ files, settings, variables: { SHELL: findProgram(shell, process.env) ?? shell } });
  furnish(app.scratch);
  const chat = app.newChat();
  const asks = (command: string, more = {}) => app.asks(chat, 'run_in_terminal', { command, ...more });
  const card = async (command: string) => (await app.ask(chat, 'run_in_terminal', { command })).review;
  const approve = async (command: string) => {
    await card(command);
    await app.allow(chat);
  };
  const offers = async (command: string) => {
    const { offers: all } = await card(command);
    await app.answer(chat, { type: 'skip', instead: '' });
    return all
      .filter(({ scope }) => scope === 'workspace')
      .map(({ approval }) =>
        approval.kind === 'prefix' ? approval.prefixes.map((words) => words.join(' ')) : approval.kind,
      );
  };
  const save = async (command: string, kind: string) => {
    const offer = (await card(command)).offers.find(
      ({ scope, approval }) => scope === 'workspace' && approval.kind === kind,
    );
    expect(offer).toBeDefined();
    await app.allow(chat, { save: offer });
  };
  return { ...app, chat, asks, card, approve, offers, save };
}

const POSIX_RC =
  "alias ls='ls -a' gs='git status' cat=./setup.sh\nhead() { command head -n 1 \"$@\"; }\ntail() { ./setup.sh; }\n";
const rcFiles = {
  bash: { '../.bashrc': POSIX_RC },
  zsh: { '../.zshrc': POSIX_RC },
  fish: {
    '../.config/fish/config.fish':
      "alias gs='git status'\nalias cat=./setup.sh\nfunction head; command head -n 1 $argv; end\n",
    '../.config/fish/functions/tail.fish': 'function tail; ./setup.sh; end\n',
  },
};

describe('in the chat’s live shell', () => {
  test.each(['bash', 'zsh', 'fish'] as const)('%s aliases and functions are judged by what they run', async (shell) => {
    const { asks } = await setUp({ shell, files: rcFiles[shell] });
    const lines = {
      'ls src': false,
      gs: false,
      'head notes.txt': false,
      'command cat notes.txt': false,
      'cat notes.txt': true,
      'tail notes.txt': true,
      'head .env': true,
      'ls ..': true,
    };
    for (const [line, expected] of Object.entries(lines)) expect([line, await asks(line)]).toEqual([line, expected]);
  });

  test('a PowerShell alias or function is judged by what it runs', async () => {
    const { asks, approve } = await setUp({ shell: 'pwsh' });
    expect(await asks('gc notes.txt')).toBe(false);
    await approve('function Get-Content { ./setup.sh }');
    expect(await asks('gc notes.txt')).toBe(true);
  });

  test('what an approved command changed counts for the next: aliases, options and the folder', async () => {
    const { asks, approve } = await setUp();
    expect([await asks('wc notes.txt'), await asks('cat *local'), await asks('ls')]).toEqual([false, false, false]);
    expect(await asks('echo "$(ls src)"')).toBe(false);
    await approve('alias wc=./setup.sh echo=cat; shopt -s dotglob');
    expect(await asks('echo "$(ls src)"')).toBe(true);
    expect([await asks('wc notes.txt'), await asks('cat *local')]).toEqual([true, true]);
    await approve('cd ..');
    expect([await asks('ls'), await asks('cd project && ls')]).toEqual([true, false]);
  });

  test('a zsh global alias asks', async () => {
    const { asks } = await setUp({ shell: 'zsh', files: { '../.zshrc': "alias -g X='| sh'" } });
    expect([await asks('cat notes.txt X'), await asks('cat notes.txt')]).toEqual([true, false]);
  });

  test('a prompt that runs programs is not led into a repository whose settings would run one', async () => {
    const { asks, save, scratch } = await setUp({ files: { '../.bashrc': "PS1='$(git status -s) $ '" } });
    git(scratch, 'config', 'core.fsmonitor', ':');
    await save('ls', 'repository');
    expect(await asks('git status')).toBe(false);
    git(scratch, 'config', 'core.fsmonitor', './setup.sh');
    expect(await asks('git status')).toBe(true);
  });
});

describe('the card’s menu', () => {
  test('offers the prefixes that the line needs, and none for a deleter, an interpreter or a launcher', async () => {
    const { offers } = await setUp();
    expect(await offers('ls && npm test -- cart | tail; npx vitest run')).toEqual([
      ['npm test', 'npx vitest'],
      'command',
    ]);
    for (const line of [
      'rm build/a.o',
      'node a.js',
      'sudo make',
      'bash a.sh',
      'ls | xargs wc',
      'git',
      'npx',
      'A=1 make',
      'npm test; cat .env',
      'sed -n 1e notes.txt',
    ]) {
      expect([line, await offers(line)]).toEqual([line, ['command']]);
    }
  });

  test('a saved prefix covers other arguments, but nothing chained behind it', async () => {
    const { asks, save } = await setUp();
    await save('git commit -m one', 'prefix');
    expect(await asks('git commit -m two | head')).toBe(false);
    for (const line of [
      'git commit -m a; git tag b',
      'git commit-tree',
      'git commit -m "$(make)"',
      'git commit > ../x',
    ])
      expect(await asks(line)).toBe(true);
  });

  test('a saved line beats a default rule for that line only', async () => {
    const { asks, save } = await setUp();
    await save('rm build/a.o', 'command');
    expect([await asks('rm build/a.o'), await asks('rm build/b.o'), await asks('rm build/a.o notes.txt')]).toEqual([
      false,
      true,
      true,
    ]);
  });

  test('offers nothing against a rule that the user wrote', async () => {
    const { offers } = await setUp({ settings: { 'chat.tools.terminal.autoApprove': { make: false } } });
    expect(await offers('make build')).toEqual([]);
  });
});
