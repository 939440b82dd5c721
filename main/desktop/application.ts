import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { z } from 'zod';
import { messageOf } from '../../preload/contract/errors.ts';
import type { Backend, Host } from '../chat/backend.ts';
import type { ScriptName } from '../processes/scripts.ts';
import { systemPolicyFile } from '../settings/policy.ts';
import { realPath } from '../workspace/paths.ts';
import { type Launch, parseLaunch } from './arguments.ts';
import { createHandlers } from './handlers.ts';
import { serve } from './ipc.ts';
import { installMenu } from './menu.ts';
import { createNetwork } from './network.ts';
import { registerPageScheme } from './page.ts';
import { appFetch, createKeychain, openAppStore, openBrowser } from './platform.ts';
import { View } from './view.ts';
import { createWindow } from './window.ts';

const builtScript = (built: string, name: ScriptName): string => join(built, `main/${name}.js`);

/** Runs the desktop app. `built` is the folder of the build. */
export function runApplication(built: string, createBackend: (host: Host) => Backend): void {
  const launch = parseLaunch(process.argv, process.cwd(), process.defaultApp);
  if (launch.check) return runCheck(built, launch.check);
  const userData = launch.userData ?? app.getPath('userData');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  // Two apps on one data folder would each take the other's running turns for crashed ones.
  if (!app.requestSingleInstanceLock({ folder: launch.folder })) return app.quit();
  Menu.setApplicationMenu(null);
  registerPageScheme();
  app
    .whenReady()
    .then(() => start(built, { ...launch, userData: realPath(userData) }, createBackend))
    .catch((error: unknown) => {
      console.error(error);
      dialog.showErrorBox(
        'Belay cannot start',
        `${messageOf(error)}\n\nIts data is in ${userData}, and was left as it is.`,
      );
      app.exit(1);
    });
}

/** Blocks, so that Electron never comes to look for a display. */
function runCheck(built: string, args: string[]): never {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const { status } = spawnSync(process.execPath, [builtScript(built, 'check'), ...args], { stdio: 'inherit', env });
  process.exit(status ?? 2);
}

function start(
  built: string,
  { folder, userData }: Launch & { userData: string },
  createBackend: (host: Host) => Backend,
): void {
  const store = openAppStore(userData);
  const window = createWindow(built, store);
  let view: View | undefined;
  const backend = createBackend({
    userData,
    policyFile: systemPolicyFile(),
    resources: join(built, '../resources'),
    scriptFile: (name) => builtScript(built, name),
    variables: process.env,
    store,
    keychain: createKeychain(store),
    fetch: appFetch,
    network: createNetwork(),
    openBrowser,
    publish: (push) => view?.relay(push),
  });
  const shown = (view = new View(window, backend));
  serve(window, createHandlers(backend, shown));
  installMenu((command) => shown.send({ type: 'command', command }));

  const open = (path: string | null): void => {
    try {
      shown.open(path);
    } catch (error) {
      shown.report(error);
      shown.open(shown.workspace);
    }
  };
  open(folder ?? store.get('workspace'));
  for (const warning of backend.warnings) shown.report(warning);
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const wanted = z.object({ folder: z.string() }).safeParse(data).data?.folder;
    if (wanted) open(wanted);
    shown.raise();
    // On macOS, focusing a window does not bring its app before the terminal that asked.
    if (process.platform === 'darwin') app.focus({ steal: true });
  });

  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.allSettled([backend.close(), store.set('window', store.get('window'))]).then(() => app.exit());
  });
}
