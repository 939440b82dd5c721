import { capture, isRoot, Problem, run, say } from './run.mjs';
import { installCommand, localManager, packagesFor } from './system-packages.mjs';

/**
 * The shared libraries that a Linux program cannot find.
 * @param {string} program
 */
export function missingLibraries(program) {
  return capture(['ldd', program]).stdout.match(/\S+(?= => not found)/g) ?? [];
}

/** apt's own library was renamed with the others, or has since moved on, and is there even without package lists. */
function usesT64() {
  return !/^libapt-pkg[0-6]\.0 installed$/m.test(
    capture(['dpkg-query', '--show', '--showformat=${Package} ${db:Status-Status}\n', 'libapt-pkg*']).stdout,
  );
}

/**
 * Installs what is missing as root on Debian and its relatives. Elsewhere it names the command that does.
 * @param {string} purpose
 * @param {() => string[]} findMissing
 */
export async function ensureSystem(purpose, findMissing) {
  const missing = findMissing();
  if (missing.length === 0) return;
  const manager = localManager();
  if (!manager) throw new Problem(`${purpose} needs ${missing.join(', ')}. Install them and run this again.`);

  const packages = packagesFor(missing, manager, manager === 'apt' && usesT64());
  if (manager === 'apt' && isRoot) {
    say(`${purpose} needs ${packages.join(', ')}. Installing.`);
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    await run(['apt-get', 'update', '-qq'], { env });
    await run(['apt-get', 'install', '-qq', '--no-install-recommends', ...packages], { env });
    if (findMissing().length === 0) return;
  }
  const command = installCommand(packages, manager, isRoot);
  throw new Problem(`${purpose} needs ${findMissing().join(', ')}. Run this, then try again:\n\n  ${command}\n`);
}
