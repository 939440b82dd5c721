import path from 'node:path';
import { build } from './setup/build.mjs';
import { findOrInstall } from './setup/conda.mjs';
import { displayPrograms } from './setup/display.mjs';
import { prepare, preparePackages } from './setup/prepare.mjs';
import { main, modules, Problem, run, say } from './setup/run.mjs';
import { playwright, runWithWindow } from './setup/window.mjs';

/** @typedef {{ electron: string, variables: NodeJS.ProcessEnv }} Setup */

const checks = [
  ['oxfmt/bin/oxfmt', '--check'],
  ['oxlint/bin/oxlint', '--type-aware', '--deny-warnings', '--report-unused-disable-directives'],
  ['typescript/bin/tsc'],
  ['knip/bin/knip.js'],
];

/**
 * @param {string[]} programs
 * @returns {Promise<Setup>}
 */
async function prepareTests(programs) {
  const shells = process.platform === 'win32' ? [] : ['zsh', 'fish'];
  const electron = await prepare([...programs, ...shells]);
  if (process.platform === 'linux')
    await prepare(['bwrap', 'socat']).catch((error) => say(`The sandbox's tests will be skipped. ${error.message}`));
  const pwsh = findOrInstall('pwsh', 'powershell');
  if (!pwsh) {
    throw new Problem(
      'The tests need PowerShell 7 (pwsh). Install it from https://aka.ms/powershell, or install micromamba, with ' +
        'which it is fetched for you.',
    );
  }
  const PATH = `${process.env.PATH}${path.delimiter}${path.dirname(pwsh)}`;
  // Each test starts workers from their TypeScript source.
  return { electron, variables: { PATH, NODE_COMPILE_CACHE: path.join(modules, '.cache/belay/compiled') } };
}

/** Runs every check even after one fails, so that one run shows all there is to mend. */
async function lint() {
  const failed = [];
  for (const [script = '', ...args] of checks) {
    const name = path.basename(script, '.js');
    say(name);
    // oxlint finds its type-aware half on PATH, which only npm sets up.
    const env = { ...process.env, PATH: `${path.join(modules, '.bin')}${path.delimiter}${process.env.PATH}` };
    if ((await run([process.execPath, path.join(modules, script), ...args], { env })) !== 0) failed.push(name);
  }
  if (failed.length > 0) throw new Problem(`Failed: ${failed.join(', ')}.`);
  return 0;
}

/**
 * @param {Setup} setup
 * @param {string[]} args
 */
function unit({ electron, variables }, args) {
  const env = { ...process.env, ...variables, ELECTRON_RUN_AS_NODE: '1' };
  return run([electron, path.join(modules, 'vitest/vitest.mjs'), 'run', ...args], { env });
}

/**
 * @param {Setup} setup
 * @param {string[]} args
 */
function e2e({ electron, variables }, args) {
  return runWithWindow(electron, playwright('window', args), variables);
}

await main(async () => {
  const [stage, ...args] = process.argv.slice(2);
  switch (stage) {
    case 'lint':
      await preparePackages();
      return lint();
    case 'unit':
      return unit(await prepareTests([]), args);
    case 'e2e':
      return e2e(await prepareTests(displayPrograms), args);
    case undefined: {
      const setup = await prepareTests(displayPrograms);
      await lint();
      await build();
      return (await unit(setup, [])) || e2e(setup, []);
    }
    default:
      throw new Problem(
        `There is no stage "${stage}". Use lint, unit [vitest arguments] or e2e [Playwright arguments].`,
      );
  }
});
