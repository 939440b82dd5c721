import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { Reply, Request } from './client.ts';
import { Engine, type Location } from './engine.ts';

const engine = new Engine(workerData as Location);
let queue = Promise.resolve();

async function answer({ method, given }: Request): Promise<Reply> {
  try {
    return { value: await Reflect.apply(engine[method], engine, given) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

parentPort?.on('message', (request: Request) => {
  queue = queue.then(async () => parentPort?.postMessage(await answer(request), []));
});
