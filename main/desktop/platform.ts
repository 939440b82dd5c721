import { join } from 'node:path';
import { net, safeStorage, shell } from 'electron';
import type ElectronStore from 'electron-store';
import type { Keychain } from '../models/models.ts';
import { openStore, type Store } from '../settings/store.ts';
import { directFetch } from '../web/direct-fetch.ts';

/** electron-store loads on the first write, which keeps it off the way to the first frame. */
export function openAppStore(userData: string): Store {
  let writer: Promise<ElectronStore> | undefined;
  return openStore(join(userData, 'state.json'), async (state) => {
    writer ??= import('electron-store').then(
      ({ default: Writer }) => new Writer({ cwd: userData, name: 'state', configFileMode: 0o600 }),
    );
    (await writer).store = state;
  });
}

/** Without a keyring, Linux falls back on a password that everyone knows. */
export function hasKeychain(): boolean {
  if (process.platform === 'linux' && ['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend()))
    return false;
  return safeStorage.isEncryptionAvailable();
}

/** Keys are stored encrypted where the system has a keychain, and otherwise kept for this run only. */
export function createKeychain(store: Store): Keychain {
  const known = new Map<string, string>();
  return {
    get: async (id) => {
      const stored = store.get('secrets')[id];
      if (!known.has(id) && stored && hasKeychain())
        known.set(id, safeStorage.decryptString(Buffer.from(stored, 'base64')));
      return known.get(id);
    },
    set: async (id, secret) => {
      known.set(id, secret);
      if (hasKeychain())
        await store.set('secrets', {
          ...store.get('secrets'),
          [id]: safeStorage.encryptString(secret).toString('base64'),
        });
    },
  };
}

/** Servers name these addresses, and any other scheme could start a program. */
export async function openBrowser(url: string): Promise<void> {
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) throw new Error('Only web addresses can be opened.');
  await shell.openExternal(url);
}

/** Chromium knows the system's proxy and certificates. */
export const appFetch = directFetch((input, init) =>
  net.fetch(input instanceof URL ? input.href : input, { credentials: 'omit', ...init }),
);
