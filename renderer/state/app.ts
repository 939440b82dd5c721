import { create } from 'zustand';
import type { AppState } from '../../preload/contract/bridge.ts';

/** The window's copy of the main process's state. It is filled before the first render. */
export const useApp = create<AppState>(() => ({}) as AppState);

export function shortPath(path: string): string {
  const { home } = useApp.getState();
  return path.startsWith(home) && /^([\\/]|$)/.test(path.slice(home.length)) ? `~${path.slice(home.length)}` : path;
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
