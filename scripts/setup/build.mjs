import { existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isCheckout, npm, Problem, root, run, say } from './run.mjs';

const sources = [
  'main',
  'preload',
  'renderer',
  'resources',
  'electron.vite.config.ts',
  'tsconfig.json',
  'package.json',
  'package-lock.json',
];
const stamp = 'out/.built';

/**
 * Folders count too, since deleting or renaming a file changes only its folder's time.
 * @param {string} file
 * @param {number} time
 * @returns {boolean}
 */
function changedSince(file, time) {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || /\.test\.\w+$/.test(file)) return false;
  if (stats.mtimeMs > time) return true;
  return stats.isDirectory() && readdirSync(file).some((name) => changedSince(path.join(file, name), time));
}

/** @param {string} project */
export function buildIsStale(project) {
  if (![stamp, 'out/main/index.js'].every((file) => existsSync(path.join(project, file)))) return true;
  const built = statSync(path.join(project, stamp)).mtimeMs;
  return sources.some((source) => changedSince(path.join(project, source), built));
}

export async function build() {
  say('Building.');
  const file = path.join(root, stamp);
  const started = new Date();
  rmSync(file, { force: true });
  if ((await run(npm('run', '--silent', 'build'))) !== 0) throw new Problem('The build failed; its error is above.');
  writeFileSync(file, '');
  // Dated from the start, so that an edit made during the build counts as newer.
  utimesSync(file, started, started);
}

export async function buildIfStale() {
  if (isCheckout && buildIsStale(root)) await build();
}
