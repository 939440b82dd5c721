import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, dialog, ipcMain, Menu } from 'electron';
import { realPath } from '../workspace/paths.ts';
import { builtScript, type Launch, parseLaunch } from './arguments.ts';
import { registerPageScheme } from './page.ts';
import { startFailure } from './start-failure.ts';
import type { Started } from './start.ts';
import { createWindow } from './window.ts';

/** Runs the desktop app. `built` is the folder of the build. */
export function runApplication(built: string): void {
  const launch = parseLaunch(process.argv, process.cwd(), process.defaultApp);
  if (launch.check) return runCheck(built, launch.check);
  const userData = launch.userData ?? app.getPath('userData');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  // Two apps on one data folder would each take the other's running turns for crashed ones.
  if (!app.requestSingleInstanceLock({ folder: launch.folder })) return app.quit();
  Menu.setApplicationMenu(null);
  registerPageScheme();
  enableCompileCache(join(userData, 'Code Cache', 'main'));
  const started = open(built, { ...launch, userData: realPath(userData) });
  app.on('second-instance', (_event, _argv, _cwd, data) => void started.then(({ launchAgain }) => launchAgain(data)));
  app.on('window-all-closed', () => app.quit());
  started.catch((error: unknown) => {
    console.error(error);
    dialog.showErrorBox('Belay cannot start', startFailure(error, userData));
    app.exit(1);
  });
}

/** Blocks, so that Electron never comes to look for a display. */
function runCheck(built: string, args: string[]): never {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const { status } = spawnSync(process.execPath, [builtScript(built, 'check'), ...args], { stdio: 'inherit', env });
  process.exit(status ?? 2);
}

/** The window comes first, so that the backend loads while the page's process starts. */
async function open(built: string, launch: Launch & { userData: string }): Promise<Started> {
  // Only what loads from here on is in the compile cache.
  const { openAppStore } = await import('./platform.ts');
  const store = openAppStore(launch.userData);
  await app.whenReady();
  const window = createWindow(built, store);
  // Loading holds this thread, which the page needs until it has arrived.
  const started = once(window.webContents, 'did-navigate')
    .then(() => import('./start.ts'))
    .then(({ start }) => start(built, launch, window, store));
  ipcMain.handle('request', async (event, name: unknown, argument: unknown) =>
    (await started).answer(event, name, argument),
  );
  return started;
}
