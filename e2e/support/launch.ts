import { join } from 'node:path';
import { _electron, type ElectronApplication } from '@playwright/test';
import type { Scratch } from './scratch.ts';

const project = join(import.meta.dirname, '../..');

export interface LaunchOptions {
  /** Null starts without one. Default: the scratch workspace. */
  folder?: string | null;
  variables?: Record<string, string>;
  /** Another Electron app in place of Belay. */
  app?: string;
}

export function argumentsFor(scratch: Scratch, { folder = scratch.root, app = project }: LaunchOptions = {}) {
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return [app, ...asRoot, ...(folder ? [folder] : []), `--user-data-dir=${scratch.userData}`];
}

export function launch(scratch: Scratch, options: LaunchOptions = {}): Promise<ElectronApplication> {
  return _electron.launch({
    args: argumentsFor(scratch, options),
    env: { ...scratch.variables, ...options.variables },
    colorScheme: null,
  });
}
