import { Menu, type MenuItemConstructorOptions } from 'electron';
import { type Command, commands } from '../../preload/contract/commands.ts';

export function installMenu(run: (command: Command) => void): void {
  const mac = process.platform === 'darwin';
  // The page handles the keys, since it knows when a terminal should get them instead.
  const item = (command: Command): MenuItemConstructorOptions => {
    const { label, key, shift } = commands[command];
    const accelerator = `CmdOrCtrl+${shift ? 'Shift+' : ''}${key.toUpperCase()}`;
    return { label, accelerator, registerAccelerator: false, click: () => run(command) };
  };
  const separator = { type: 'separator' } as const;
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? [{ role: 'appMenu' } as const] : []),
      {
        label: '&File',
        submenu: [
          item('new-chat'),
          item('new-terminal'),
          item('open-folder'),
          separator,
          mac ? { role: 'close' } : { role: 'quit' },
        ],
      },
      { role: 'editMenu' },
      {
        label: '&View',
        submenu: [
          item('show-chat'),
          item('show-terminals'),
          item('show-settings'),
          item('toggle-sidebar'),
          separator,
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          separator,
          { role: 'togglefullscreen' },
        ],
      },
      ...(mac ? [{ role: 'windowMenu' } as const] : []),
    ]),
  );
}
