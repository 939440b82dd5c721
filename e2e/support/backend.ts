import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { type Backend, createBackend } from '../../main/chat/backend.ts';
import type { Chat } from '../../main/chat/chat.ts';
import { openStore } from '../../main/settings/store.ts';
import type { Push } from '../../preload/contract/bridge.ts';
import type { ChatOptions } from '../../preload/contract/chat.ts';
import { startModelServer } from './providers/server.ts';
import { createScratch, type Files } from './scratch.ts';

const project = join(import.meta.dirname, '../..');

interface Options {
  files?: Files;
  settings?: object;
  variables?: Record<string, string>;
}

/** All of Belay but its window, on a scratch folder and a scripted model. For unit tests. */
export async function startBackend({ files = {}, settings, variables }: Options = {}) {
  const scratch = createScratch();
  const model = await startModelServer();
  const policyFile = join(scratch.base, 'policy.json');
  const pushes: Push[] = [];
  const listeners = new Set<() => void>();
  scratch.write(files);
  scratch.configure(model.url, settings);
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, scratch.home);

  const open = (): Backend => {
    const stateFile = join(scratch.userData, 'state.json');
    return createBackend({
      userData: scratch.userData,
      policyFile,
      resources: join(project, 'resources'),
      reaperScript: join(project, 'main/processes/reaper-main.ts'),
      variables: { ...scratch.variables, ...variables },
      store: openStore(stateFile, (state) => writeFile(stateFile, JSON.stringify(state))),
      keychain: { get: async () => undefined, set: async () => undefined },
      fetch,
      publish: (push) => {
        pushes.push(push);
        for (const listener of listeners) queueMicrotask(listener);
      },
    });
  };
  let backend = open();
  onTestFinished(async () => {
    await backend.close();
    await model.close();
    vi.unstubAllEnvs();
    scratch.remove();
  });

  /** Resolves when the chat's turn has ended or needs the user. */
  const paused = (chat: Chat) =>
    new Promise<void>((resolve) => {
      const check = () => {
        if (chat.summary.state === 'running') return;
        listeners.delete(check);
        resolve();
      };
      listeners.add(check);
      setImmediate(check);
    });

  return {
    scratch,
    model,
    policyFile,
    pushes,
    paused,
    get backend() {
      return backend;
    },
    newChat: (options: Partial<ChatOptions> = {}) =>
      backend.chats.create(scratch.root, { agent: 'agent', model: '', level: 'ask', ...options }),
    /** Has the model make one call, and returns what it was told. The call must not ask. */
    call: async (chat: Chat, tool: string, input: object | string) => {
      model.script({ calls: [[tool, input]] });
      chat.send(`Call ${tool}`);
      await paused(chat);
      if (chat.summary.state !== 'idle') throw new Error(`${tool} needs the user: ${JSON.stringify(chat.live.state)}`);
      return model.requests.at(-1)?.messages.at(-1)?.text ?? '';
    },
    restart: async () => {
      await backend.close();
      backend = open();
    },
  };
}
