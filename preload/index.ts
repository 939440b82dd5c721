import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, Push } from './contract/bridge.ts';

const bridge: Bridge = {
  request: (name, argument) => ipcRenderer.invoke('request', name, argument),
  listen: (listener) => void ipcRenderer.on('push', (_event, pushes: Push[]) => listener(pushes)),
};

contextBridge.exposeInMainWorld('belay', bridge);
