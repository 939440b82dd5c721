import type { Argument } from '../usage.ts';
import { words } from './options.ts';
import { lookUp } from './program.ts';

const SHARED = `access add audit bin cache config create dedupe dlx exec help import info init install licenses link list
  login logout outdated owner pack patch patch-commit prune publish rebuild remove search set stage team unlink up
  upgrade version view whoami why`;

/** `yarn x` and `pnpm x` run the script x, unless x is a command of their own. */
const BUILT_IN: Record<string, Set<string>> = {
  yarn: new Set(
    words(`${SHARED} autoclean check constraints explain generate-lock-entry global node npm plugin policies tag unplug
      upgrade-interactive versions workspace workspaces`),
  ),
  pnpm: new Set(
    words(`${SHARED} adduser approve-builds bugs c cat-file cat-index ci clean clean-install completion deploy deprecate
      dislink dist-tag docs doctor edit env fetch find find-hash get home i ic ignored-builds install-test issues it la
      ll ln ls m multi patch-remove peers ping pkg prefix profile r rb recursive repo rm root runtime s sbom se
      self-update server set-script setup show star stars store token un uni uninstall unpublish unstar update v with
      xmas`),
  ),
};

const NPM_SHORTHANDS = new Set(words('test start stop restart'));
const QUIET = new Set(words('-s --silent'));

/** The script of the current folder's package.json that this command runs. */
export function packageScript([manager, ...args]: Argument[]): string | undefined {
  const builtIn = lookUp(BUILT_IN, manager);
  if ((manager !== 'npm' && !builtIn) || !args.every((arg) => arg !== undefined)) return undefined;
  const own = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).filter((arg) => !QUIET.has(arg));
  // An option can choose another package or shell, and some versions take theirs from behind the script's name.
  if (own.some((arg) => arg.startsWith('-'))) return undefined;
  const [verb = '', script] = own;
  if (verb === 'run' || (verb === 'run-script' && manager !== 'yarn'))
    return /^\/|^$/.test(script ?? '') ? undefined : script;
  return (builtIn ? /^\w/.test(verb) && !builtIn.has(verb) : NPM_SHORTHANDS.has(verb)) ? verb : undefined;
}
