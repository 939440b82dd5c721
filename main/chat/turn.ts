import type { TurnEnd } from '../../preload/contract/chat.ts';
import type { ToolCall } from '../../preload/contract/models.ts';

export interface Turn {
  signal: AbortSignal;
  maxRequests: number;
  hasWaitingMessages: () => boolean;
  /** Moves the messages that wait into the log, and makes the calls that they ask for. */
  admitMessages: () => Promise<void>;
  /** Asks the model, logs its reply and returns the calls in it. */
  request: () => Promise<ToolCall[]>;
  onlyReads: (call: ToolCall) => boolean;
  /** Logs exactly one result for the call, also after Stop. */
  call: (call: ToolCall) => Promise<unknown>;
}

const MAX_AT_ONCE = 8;

/** The agent loop: ask the model, run what it calls, and repeat until it calls nothing. */
export async function runTurn(turn: Turn): Promise<TurnEnd> {
  for (let requests = 0; ; requests++) {
    turn.signal.throwIfAborted();
    // A new message from the user is their word to go on.
    if (turn.hasWaitingMessages()) requests = 0;
    if (requests >= turn.maxRequests) return { reason: 'limit', requests };
    await turn.admitMessages();

    const calls = await turn.request();
    for (const batch of batches(calls, turn.onlyReads)) {
      const running = batch.map(turn.call);
      // If one result cannot be logged, the turn still outlasts the other calls, or they would each get two.
      await Promise.allSettled(running);
      await Promise.all(running);
    }
    if (calls.length === 0 && !turn.hasWaitingMessages()) return { reason: 'done' };
  }
}

/** Neighbouring reads run together. Anything else runs alone, in the model's order. */
function batches(calls: readonly ToolCall[], onlyReads: Turn['onlyReads']): ToolCall[][] {
  const result: ToolCall[][] = [];
  for (const call of calls) {
    const last = result.at(-1);
    if (last && last.length < MAX_AT_ONCE && [call, ...last].every(onlyReads)) last.push(call);
    else result.push([call]);
  }
  return result;
}
