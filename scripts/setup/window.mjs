import path from 'node:path';
import { buildIfStale } from './build.mjs';
import { checkChromiumSandbox } from './chromium-sandbox.mjs';
import { withDisplay } from './display.mjs';
import { modules, run } from './run.mjs';

/**
 * Runs a command that opens Belay's window, on a current build and with a display.
 * @param {string} electron
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} variables
 */
export async function runWithWindow(electron, command, variables) {
  checkChromiumSandbox(electron);
  await buildIfStale();
  return withDisplay((display) =>
    run(command, { env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...display, ...variables } }),
  );
}

/**
 * @param {string} project
 * @param {string[]} args
 */
export function playwright(project, args) {
  // With a space in place of the equals sign, file names that follow would be read as more projects.
  return [process.execPath, path.join(modules, '@playwright/test/cli.js'), 'test', `--project=${project}`, ...args];
}
