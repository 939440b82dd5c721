import { addAbortListener } from 'node:events';

/** Stops waiting as soon as the signal fires, with its reason. The work goes on. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    const listener = addAbortListener(signal, () => reject(signal.reason));
    void work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

/** Runs a job that gives up when its signal fires, and tells whether it ended in time. */
export async function within(
  ms: number,
  signal: AbortSignal,
  job: (signal: AbortSignal) => Promise<unknown>,
): Promise<boolean> {
  const deadline = AbortSignal.timeout(ms);
  try {
    await job(AbortSignal.any([signal, deadline]));
    return true;
  } catch (error) {
    if (signal.aborted || !deadline.aborted) throw error;
    return false;
  }
}
