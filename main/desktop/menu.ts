import { app, type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import { type Command, commandIds, commands, type WindowRole } from '../../preload/contract/commands.ts';

/** As that of Electron's own menu items. */
const ZOOM_STEP = 0.5;

/** Does for the palette what the menu item with that role does. */
export function performRole(window: BrowserWindow, role: WindowRole): void {
  if (role === 'quit') app.quit();
  else if (role === 'togglefullscreen') window.setFullScreen(!window.isFullScreen());
  else if (role === 'resetZoom') window.webContents.zoomLevel = 0;
  else window.webContents.zoomLevel += role === 'zoomIn' ? ZOOM_STEP : -ZOOM_STEP;
}

export function installMenu(run: (command: Command) => void): void {
  const mac = process.platform === 'darwin';
  const separator = { type: 'separator' } as const;
  const item = (id: Command): MenuItemConstructorOptions => {
    const { label, key, shift, role } = commands[id];
    if (role) return { id, label, role };
    const accelerator = key && `CmdOrCtrl+${shift ? 'Shift+' : ''}${key.toUpperCase()}`;
    // The page handles the keys, since it knows when a terminal should get them instead.
    return { id, label, accelerator, registerAccelerator: false, click: () => run(id) };
  };
  const itemsOf = (name: string): MenuItemConstructorOptions[] => {
    const own = commandIds.filter((id) => commands[id].menu?.startsWith(name));
    const sections = [...Map.groupBy(own, (id) => commands[id].menu ?? '')].toSorted(([a], [b]) => (a < b ? -1 : 1));
    return sections.flatMap(([, ids]) => [separator, ...ids.map(item)]).slice(1);
  };
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: [...itemsOf('File'), separator, { role: mac ? 'close' : 'quit' }] },
      { role: 'editMenu' },
      { label: '&View', submenu: itemsOf('View') },
      { label: '&Chat', submenu: itemsOf('Chat') },
      ...(mac ? [{ role: 'windowMenu' } as const] : []),
    ]),
  );
}
