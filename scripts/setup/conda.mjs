import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { cache, capture, Problem, say, which } from './run.mjs';

const channel = ['--override-channels', '--channel', 'conda-forge'];

/** @param {string[]} args */
function micromamba(...args) {
  const { ok, stdout, stderr } = capture(['micromamba', ...args, ...channel]);
  if (!ok) throw new Problem(`${stderr}micromamba ${args[0]} failed. Check the network and run this again.`);
  return stdout;
}

/**
 * @param {string} spec
 * @returns {string}
 */
export function packageAddress(spec) {
  const found = JSON.parse(micromamba('search', '--json', spec)).result.pkgs[0];
  if (!found) throw new Problem(`conda-forge has no ${spec}.`);
  return found.url;
}

/**
 * @param {string} prefix
 * @param {string} spec A package, or the address of one.
 */
export function installPackage(prefix, spec) {
  rmSync(prefix, { recursive: true, force: true });
  micromamba('create', '--yes', '--prefix', prefix, spec);
}

/**
 * The path of a program: on PATH, or else from conda-forge in the cache. Undefined without micromamba.
 * @param {string} program
 * @param {string} spec
 */
export function findOrInstall(program, spec) {
  const prefix = path.join(cache, program);
  const places = [`bin/${program}`, `Library/bin/${program}.exe`, `bin/${program}.exe`];
  const cached = () => places.map((place) => path.join(prefix, place)).find((file) => existsSync(file));
  const found = which(program) ?? cached();
  if (found || !which('micromamba')) return found;
  say(`Installing ${program} from conda-forge.`);
  installPackage(prefix, spec);
  return cached();
}
