import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Problem } from './run.mjs';

/**
 * @param {NodeJS.Platform} platform
 * @param {NodeJS.ProcessEnv} env
 */
export function hasDisplay(platform, env) {
  return platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** The programs that `withDisplay` needs here. */
export const displayPrograms = hasDisplay(process.platform, process.env) ? [] : ['Xvfb'];

/**
 * Runs `work` with the variables that lead to a display: none if there is one, or else those of a private Xvfb.
 * @param {(variables: NodeJS.ProcessEnv) => Promise<number>} work
 */
export async function withDisplay(work) {
  if (displayPrograms.length === 0) return work({});
  // With -displayfd it picks a free number and prints it once ready. It would otherwise reset between two windows.
  const flags = ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
  const xvfb = spawn('Xvfb', flags, { stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  xvfb.stderr.on('data', (chunk) => (log += chunk));
  try {
    const [number] = await Promise.race([once(xvfb.stdout, 'data'), once(xvfb, 'close').then(() => [])]);
    if (!number) throw new Problem(`${log}Xvfb did not start. Set DISPLAY to a running X server instead.`);
    return await work({ DISPLAY: `:${String(number).trim()}` });
  } finally {
    xvfb.kill();
  }
}
