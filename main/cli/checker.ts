import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ShellKind, Verdict } from '../../preload/contract/permissions.ts';
import { counted } from '../../preload/contract/text.ts';
import { BARE_SHELL } from '../approvals/command-facts.ts';
import { createGate } from '../approvals/gate.ts';
import type { Containment } from '../approvals/placement.ts';
import type { Variables } from '../processes/environment.ts';
import { systemPolicyFile } from '../settings/policy.ts';
import { SettingsFiles } from '../settings/settings-files.ts';
import { readOnlyStore } from '../settings/store.ts';
import { boundaryOf, isSandboxOn } from '../terminal/sandbox/boundary.ts';
import { findPrograms } from '../terminal/sandbox/obstacle.ts';
import { trackedSecret } from '../terminal/sandbox/repositories.ts';
import { chooseShell, profileOf } from '../terminal/shells.ts';
import { runInTerminal } from '../tools/builtin/run-in-terminal.ts';
import { namesOf } from '../tools/tool.ts';
import { existingFolder, realPath } from '../workspace/paths.ts';

interface Options {
  workspace: string;
  userData: string | undefined;
  shell: ShellKind | undefined;
  variables: Variables;
  level?: 'ask' | 'sandbox';
}

/** Electron's choice, which plain Node cannot ask it for. */
function usualUserData(): string {
  if (process.platform === 'win32') return join(process.env.APPDATA ?? join(homedir(), 'AppData/Roaming'), 'Belay');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/Belay');
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'Belay');
}

/** The gate of a new chat in a workspace, with a shell that has no aliases or functions. It changes no file. */
export function createChecker(options: Options): { judge: (commandLine: string) => Promise<Verdict>; notes: string[] } {
  const root = existingFolder(options.workspace);
  const userData = realPath(options.userData ?? usualUserData());
  const store = readOnlyStore(join(userData, 'state.json'));
  const files = new SettingsFiles({ userData, policyFile: systemPolicyFile() }, store);
  const settings = files.read(root);
  const shell = options.shell ?? chooseShell(profileOf(settings), options.variables).dialect.kind;
  const state = { ...BARE_SHELL, variables: options.variables, promptRunsPrograms: false };
  const contains = options.level ? options.level === 'sandbox' : isSandboxOn(root, settings, store);
  let trial: Promise<unknown> | undefined;
  const sandbox: Containment | undefined = contains
    ? {
        ...boundaryOf(root, userData, files.ownConfiguration(root), settings),
        shell: () => (trial ??= findPrograms(root, options.variables)).then(() => state),
        suspicions: async () => [],
        trackedSecret: () => trackedSecret(root, options.variables),
        obstacle: async () => trial?.then(() => null, messageOf) ?? null,
      }
    : undefined;
  const gate = createGate({
    chatId: '',
    places: {
      root,
      userData,
      outputs: join(userData, 'outputs', 'none'),
      ownConfiguration: files.ownConfiguration(root),
    },
    store,
    settings: () => settings,
    level: () => 'ask',
    shell: () => async () => state,
    sandbox: () => sandbox,
    secrets: async () => [],
    saveUrls: () => Promise.reject(new Error('A check changes no settings.')),
  });
  const { signal } = new AbortController();
  const waiting = settings.pending.length;
  return {
    judge: async (commandLine) =>
      (await gate(namesOf(runInTerminal), [{ kind: 'run', commandLine, shell, cwd: root }], signal)).verdict,
    notes: [
      ...(options.userData && !existsSync(userData)
        ? [`${userData} does not exist, so only the default rules count.`]
        : []),
      ...(store.warning ? [store.warning] : []),
      ...settings.problems.map(({ file, line, message }) => `${file}, line ${line}: ${message}`),
      ...(waiting > 0
        ? [
            `Not in force until accepted in Belay's window: ${counted(waiting, 'setting')} of this workspace. To test them, pass its .vscode folder as --user-data-dir.`,
          ]
        : []),
    ],
  };
}
