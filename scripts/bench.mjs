import { displayPrograms } from './setup/display.mjs';
import { prepare } from './setup/prepare.mjs';
import { main } from './setup/run.mjs';
import { runWithWindow } from './setup/window.mjs';

await main(async () => {
  const electron = await prepare(displayPrograms);
  const command = [electron, 'e2e/bench/index.ts', ...process.argv.slice(2)];
  return runWithWindow(electron, command, { ELECTRON_RUN_AS_NODE: '1' });
});
