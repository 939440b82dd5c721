import { type BrowserWindow, ipcMain } from 'electron';
import {
  type Outcome,
  type Push,
  type RequestName,
  type RequestOf,
  requests,
  type ResponseOf,
} from '../../preload/contract/bridge.ts';
import { messageOf } from '../../preload/contract/errors.ts';

export type Handlers = {
  [Name in RequestName]: (argument: RequestOf<Name>) => ResponseOf<Name> | Promise<ResponseOf<Name>>;
};

const FRAME_MS = 16;

const isRequest = (name: unknown): name is RequestName => typeof name === 'string' && Object.hasOwn(requests, name);

/** Answers the page of this window alone, and only with arguments of the declared shape. */
export function serve(window: BrowserWindow, handlers: Handlers): void {
  ipcMain.handle('request', async (event, name: unknown, argument: unknown): Promise<Outcome<unknown>> => {
    try {
      if (event.senderFrame !== window.webContents.mainFrame || !isRequest(name))
        throw new Error('The request was refused.');
      const { data, error } = requests[name].safeParse(argument);
      if (error) throw new Error(error.issues.map(({ message }) => message).join('; '));
      return { value: await (handlers[name] as (argument: unknown) => unknown)(data) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  });
}

/** Sends pushes in order, at most one batch a frame. One that follows a quiet frame goes at once. */
export function batchedSender(window: BrowserWindow): (push: Push) => void {
  let batch: Push[] = [];
  let lastSent = 0;
  const send = (): void => {
    if (!window.isDestroyed()) window.webContents.send('push', batch);
    [batch, lastSent] = [[], performance.now()];
  };
  return (push) => {
    if (batch.push(push) > 1) return;
    const wait = lastSent + FRAME_MS - performance.now();
    if (wait > 0) setTimeout(send, wait);
    else setImmediate(send);
  };
}
