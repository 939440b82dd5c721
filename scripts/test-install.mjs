import { displayPrograms } from './setup/display.mjs';
import { withNodeHeaders } from './setup/packages.mjs';
import { prepare } from './setup/prepare.mjs';
import { main } from './setup/run.mjs';
import { playwright, runWithWindow } from './setup/window.mjs';

await main(async () => {
  const electron = await prepare([...displayPrograms, ...(process.platform === 'linux' ? ['bwrap', 'socat'] : [])]);
  const { npm_config_nodedir } = withNodeHeaders();
  return runWithWindow(electron, playwright('install', process.argv.slice(2)), { npm_config_nodedir });
});
