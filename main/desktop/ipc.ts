import type { BrowserWindow, IpcMainInvokeEvent } from 'electron';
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
/** Rows that follow each other faster than this cannot be read, and drawing each takes time from the next step. */
const ROWS_MS = 80;
/** After a batch this large, whole screens of rows are going by. */
const FLOOD = { pushes: 25, ms: 250 };

const isRequest = (name: unknown): name is RequestName => typeof name === 'string' && Object.hasOwn(requests, name);

export type Answerer = (event: IpcMainInvokeEvent, name: unknown, argument: unknown) => Promise<Outcome<unknown>>;

/** Answers the page of this window alone, and only with arguments of the declared shape. */
export function answerer(window: BrowserWindow, handlers: Handlers): Answerer {
  return async (event, name, argument) => {
    try {
      if (event.senderFrame !== window.webContents.mainFrame || !isRequest(name))
        throw new Error('The request was refused.');
      const { data, error } = requests[name].safeParse(argument);
      if (error) throw new Error(error.issues.map(({ message }) => message).join('; '));
      return { value: await (handlers[name] as (argument: unknown) => unknown)(data) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  };
}

function isOfStep(push: Push): boolean {
  if (push.type === 'state') return Object.keys(push.change).join() === 'terminals';
  return push.type === 'chat' && ['event', 'live', 'discard'].includes(push.update.type);
}

/** Sends pushes in order: at most once a frame, and those of tool steps less often. One that follows a pause goes at once. */
export function batchedSender(window: BrowserWindow): (push: Push) => void {
  let batch: Push[] = [];
  let [lastSent, due, rowsMs] = [0, Infinity, ROWS_MS];
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => {
    if (batch.length === 0) return;
    clearTimeout(timer);
    if (!window.isDestroyed()) window.webContents.send('push', batch);
    rowsMs = batch.filter(isOfStep).length > FLOOD.pushes ? FLOOD.ms : ROWS_MS;
    [batch, lastSent, due] = [[], performance.now(), Infinity];
  };
  return (push) => {
    batch.push(push);
    const wanted = lastSent + (isOfStep(push) ? rowsMs : FRAME_MS);
    if (wanted >= due) return;
    due = wanted;
    clearTimeout(timer);
    const wait = due - performance.now();
    if (wait > 0) timer = setTimeout(send, wait);
    else setImmediate(send);
  };
}
