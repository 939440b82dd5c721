import { matchWithin } from '../settings/bounded-regex.ts';
import type { Command } from './command.ts';
import type { Terminal } from './terminal.ts';

/** Why Belay stopped waiting for a command. Only `ended` means that it is over. */
export type Pause =
  | 'ended'
  | 'stopped'
  | 'background'
  | 'timeout'
  | 'silent'
  | 'input'
  | 'secret'
  | 'full-screen'
  | 'matched';

export interface Watcher {
  signal: AbortSignal;
  /** Called with what there is to show, and with a request while only the user can help. */
  onProgress: (progress: { terminalId: string; output: string; needsUser?: string }) => void;
}

export interface Patience extends Watcher {
  /** Fires when the user sends the command to the background. */
  background: AbortSignal;
  timeoutMs: number;
  silenceMs: number;
  until?: RegExp;
}

const TICK_MS = 100;
const QUIET_MS = 400;
const FIRST_RESET_WAIT_MS = 300;
const PROMPT_LIMIT_MS = 10_000;
const START_LIMIT_MS = 30_000;
const USER_LIMIT_MS = 300_000;

/** Resolves at the terminal's next change of phase, at a signal, or after a tick. */
function nextChange(terminal: Terminal, signals: AbortSignal[]): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      stopListening();
      for (const signal of signals) signal.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, TICK_MS);
    const stopListening = terminal.onChange(done);
    for (const signal of signals) signal.addEventListener('abort', done);
  });
}

/** Looks for a program that waits for input, less often the longer the silence lasts. */
function inputWatch(terminal: Terminal): (lastActive: number) => ReturnType<Terminal['wantedInput']> {
  let [probedAt, wanted] = [0, undefined as Awaited<ReturnType<Terminal['wantedInput']>>];
  return async (lastActive) => {
    const now = performance.now();
    if (now - lastActive < QUIET_MS) return (wanted = undefined);
    if (now - probedAt < Math.min(Math.max(QUIET_MS, (now - lastActive) / 4), 2000)) return wanted;
    probedAt = now;
    return (wanted = await terminal.wantedInput());
  };
}

/**
 * Waits for a clean prompt, and types nothing blind. Returns false if the shell has ended, will not give one, or is
 * busy with anything but the command `after`.
 */
export async function waitForPrompt(
  terminal: Terminal,
  { signal, onProgress }: Watcher,
  after?: Command,
): Promise<boolean> {
  const wantedInput = inputWatch(terminal);
  const began = performance.now();
  let limit = terminal.phase === 'starting' ? START_LIMIT_MS : PROMPT_LIMIT_MS;
  let [resetAt, resetWait] = [terminal.dirty ? began : Infinity, FIRST_RESET_WAIT_MS];
  let waits = 0;
  for (;;) {
    signal.throwIfAborted();
    const busy = terminal.state === 'running' && (!after || terminal.command !== after);
    if (terminal.phase === 'exited' || terminal.replaced || busy || performance.now() - began > limit) return false;
    if (terminal.phase === 'idle') {
      if (!terminal.dirty) return true;
      // Replies to a program's questions must have arrived before the line is cleared.
      await terminal.screen.settled();
      if (terminal.phase !== 'idle') continue;
      terminal.clearLine();
      resetAt = performance.now();
    } else if (terminal.phase === 'prompting' && performance.now() - resetAt > resetWait) {
      // A Ctrl+C can be overlooked by bash while it reads other keys, and can keep fish from saying that it is ready.
      terminal.clearLine();
      [resetAt, resetWait] = [performance.now(), resetWait * 3];
    }
    await nextChange(terminal, [signal]);
    const inRcFile = terminal.phase === 'starting' && (terminal.integrated || !terminal.showsPrompt);
    waits = inRcFile && (await wantedInput(terminal.lastOutput)) ? waits + 1 : 0;
    // On a busy machine, the shell can be at a prompt that has not been read yet.
    if (waits > 2 && terminal.phase === 'starting') {
      limit = USER_LIMIT_MS;
      const needsUser = 'Your shell asks for something as it starts. Answer it in the terminal.';
      onProgress({ terminalId: terminal.id, output: terminal.screen.visibleText(), needsUser });
    }
  }
}

/** Waits, without typing, until a shell has a prompt, is busy or gone, or the signal fires. */
export async function settle(terminal: Terminal, signal: AbortSignal): Promise<void> {
  const onItsWay = (): boolean =>
    terminal.phase === 'starting' || (terminal.phase === 'prompting' && !terminal.snapshotIsCurrent);
  while (onItsWay() && terminal.integrated && !signal.aborted) await nextChange(terminal, [signal]);
}

/** Waits for a command to end, or for a reason to stop waiting. */
export async function follow(terminal: Terminal, command: Command, patience: Patience): Promise<Pause> {
  const { signal, background, until } = patience;
  const wantedInput = inputWatch(terminal);
  const began = performance.now();
  let [reportedAt, shownActive, shownSecret] = [began, -1, false];
  let repaints = 1;
  for (;;) {
    if (command.end) return 'ended';
    if (signal.aborted) return 'stopped';
    if (background.aborted) return 'background';
    if (until && matchWithin(until, command.unread())) return 'matched';

    const now = performance.now();
    const active = Math.max(command.lastActive, began);
    if (command.fullScreen && now - began > QUIET_MS) return 'full-screen';
    const { lastActive } = command;
    const wanted = await wantedInput(lastActive);
    if (command.end || command.lastActive > lastActive) continue;
    // Before its start, what waits for keys is the shell, which has lost the trigger.
    const started = terminal.phase !== 'dispatched';
    if (wanted && !started) terminal.giveUpOn(command);
    if (wanted === 'input' && started && !until) return 'input';
    const secret = wanted === 'secret' && started;
    // A program such as top draws over the normal screen. So do watchers, for whose patterns the wait goes on.
    if (!until && !secret && command.repaints > repaints && now - began > QUIET_MS) {
      repaints = command.repaints;
      if ((await terminal.process.isRaw()) && !command.end) return 'full-screen';
    }
    // The user gets time for a password, unless the caller only wanted a look.
    const timeoutMs =
      secret && patience.timeoutMs > 0 ? Math.max(patience.timeoutMs, USER_LIMIT_MS) : patience.timeoutMs;
    if (now - began >= timeoutMs) return secret ? 'secret' : 'timeout';
    if (now - active >= patience.silenceMs) return secret ? 'secret' : 'silent';

    if (now - reportedAt >= TICK_MS / 2 && (active !== shownActive || secret !== shownSecret)) {
      [reportedAt, shownActive, shownSecret] = [now, active, secret];
      const needsUser = secret
        ? 'This command asks for a password. Type it in the terminal; the model will not see it.'
        : undefined;
      patience.onProgress({ terminalId: terminal.id, output: command.output(), needsUser });
    }
    await nextChange(terminal, [signal, background]);
  }
}
