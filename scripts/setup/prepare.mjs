import { ensureElectron } from './electron.mjs';
import { installPackages, mendSpawnHelper, nodeProblem, packagesAreCurrent } from './packages.mjs';
import { isCheckout, Problem, which } from './run.mjs';
import { ensureSystem, missingLibraries } from './system.mjs';

const linux = process.platform === 'linux';

/** @param {string[]} programs */
const absent = (programs) => programs.filter((program) => !which(program));

export async function preparePackages() {
  const problem = nodeProblem(process.versions.node);
  if (problem) throw new Problem(problem);
  if (isCheckout && !packagesAreCurrent()) {
    // node-pty has prebuilt binaries for macOS and Windows only.
    if (linux) await ensureSystem('Compiling node-pty', () => absent(['c++', 'make', 'python3']));
    await installPackages();
  }
  if (process.platform === 'darwin') mendSpawnHelper();
}

/**
 * Installs whatever Belay lacks to run, and resolves to the path of Electron.
 * @param {string[]} [programs] Further system programs, so that one command names everything that is missing.
 */
export async function prepare(programs = []) {
  await preparePackages();
  const electron = await ensureElectron();
  await ensureSystem('Belay', () => [...(linux ? missingLibraries(electron) : []), ...absent(programs)]);
  return electron;
}
