// npm's `prepare` script, the only one that runs both for `npm pack` and for an install from git.
import { buildIfStale } from './setup/build.mjs';
import { installPackages, packagesAreCurrent } from './setup/packages.mjs';
import { main, root } from './setup/run.mjs';

await main(async () => {
  // Whatever ran `npm ci` builds when it needs to.
  if (process.env.npm_command === 'ci') return 0;
  // A global install passes its settings on, and so leaves its clone without the build tools.
  if (!packagesAreCurrent()) await installPackages('--global=false', '--location=project', `--prefix=${root}`);
  await buildIfStale();
  return 0;
});
