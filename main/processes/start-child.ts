import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import spawn from 'cross-spawn';
import type { Family } from './children.ts';

/** A process that it left behind may hold the pipes open. */
const DRAIN_MS = 300;

interface Options extends Pick<SpawnOptions, 'cwd' | 'env' | 'stdio'> {
  family: Family;
  /** `how` follows its name in a sentence, and resolves once its last output has been read. */
  onExit: (how: Promise<string>) => void;
}

/** Starts a program that Belay talks to, as the head of a family. */
export function startChild(command: string, args: string[], { family, onExit, env, ...rest }: Options): ChildProcess {
  // Its own session marks what it starts. On Windows, only a child that is not detached ends with the app.
  const detached = process.platform !== 'win32';
  const child = spawn(command, args, { ...rest, env: { ...env, ...family.env }, detached, windowsHide: true });
  if (child.pid) family.started(child.pid);
  const drained = new Promise((resolve) => child.on('close', resolve));
  return child.on('exit', (code, signal) => {
    family.exited();
    const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
    onExit(Promise.race([drained, delay(DRAIN_MS)]).then(() => how));
  });
}
