import type { ChildProcess } from 'node:child_process';
import {
  CancellationTokenSource,
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  ResponseError,
} from 'vscode-jsonrpc/node';
import { messageOf } from '../../preload/contract/errors.ts';

type ArgumentOf<Method> = Method extends (...args: infer Arguments) => unknown ? Arguments[0 & keyof Arguments] : never;
type ResultOf<Method> = Method extends (...args: never[]) => infer Result ? Result : never;

export type Handlers<Side> = {
  [Name in keyof Side]: (
    argument: ArgumentOf<Side[Name]>,
    signal: AbortSignal,
  ) => ResultOf<Side[Name]> | Promise<ResultOf<Side[Name]>>;
};

export interface Link<Side> {
  /** `signal` only tells the other side, which still answers. */
  ask: <Name extends keyof Side & string>(
    name: Name,
    argument: ArgumentOf<Side[Name]>,
    signal?: AbortSignal,
  ) => Promise<ResultOf<Side[Name]>>;
  /** For what needs no answer. */
  tell: <Name extends keyof Side & string>(name: Name, argument: ArgumentOf<Side[Name]>) => void;
  /** Rejects what is unanswered, and aborts what is being handled. */
  close: () => void;
}

/** Typed requests in both directions, over the IPC channel of a child process. Messages keep their order. */
export function link<Mine, Theirs>(
  channel: ChildProcess | NodeJS.Process,
  handlers: Handlers<Mine>,
  around: (handle: () => unknown) => unknown = (handle) => handle(),
): Link<Theirs> {
  const connection = createMessageConnection(new IPCMessageReader(channel), new IPCMessageWriter(channel));
  const handling = new Set<AbortController>();
  connection.onRequest(async (name, params, token) => {
    const stop = new AbortController();
    if (token.isCancellationRequested) stop.abort();
    token.onCancellationRequested(() => stop.abort());
    handling.add(stop);
    try {
      const { argument } = params as { argument: never };
      return { value: await around(() => handlers[name as keyof Mine](argument, stop.signal)) };
    } catch (error) {
      throw new ResponseError(0, messageOf(error));
    } finally {
      handling.delete(stop);
    }
  });
  connection.listen();

  const ask: Link<Theirs>['ask'] = async (name, argument, signal) => {
    const source = new CancellationTokenSource();
    const cancel = (): void => source.cancel();
    signal?.throwIfAborted();
    signal?.addEventListener('abort', cancel);
    try {
      return (await connection.sendRequest<{ value: never }>(name, { argument }, source.token)).value;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  };
  return {
    ask,
    tell: (name, argument) => void ask(name, argument).catch(() => undefined),
    close: () => {
      connection.dispose();
      for (const stop of handling) stop.abort();
    },
  };
}
