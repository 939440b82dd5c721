import { AsyncLocalStorage } from 'node:async_hooks';
import { mkdirSync } from 'node:fs';
import { messageOf } from '../../../preload/contract/errors.ts';
import { type Handlers, link } from '../link.ts';
import type { AppSide, HostSide, Start } from '../protocol.ts';
import { createApi } from './api.ts';
import { Disposable, EventEmitter } from './basics.ts';
import { createContext } from './context.ts';
import { loadExtension } from './load.ts';
import type { Runtime } from './runtime.ts';

/** The others are added on activation, before Belay asks for them. */
const handlers: Partial<Handlers<HostSide>> = { ping: () => undefined, deactivate: () => undefined, activate };

const app = link<HostSide, AppSide>(process, handlers as Handlers<HostSide>, async (handle) => {
  try {
    return await handle();
  } catch (error) {
    console.error(error);
    throw error;
  }
});

async function activate(start: Start): Promise<void> {
  const runtime: Runtime = {
    app,
    start,
    changed: new EventEmitter(),
    use: new AsyncLocalStorage(),
    update: (change) => {
      const before = { ...start };
      Object.assign(start, change);
      runtime.changed.fire(before);
    },
  };
  const context = createContext(runtime);
  const { api, handlers: more } = createApi(runtime, context.extension);
  Object.assign(handlers, more, { update: runtime.update });
  for (const folder of Object.values(start.storage)) mkdirSync(folder, { recursive: true });
  try {
    const entry = await loadExtension(start, api);
    Object.assign(context.extension, { exports: await entry.activate?.(context) });
    handlers.deactivate = async () => {
      await entry.deactivate?.();
      Disposable.from(...context.subscriptions).dispose();
    };
  } catch (error) {
    throw new Error(`It could not be activated: ${messageOf(error)}`, { cause: error });
  }
}

// Extensions count on VS Code to log these and go on.
process.on('uncaughtException', console.error).on('unhandledRejection', (reason) => console.error(reason));
process.on('disconnect', () => process.exit());
