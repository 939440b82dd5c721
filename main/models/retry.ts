import { unlessAborted } from '../processes/waiting.ts';
import type { Endpoint } from './endpoint.ts';
import { diagnose } from './failures.ts';
import { ModelError, type ModelRequest } from './request.ts';

const ATTEMPTS = 6;
const FIRST_WAIT = 1000;
/** Asked to wait longer than this, the user is better off knowing and choosing another model. */
const LONGEST_WAIT = 120_000;

async function pause(duration: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  try {
    await unlessAborted(new Promise((resolve) => (timer = setTimeout(resolve, duration))), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Jittered, so that chats that hit a limit together do not come back together. */
function backOff(attempt: number): number {
  return Math.round(FIRST_WAIT * 2 ** (attempt - 1) * (0.9 + Math.random() * 0.2));
}

/** Sends until it succeeds or fails for good, which it reports as a `ModelError`. */
export async function withRetries<T>(endpoint: Endpoint, request: ModelRequest, send: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      request.signal.throwIfAborted();
      if (error instanceof ModelError) throw error;
      const { failure, transient, wait = backOff(attempt) } = diagnose(error, endpoint);
      if (!transient || attempt === ATTEMPTS) throw new ModelError(failure);
      if (wait > LONGEST_WAIT) {
        const nextStep = `Retry in ${Math.ceil(wait / 60_000)} minutes, as the server asks, or choose another model.`;
        throw new ModelError({ ...failure, nextStep });
      }
      request.onRetry({ message: failure.message, attempt: attempt + 1, attempts: ATTEMPTS, at: Date.now() + wait });
      await pause(wait, request.signal);
      request.onRetry(undefined);
    }
  }
}
