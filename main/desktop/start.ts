import { join } from 'node:path';
import { app, type BrowserWindow } from 'electron';
import { z } from 'zod';
import { createBackend } from '../chat/backend.ts';
import { systemPolicyFile } from '../settings/policy.ts';
import type { Store } from '../settings/store.ts';
import { outsideAppImage } from './app-image.ts';
import { builtScript, type Launch } from './arguments.ts';
import { createHandlers } from './handlers.ts';
import { type Answerer, answerer } from './ipc.ts';
import { installMenu } from './menu.ts';
import { createNetwork } from './network.ts';
import { appFetch, createKeychain, openBrowser } from './platform.ts';
import { View } from './view.ts';

export interface Started {
  answer: Answerer;
  /** Takes what a second launch has handed over. */
  launchAgain: (data: unknown) => void;
}

/** Puts the backend behind a window. */
export function start(
  built: string,
  { folder, userData }: Launch & { userData: string },
  window: BrowserWindow,
  store: Store,
): Started {
  let view: View | undefined;
  const backend = createBackend({
    userData,
    policyFile: systemPolicyFile(),
    resources: join(built, '../resources'),
    scriptFile: (name) => builtScript(built, name),
    variables: outsideAppImage(process.env),
    store,
    keychain: createKeychain(store),
    fetch: appFetch,
    network: createNetwork(),
    openBrowser,
    publish: (push) => view?.relay(push),
  });
  const shown = (view = new View(window, backend));
  // The page waits for this thread until it has loaded.
  const addMenu = (): void => installMenu((command) => shown.send({ type: 'command', command }));
  if (window.webContents.isLoading()) window.webContents.once('did-stop-loading', addMenu);
  else addMenu();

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
  const launchAgain = (data: unknown): void => {
    const wanted = z.object({ folder: z.string() }).safeParse(data).data?.folder;
    if (wanted) open(wanted);
    shown.raise();
    // On macOS, focusing a window does not bring its app before the terminal that asked.
    if (process.platform === 'darwin') app.focus({ steal: true });
  };

  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.allSettled([backend.close(), store.set('window', store.get('window'))]).then(() => app.exit());
  });
  return { answer: answerer(window, createHandlers(backend, shown)), launchAgain };
}
