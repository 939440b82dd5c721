import { AsyncLocalStorage } from 'node:async_hooks';
import { mkdirSync } from 'node:fs';
import { inspect } from 'node:util';
import { messageOf } from '../../../preload/contract/errors.ts';
import { type Handlers, link } from '../link.ts';
import type { AppSide, HostSide, Start } from '../protocol.ts';
import { createApi } from './api.ts';
import { Disposable, EventEmitter } from './basics.ts';
import { createContext } from './context.ts';
import { loadExtension } from './load.ts';
import type { Runtime } from './runtime.ts';

/** Without the frames of Belay's own code, which would push the extension's out of the log's end. */
function log(error: unknown): void {
  const own = new URL('.', import.meta.url).href;
  const isOwn = (line: string): boolean => /^\s+at /.test(line) && (line.includes(own) || line.includes('node:'));
  console.error(
    inspect(error)
      .split('\n')
      .filter((line) => !isOwn(line))
      .join('\n'),
  );
}

/** The others are added on activation, before Belay asks for them. */
const handlers: Partial<Handlers<HostSide>> = { ping: () => undefined, deactivate: () => undefined, activate };

const app = link<HostSide, AppSide>(process, handlers as Handlers<HostSide>, async (handle) => {
  try {
    return await handle();
  } catch (error) {
    log(error);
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
    log(error);
    // oxlint-disable-next-line preserve-caught-error -- It has been logged.
    throw new Error(`It could not be activated: ${messageOf(error)}`);
  }
}

// Extensions count on VS Code to log these and go on.
process.on('uncaughtException', log).on('unhandledRejection', log);
process.on('disconnect', () => process.exit());
