#!/usr/bin/env node
import path from 'node:path';
import { buildIfStale } from './setup/build.mjs';
import { checkChromiumSandbox } from './setup/chromium-sandbox.mjs';
import { hasDisplay } from './setup/display.mjs';
import { launchArguments } from './setup/launch.mjs';
import { prepare } from './setup/prepare.mjs';
import { isRoot, main, Problem, root, run, typedIn } from './setup/run.mjs';

await main(async () => {
  const electron = await prepare();
  await buildIfStale();
  const [first, ...rest] = process.argv.slice(2);
  if (first === 'check') {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    return run([electron, path.join(root, 'out/main/check.js'), ...rest], { cwd: typedIn, env });
  }
  if (!hasDisplay(process.platform, process.env)) {
    throw new Problem(
      'There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Run this in a desktop session or over ' +
        '`ssh -X`, or unseen under `xvfb-run -a`. `belay check` and `npm test` need no display.',
    );
  }
  checkChromiumSandbox(electron);
  const args = launchArguments({ app: root, args: process.argv.slice(2), typedIn, asRoot: isRoot });
  // Editors built on Electron can leave this variable set, and it would turn the app into plain Node.
  return run([electron, ...args], { cwd: typedIn, env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
});
