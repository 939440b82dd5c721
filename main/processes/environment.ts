import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir, userInfo } from 'node:os';
import type { Children } from './children.ts';

export type Variables = Record<string, string | undefined>;

export interface Environment {
  /** The variables that the app was started with. */
  own: Variables;
  /** What the user's programs get: the app's own variables under those of the login shell. */
  login: () => Promise<Variables>;
  variable: (name: string) => Promise<string | undefined>;
}

const LOGIN_TIMEOUT_MS = 5000;

/** Set by Electron, by `npm start` or by the shell that was asked, and wrong in any other program. */
const NOT_INHERITED =
  /^(ELECTRON_\w+|CHROME_DESKTOP|ORIGINAL_XDG_CURRENT_DESKTOP|npm_[a-z]\w*|INIT_CWD|BELAY_\w+|TMUX\w*|STY|COLUMNS|LINES|SHLVL|OLDPWD|PWD|_)$/;

export function loginShell(variables: Variables): string {
  return variables.SHELL || userInfo().shell || '/bin/sh';
}

/** An app that starts from a dock or menu has not been through the user's profile, so their shell is asked, once. */
export function createEnvironment(own: Variables, children: Children): Environment {
  let resolved: Promise<Variables> | undefined;
  const login = (): Promise<Variables> =>
    (resolved ??= askLoginShell(inheritable(own), children).then((found) => inheritable({ ...own, ...found })));
  return { own, login, variable: async (name) => own[name] || (await login())[name] };
}

export function withoutVariables(variables: Variables, names: readonly string[]): Variables {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !names.includes(name)));
}

function inheritable(variables: Variables): Variables {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !NOT_INHERITED.test(name)));
}

async function askLoginShell(variables: Variables, children: Children): Promise<Variables> {
  if (process.platform === 'win32') return {};
  // PowerShell takes -l only as its first argument.
  const found = await askShell(['-l', '-i'], variables, children);
  // An rc file that starts another shell or tmux never gets to the question, and does so only when interactive.
  return Object.keys(found).length > 0 ? found : askShell(['-l'], variables, children);
}

/** The shell gets no terminal and no input, and a time limit, so a profile that asks for something cannot hold it. */
async function askShell(flags: string[], variables: Variables, children: Children): Promise<Variables> {
  const fence = randomUUID();
  const family = children.family();
  const child = spawn(
    loginShell(variables),
    [...flags, '-c', `/bin/echo ${fence}; /usr/bin/env -0; /bin/echo ${fence}`],
    {
      cwd: variables.HOME ?? homedir(),
      env: { ...variables, ...family.env },
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: LOGIN_TIMEOUT_MS,
      killSignal: 'SIGKILL',
    },
  );
  if (child.pid) family.started(child.pid);

  let output = '';
  await new Promise<unknown>((resolve) => {
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.split(fence).length > 2) resolve(undefined);
    });
    child.on('error', resolve).on('close', resolve);
    // A process that the profile left running may hold the pipe open.
    child.on('exit', () => {
      family.exited();
      setTimeout(resolve, 100);
    });
  });
  const entries = (output.split(`${fence}\n`)[1] ?? '').split('\0').slice(0, -1);
  return Object.fromEntries(
    entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
  );
}
