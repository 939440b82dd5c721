import { join } from 'node:path';
import { BrowserWindow, Menu, type MenuItemConstructorOptions, nativeTheme, screen } from 'electron';
import type { Store } from '../settings/store.ts';
import { PAGE_URL, servePage } from './page.ts';

/** A page that keeps dying is loaded again at most this often. */
const RELOAD_MS = 1000;

const background = (): string => (nativeTheme.shouldUseDarkColors ? '#17181b' : '#ffffff');

/** The page, its terminals and the native menus all follow `nativeTheme`. */
export function applyTheme(window: BrowserWindow, theme: typeof nativeTheme.themeSource): void {
  if (nativeTheme.themeSource === theme || window.isDestroyed()) return;
  nativeTheme.themeSource = theme;
  window.setBackgroundColor(background());
}

/** `built` is the folder that holds the built preload script and page. */
export function createWindow(built: string, store: Store): BrowserWindow {
  const { maximized, x, y, ...size } = store.get('window');
  const onScreen =
    x !== undefined &&
    y !== undefined &&
    screen
      .getAllDisplays()
      .some(
        ({ workArea: area }) =>
          x + 100 > area.x && x + 100 < area.x + area.width && y >= area.y && y + 100 < area.y + area.height,
      );
  const window = new BrowserWindow({
    ...size,
    ...(onScreen ? { x, y } : {}),
    minWidth: 560,
    minHeight: 420,
    title: 'Belay',
    autoHideMenuBar: true,
    backgroundColor: background(),
    // The spell checker would download its dictionaries unasked.
    webPreferences: {
      preload: join(built, 'preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      v8CacheOptions: 'bypassHeatCheck',
    },
  });
  if (maximized) window.maximize();

  const { webContents } = window;
  webContents.session.setSpellCheckerEnabled(false);
  webContents.session.setSpellCheckerLanguages([]);
  webContents.session.setPermissionRequestHandler((_contents, _permission, respond) => respond(false));
  webContents.session.setPermissionCheckHandler(() => false);
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-frame-navigate', (event) => event.preventDefault());
  let reloaded = -Infinity;
  // Whatever the reason: a page that the system ends for want of memory counts as killed, not as crashed.
  webContents.on('render-process-gone', () => {
    setTimeout(
      () => {
        reloaded = performance.now();
        if (!window.isDestroyed()) webContents.reload();
      },
      Math.max(0, reloaded + RELOAD_MS - performance.now()),
    );
  });
  webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const editing: MenuItemConstructorOptions[] = [
      { role: 'cut' },
      { role: 'copy' },
      { role: 'paste' },
      { role: 'selectAll' },
    ];
    if (isEditable || selectionText)
      Menu.buildFromTemplate(isEditable ? editing : [{ role: 'copy' }]).popup({ window });
  });
  window.on('close', () => void store.set('window', { ...window.getNormalBounds(), maximized: window.isMaximized() }));
  servePage(webContents.session, join(built, 'renderer'));
  void window.loadURL(PAGE_URL);
  return window;
}
