import { join } from 'node:path';
import { app, BrowserWindow, Menu } from 'electron';

Menu.setApplicationMenu(null);
void app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1280, height: 820 }).loadFile(join(import.meta.dirname, 'index.html')));
