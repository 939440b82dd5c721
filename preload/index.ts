import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, Push } from './contract/bridge.ts';

const bridge: Bridge = {
  request: (name, argument) => ipcRenderer.invoke('request', name, argument),
  pathOf: (file) => webUtils.getPathForFile(file),
  listen: (listener) => void ipcRenderer.on('push', (_event, pushes: Push[]) => listener(pushes)),
};

contextBridge.exposeInMainWorld('belay', bridge);
