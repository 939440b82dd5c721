import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { modules, npm, packageFolder, Problem, root, run, say } from './run.mjs';

/** @typedef {Record<string, { version?: string, integrity?: string, optional?: boolean }>} Packages */

/**
 * Why this Node will not do, if so. The build tools and Electron's installer require() ES modules, which Node allows
 * from 20.19 and from 22.12.
 * @param {string} version
 */
export function nodeProblem(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return undefined;
  return `Node ${version} is too old. Install Node 20.19, or 22.12 or later, from https://nodejs.org and run this again.`;
}

/**
 * Whether the installed packages are those of the lock file. Optional ones are mostly for other platforms.
 * @param {Packages} locked
 * @param {Packages} installed
 */
export function matchesLock(locked, installed) {
  return Object.entries(locked).every(([place, wanted]) => {
    const found = installed[place];
    if (!found) return place === '' || wanted.optional === true;
    return found.version === wanted.version && found.integrity === wanted.integrity;
  });
}

/**
 * @param {string} file
 * @returns {Packages}
 */
function readPackages(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

export function packagesAreCurrent() {
  // npm writes the second file last, so an interrupted install counts as stale.
  const installed = readPackages(path.join(modules, '.package-lock.json'));
  return matchesLock(readPackages(path.join(root, 'package-lock.json')), installed);
}

/** Variables for an install. Node's own headers spare node-gyp a download. */
export function withNodeHeaders() {
  const env = { ...process.env };
  const prefix = path.resolve(process.execPath, '../..');
  if (existsSync(path.join(prefix, 'include/node/node_api.h'))) env.npm_config_nodedir ??= prefix;
  return env;
}

/** @param {string[]} more Further flags for npm. */
export async function installPackages(...more) {
  say('Installing packages.');
  // The engine warnings are about code that runs on Electron's Node, not on this one.
  const flags = ['--include=dev', '--include=optional', '--no-audit', '--no-fund', '--loglevel=error'];
  if ((await run(npm('ci', ...flags, ...more), { env: withNodeHeaders() })) !== 0) {
    throw new Problem(
      'npm ci failed; its error is above. After a network error, check the connection and `npm config get registry`. ' +
        'After a "gyp" error, node-pty did not compile: it needs Python 3, make, a C++ compiler and the Node headers.',
    );
  }
}

/** node-pty 1.1 ships its macOS helper without the execute bit, and no terminal starts without it. */
export function mendSpawnHelper() {
  for (const arch of ['arm64', 'x64']) {
    const helper = path.join(packageFolder('node-pty'), `prebuilds/darwin-${arch}/spawn-helper`);
    if (existsSync(helper) && !(statSync(helper).mode & 0o111)) chmodSync(helper, 0o755);
  }
}
