import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runTurn, type Turn } from './turn.ts';

function turnWith(names: string[], call: Turn['call']) {
  const replies = [names.map((name) => ({ type: 'call' as const, id: name, name, input: '{}' })), []];
  return runTurn({
    signal: new AbortController().signal,
    maxRequests: 9,
    hasWaitingMessages: () => false,
    admitMessages: () => undefined,
    request: async () => replies.shift() ?? [],
    onlyReads: ({ name }) => name.startsWith('r'),
    call,
  });
}

test('neighbouring reads run together, and anything else alone and in order', async () => {
  const log: string[] = [];
  await turnWith(['r1', 'r2', 'w1', 'w2', 'r3'], async ({ name }) => {
    log.push(`+${name}`);
    await setImmediate();
    log.push(`-${name}`);
  });
  expect(log.join(' ')).toBe('+r1 +r2 -r1 -r2 +w1 -w1 +w2 -w2 +r3 -r3');
});

test('a turn that fails in one call ends only after the calls beside it', async () => {
  const finished: string[] = [];
  const turn = turnWith(['r1', 'r2'], async ({ name }) => {
    if (name === 'r1') throw new Error('disk full');
    await setImmediate();
    finished.push(name);
  });
  await expect(turn).rejects.toThrow('disk full');
  expect(finished).toEqual(['r2']);
});
