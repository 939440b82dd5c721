import { MessagePort, parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { Outcome } from '../../preload/contract/bridge.ts';
import { messageOf } from '../../preload/contract/errors.ts';

type Methods<Api> = Record<keyof Api, (...given: never[]) => unknown>;
type Reply = Outcome<unknown> & { id: number };

interface Running {
  worker: Worker;
  waiting: Map<number, PromiseWithResolvers<Reply>>;
}

/** Calls the methods that a worker `serve`s. The worker starts on first use, and again after it has ended. */
export class WorkerClient<Api extends Methods<Api>> {
  readonly #script: string;
  readonly #options: WorkerOptions;
  readonly #idleMs: number | undefined;
  #running: Running | undefined;
  #ended: Promise<unknown> | undefined;
  #idle: NodeJS.Timeout | undefined;
  #count = 0;

  /** With `idleMs`, the worker ends when it has had no request for so long. */
  constructor(script: string, { idleMs, ...options }: WorkerOptions & { idleMs?: number }) {
    [this.#script, this.#options, this.#idleMs] = [script, options, idleMs];
  }

  get worker(): Worker | undefined {
    return this.#running?.worker;
  }

  /** A port among the arguments is handed over to the worker. */
  async ask<Method extends keyof Api>(
    method: Method,
    ...given: Parameters<Api[Method]>
  ): Promise<Awaited<ReturnType<Api[Method]>>> {
    const { worker, waiting } = (this.#running ??= this.#start());
    const [id, answer] = [++this.#count, Promise.withResolvers<Reply>()];
    const ports = (given as unknown[]).filter((each) => each instanceof MessagePort);
    worker.postMessage({ id, method, given }, ports);
    waiting.set(id, answer);
    clearTimeout(this.#idle);
    const reply = await answer.promise;
    if ('error' in reply) throw new Error(reply.error);
    return reply.value as Awaited<ReturnType<Api[Method]>>;
  }

  /** Ends the worker, and fails what it has not answered. A later request starts another. */
  async close(): Promise<void> {
    clearTimeout(this.#idle);
    this.#ended = this.worker?.terminate() ?? this.#ended;
    this.#running = undefined;
    await this.#ended;
  }

  #start(): Running {
    const worker = new Worker(this.#script, this.#options);
    const waiting: Running['waiting'] = new Map();
    let failure = new Error('The work was stopped.');
    worker
      .on('message', (reply: Reply) => {
        waiting.get(reply.id)?.resolve(reply);
        waiting.delete(reply.id);
        if (this.#idleMs && waiting.size === 0 && this.worker === worker)
          this.#idle = setTimeout(() => void this.close(), this.#idleMs).unref();
      })
      .on('error', (error: Error) => (failure = error))
      .on('exit', () => {
        if (this.worker === worker) this.#running = undefined;
        for (const { reject } of waiting.values()) reject(failure);
      });
    return { worker, waiting };
  }
}

/** The worker's end. It works on so many requests at once, and starts them in their order. */
export function serve<Api extends Methods<Api>>(api: Api, atOnce = 1): void {
  const inTurn = pLimit(atOnce);
  const send = (reply: Reply): void => parentPort?.postMessage(reply, []);
  parentPort?.on('message', ({ id, method, given }: { id: number; method: keyof Api; given: unknown[] }) => {
    inTurn(async () => send({ id, value: await Reflect.apply(api[method], api, given) })).catch((error: unknown) =>
      send({ id, error: messageOf(error) }),
    );
  });
}
