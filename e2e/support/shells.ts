import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { listProcesses } from '../../main/processes/process-table.ts';
import type { Terminal } from '../../main/terminal/terminal.ts';
import { startBackend } from './backend.ts';

const posix = {
  assign: (name: string, value: string) => `export ${name}=${value}`,
  read: (name: string) => `$${name}`,
  alias: "alias greet='echo hello from rc'",
  unfinished: ['echo "open', 'if true; then', 'echo a |'],
};

/** What differs between the shells. Paths are relative to the workspace, which is in the home folder. */
export const syntax = {
  bash: {
    ...posix,
    rc: '../.bashrc',
    profile: '../.bash_profile',
    history: '../.bash_history',
    prompt: String.raw`PROMPT_COMMAND='history -a; echo noise'; PS1='first\nsecond '`,
    askSecret: 'read -s -p "Password: " x',
  },
  zsh: {
    ...posix,
    rc: '../.zshrc',
    profile: '../.zprofile',
    history: '../.zsh_history',
    prompt: String.raw`precmd_functions=(); precmd() { echo noise }; PS1=$'first\nsecond '
HISTFILE=~/.zsh_history SAVEHIST=100; setopt inc_append_history`,
    askSecret: 'read -s "x?Password: "',
  },
  fish: {
    ...posix,
    assign: (name: string, value: string) => `set -gx ${name} ${value}`,
    unfinished: ['echo "open', 'if true', 'echo a |'],
    rc: '../.config/fish/config.fish',
    profile: '../.config/fish/config.fish',
    history: '../.local/share/fish/fish_history',
    prompt: String.raw`function fish_prompt; printf 'first\nsecond '; end`,
    askSecret: 'read -s -P "Password: " x',
  },
  pwsh: {
    assign: (name: string, value: string) => `$env:${name} = "${value}"`,
    read: (name: string) => `$env:${name}`,
    alias: "function greet { 'hello from rc' }",
    unfinished: ['echo "open', 'if ($true) {', 'echo a |'],
    rc: '../.config/powershell/Microsoft.PowerShell_profile.ps1',
    profile: '../.config/powershell/Microsoft.PowerShell_profile.ps1',
    history: '../.local/share/powershell/PSReadLine/ConsoleHost_history.txt',
    prompt: 'function prompt { "first`nsecond " }',
    askSecret: '$x = Read-Host -MaskInput Password',
  },
};

export const shells = Object.keys(syntax) as (keyof typeof syntax)[];

export const profileSetting = `chat.tools.terminal.terminalProfile.${process.platform === 'darwin' ? 'osx' : 'linux'}`;

export const succeeded = (output: string) => `${output}\nExit code: 0`;
export const idIn = (report: string) => /Terminal id: (\w+)/.exec(report)?.[1] ?? `none in: ${report}`;
export const isAlive = (pid: number) => listProcesses().some((entry) => entry.pid === pid);

/** A backend whose user has this shell, and a chat at Allow all. */
export async function startShell(shell: string, options: Parameters<typeof startBackend>[0] = {}) {
  const app = await startBackend({
    ...options,
    // Without this folder, fish starts to index every manual page in the background.
    files: { '../.local/share/fish/generated_completions/none': '', ...options.files },
    variables: { SHELL: shell, ...options.variables },
  });
  const chat = app.newChat({ level: 'all' });
  const { terminals, settingsFiles } = app.backend;
  const call = (tool: string, input: object = {}) => app.call(chat, tool, input);

  /** Starts a call. `result` waits for the turn's end, through any question for the user. */
  const begin = (tool: string, input: object) => {
    app.model.script({ calls: [[tool, input]] });
    chat.send('Go');
    return async () => {
      await expect.poll(() => chat.summary.state).toBe('idle');
      return app.model.requests.at(-1)?.messages.at(-1)?.text ?? '';
    };
  };

  return {
    ...app,
    chat,
    terminals,
    call,
    begin,
    run: (command: string, more: object = {}) => call('run_in_terminal', { command, ...more }),
    /** Runs the commands as the calls of one reply, so that nothing lies between them. */
    runAll: async (commands: string[]) => {
      app.model.script({ calls: commands.map((command) => ['run_in_terminal', { command }]) });
      chat.send('Go');
      await app.paused(chat);
      return (app.model.requests.at(-1)?.messages ?? []).slice(-commands.length).map(({ text }) => text);
    },
    printed: (text: string) => expect.poll(() => chat.live.state.progress?.output).toContain(text),
    /** Makes a named pipe. `cat NAME` stays silent until the returned function is called. */
    pipe: (name: string) => {
      const path = join(app.scratch.root, name);
      execFileSync('mkfifo', [path]);
      return (text: string) => writeFile(path, text);
    },
    openOwnTerminal: () => terminals.openForUser(app.scratch.root, settingsFiles.read(null)),
    /** The chat's newest terminal. */
    terminal: () => terminals.ofChat(chat.summary.id).at(-1) as Terminal,
  };
}

export async function shows(terminal: Terminal, text: string) {
  await expect.poll(() => terminal.screen.visibleText()).toContain(text);
}

export async function isIdle(terminal: Terminal) {
  await expect.poll(() => terminal.phase).toBe('idle');
}
