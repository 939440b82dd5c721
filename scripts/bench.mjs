import { displayPrograms } from './setup/display.mjs';
import { prepare } from './setup/prepare.mjs';
import { main, run } from './setup/run.mjs';
import { runWithWindow } from './setup/window.mjs';

await main(async () => {
  const args = process.argv.slice(2);
  const needsWindow = args[0] !== 'tool-search' || args.length > 2;
  const electron = await prepare(needsWindow ? displayPrograms : []);
  const command = [electron, 'e2e/bench/index.ts', ...args];
  const variables = { ELECTRON_RUN_AS_NODE: '1' };
  if (needsWindow) return runWithWindow(electron, command, variables);
  return run(command, { env: { ...process.env, ...variables } });
});
