import { readFileSync } from 'node:fs';
import path from 'node:path';
import { electronPlaces } from './electron.mjs';
import { npm, run } from './run.mjs';

/** Fetched on first use: as a dependency it would slow every `npm ci`. */
const builder = 'electron-builder@26.18.1';

/**
 * Packages the current build for this system, around the Electron that the tests ran on.
 * @param {string[]} args
 */
export function runBuilder(args) {
  const { dist } = electronPlaces();
  const version = readFileSync(path.join(dist, 'version'), 'utf8').trim();
  const flags = ['--config=packaging/builder.yml', `-c.electronDist=${dist}`, `-c.electronVersion=${version}`];
  const exec = ['exec', '--yes', '--loglevel=error', `--package=${builder}`, '--', 'electron-builder'];
  return run(npm(...exec, ...flags, '--publish=never', ...args), { env: { ...process.env, NO_UPDATE_NOTIFIER: '1' } });
}
