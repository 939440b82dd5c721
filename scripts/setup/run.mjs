import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** @typedef {NodeJS.ProcessEnv} Env */

export const root = path.resolve(fileURLToPath(import.meta.url), '../../..');
/** npm runs scripts in the project; this is where the command was typed. */
export const typedIn = (process.cwd() === root && process.env.INIT_CWD) || process.cwd();
export const modules = path.join(root, 'node_modules');
export const cache = path.join(modules, '.cache', 'belay');
/** An installed copy comes built and without its sources, and npm has chosen its packages. */
export const isCheckout = existsSync(path.join(root, 'main'));
export const isRoot = process.getuid?.() === 0;

/** A failure whose message says what to do, so it is shown without a stack. */
export class Problem extends Error {}

/**
 * An installed copy's packages may lie beside it.
 * @param {string} name
 */
export function packageFolder(name) {
  const places = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const found = places.map((place) => path.join(place, name)).find((folder) => existsSync(folder));
  if (!found) throw new Problem(`The package ${name} is missing. Install Belay again, with its peer dependencies.`);
  return found;
}

/** @param {string} message */
export function say(message) {
  console.error(`belay: ${message}`);
}

/** @param {() => Promise<number>} script Resolves to the exit code. */
export async function main(script) {
  try {
    process.exitCode = await script();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}

/**
 * Runs a program on this terminal and resolves to its exit code.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>}
 */
export async function run([program = '', ...args], options) {
  const child = spawn(program, args, { cwd: root, stdio: 'inherit', ...options });
  // The child ends first, so that nothing is orphaned and the caller still cleans up.
  const forward = (/** @type {NodeJS.Signals} */ signal) => void child.kill(signal);
  process.on('SIGINT', forward).on('SIGTERM', forward);
  try {
    await once(child, 'exit');
    return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
  } finally {
    process.off('SIGINT', forward).off('SIGTERM', forward);
  }
}

/**
 * Runs a program quietly. One that cannot start counts as failed.
 * @param {string[]} command
 * @param {Env} [env]
 */
export function capture([program = '', ...args], env = process.env) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, env, encoding: 'utf8', maxBuffer: 2 ** 26 });
  return { ok: status === 0, stdout: stdout ?? '', stderr: stderr ?? '' };
}

/** @param {string} program */
export function which(program) {
  const name = process.platform === 'win32' ? `${program}.exe` : program;
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.join(folder, name)).find((file) => existsSync(file));
}

/**
 * On Windows `npm` is a batch file, which needs a shell, so its script is run directly.
 * @param {string[]} args
 */
export function npm(...args) {
  const beside = path.join(path.dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
  const script = [process.env.npm_execpath, beside].find((file) => file?.endsWith('npm-cli.js') && existsSync(file));
  return script ? [process.execPath, script, ...args] : ['npm', ...args];
}
