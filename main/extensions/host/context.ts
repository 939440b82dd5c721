import { join } from 'node:path';
import type * as vscode from 'vscode';
import { EventEmitter, Uri } from './basics.ts';
import { inert } from './inert.ts';
import type { Runtime } from './runtime.ts';

function mementoOf({ app, start }: Runtime, scope: 'global' | 'workspace'): vscode.Memento {
  const values = new Map(Object.entries(start.state[scope]));
  return {
    keys: () => [...values.keys()].filter((key) => values.get(key) !== undefined),
    get: (key: string, fallback?: unknown) => (values.get(key) === undefined ? fallback : values.get(key)),
    update: (key, value: unknown) => {
      values.set(key, value);
      return app.ask('setState', { scope, key, value });
    },
  };
}

function secretsOf({ app }: Runtime): vscode.SecretStorage {
  const changed = new EventEmitter<vscode.SecretStorageChangeEvent>();
  const set = (key: string, value?: string): Promise<void> =>
    app.ask('setSecret', { key, value }).then(() => changed.fire({ key }));
  const all = async (): Promise<Map<string, string>> => new Map(Object.entries(await app.ask('secrets', undefined)));
  return {
    keys: async () => [...(await all()).keys()],
    get: async (key) => (await all()).get(key),
    store: set,
    delete: (key) => set(key),
    onDidChange: changed.event,
  };
}

export function createContext(runtime: Runtime): vscode.ExtensionContext {
  const { start } = runtime;
  const { id, folder, storage, root, manifest } = start;
  const places = { extensionUri: Uri.file(folder), extensionPath: folder };
  const extension: vscode.Extension<unknown> = {
    ...places,
    id: typeof manifest.publisher === 'string' ? `${manifest.publisher}.${String(manifest.name)}` : id,
    isActive: true,
    packageJSON: manifest,
    extensionKind: 1,
    exports: undefined,
    activate: async () => extension.exports,
  };
  return {
    ...places,
    extension,
    extensionMode: 1,
    subscriptions: [],
    workspaceState: mementoOf(runtime, 'workspace'),
    globalState: { ...mementoOf(runtime, 'global'), setKeysForSync: () => undefined },
    secrets: secretsOf(runtime),
    environmentVariableCollection: inert(),
    asAbsolutePath: (path) => join(folder, path),
    storageUri: root ? Uri.file(storage.workspace) : undefined,
    storagePath: root ? storage.workspace : undefined,
    globalStorageUri: Uri.file(storage.global),
    globalStoragePath: storage.global,
    logUri: Uri.file(storage.logs),
    logPath: storage.logs,
    languageModelAccessInformation: {
      onDidChange: new EventEmitter<void>().event,
      canSendRequest: () => start.mayUseModels || undefined,
    },
  };
}
