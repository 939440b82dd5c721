import { create } from 'zustand';
import type { AppState } from '../../preload/contract/bridge.ts';
import { withTilde } from '../../preload/contract/text.ts';

/** The window's copy of the main process's state. It is filled before the first render. */
export const useApp = create<AppState>(() => ({}) as AppState);

export function shortPath(path: string): string {
  return withTilde(path, useApp.getState().home);
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
