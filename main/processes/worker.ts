import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import type { Outcome } from '../../preload/contract/bridge.ts';
import { messageOf } from '../../preload/contract/errors.ts';

type Methods<Api> = Record<keyof Api, (...given: never[]) => unknown>;

/** Calls the methods that a worker `serve`s. The worker starts on first use, and again after it has ended. */
export class WorkerClient<Api extends Methods<Api>> {
  readonly #start: () => Worker;
  /** Replies come in the order of the requests. */
  readonly #waiting: PromiseWithResolvers<Outcome<unknown>>[] = [];
  worker: Worker | undefined;

  constructor(script: string, options: WorkerOptions) {
    this.#start = () => {
      let failure = new Error('The work was stopped.');
      return new Worker(script, options)
        .on('message', (reply: Outcome<unknown>) => this.#waiting.shift()?.resolve(reply))
        .on('error', (error: Error) => (failure = error))
        .on('exit', () => {
          this.worker = undefined;
          for (const { reject } of this.#waiting.splice(0)) reject(failure);
        });
    };
  }

  async ask<Method extends keyof Api>(
    method: Method,
    ...given: Parameters<Api[Method]>
  ): Promise<Awaited<ReturnType<Api[Method]>>> {
    (this.worker ??= this.#start()).postMessage({ method, given }, []);
    const waiting = Promise.withResolvers<Outcome<unknown>>();
    this.#waiting.push(waiting);
    const reply = await waiting.promise;
    if ('error' in reply) throw new Error(reply.error);
    return reply.value as Awaited<ReturnType<Api[Method]>>;
  }
}

/** The worker's end. It answers one request at a time. */
export function serve<Api extends Methods<Api>>(api: Api): void {
  let queue = Promise.resolve();
  parentPort?.on('message', ({ method, given }: { method: keyof Api; given: unknown[] }) => {
    queue = queue
      .then(async () => parentPort?.postMessage({ value: await Reflect.apply(api[method], api, given) }, []))
      .catch((error: unknown) => parentPort?.postMessage({ error: messageOf(error) }, []));
  });
}
