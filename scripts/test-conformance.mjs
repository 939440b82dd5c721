import path from 'node:path';
import { prepare } from './setup/prepare.mjs';
import { main, modules, root, run } from './setup/run.mjs';

await main(async () => {
  // The suite needs a newer Node than the system's may be, and the client should run on the app's.
  const electron = await prepare();
  const suite = path.join(modules, '@modelcontextprotocol/conformance/dist/index.js');
  const command = `"${electron}" "${path.join(root, 'e2e/conformance/driver.ts')}"`;
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : ['--requirements', '2025-11-25'];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  // Without this, its argument parser takes Electron for a packaged app, and the script for a command.
  const asNode = ['--import', 'data:text/javascript,process.defaultApp=true'];
  return run([electron, ...asNode, suite, 'client', '--command', command, ...chosen], { env });
});
