import { statSync } from 'node:fs';
import path from 'node:path';
import { capture, isRoot, Problem, which } from './run.mjs';

/**
 * On Linux, Chromium's sandbox needs user namespaces or its setuid helper. Ubuntu 24.04 and most containers block the
 * first, and Electron then aborts.
 * @param {string} electron
 */
export function checkChromiumSandbox(electron) {
  if (process.platform !== 'linux' || isRoot) return;
  const helper = path.join(path.dirname(electron), 'chrome-sandbox');
  const stats = statSync(helper, { throwIfNoEntry: false });
  if (stats?.uid === 0 && stats.mode & 0o4000) return;
  if (!which('unshare') || capture(['unshare', '--user', '--map-root-user', 'true']).ok) return;
  // An AppArmor profile may allow Electron what it denies unshare, so Electron has the last word.
  if (capture([electron, '--version'], { ...process.env, ELECTRON_RUN_AS_NODE: undefined }).ok) return;
  const quoted = `'${helper.replaceAll("'", String.raw`'\''`)}'`;
  throw new Problem(
    "This system blocks the user namespaces that Chromium's sandbox needs. Enable its helper, then try again:\n\n" +
      `  sudo chown root:root ${quoted} && sudo chmod 4755 ${quoted}\n`,
  );
}
