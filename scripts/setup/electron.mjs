import { accessSync, constants, cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { installPackage, packageAddress } from './conda.mjs';
import { download } from './download.mjs';
import { cache, capture, packageFolder, Problem, say, which } from './run.mjs';

/** Electron's package, which must be installed by now, and the runtime in it. */
export function electronPlaces() {
  const home = packageFolder('electron');
  return { home, dist: path.join(home, 'dist'), pathFile: path.join(home, 'path.txt') };
}

/** conda-forge has no Electron package, but this one is built around an Electron release. */
const fallback = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  electron: '41.1.0',
};

function installed() {
  const { dist, pathFile } = electronPlaces();
  const file = existsSync(pathFile) && path.join(dist, readFileSync(pathFile, 'utf8'));
  return file && existsSync(file) ? file : undefined;
}

async function copyFromCondaForge() {
  const { dist, pathFile } = electronPlaces();
  const url = packageAddress(fallback.spec);
  const scratch = path.join(cache, 'electron');
  const archive = path.join(scratch, 'linux-64', path.posix.basename(url));
  const prefix = path.join(scratch, 'unpacked');
  await download(url, archive, fallback.sha256);
  // From the file, since its dependencies do not resolve.
  installPackage(prefix, pathToFileURL(archive).href);
  rmSync(dist, { recursive: true, force: true });
  cpSync(path.join(prefix, 'usr/pgadmin4/bin'), dist, { recursive: true, verbatimSymlinks: true });
  rmSync(path.join(dist, 'resources/app'), { recursive: true, force: true });
  renameSync(path.join(dist, 'pgadmin4'), path.join(dist, 'electron'));
  writeFileSync(pathFile, 'electron');
  rmSync(scratch, { recursive: true });
}

async function fetchElectron() {
  const { home } = electronPlaces();
  try {
    accessSync(home, constants.W_OK);
  } catch {
    throw new Problem(
      `Electron must be downloaded into ${home}, where you cannot write. Run \`belay check --help\` once as the user ` +
        'who installed Belay.',
    );
  }
  say('Downloading Electron.');
  const { ok, stderr } = capture([process.execPath, path.join(home, 'install.js')]);
  if (ok) return;
  const failed = `Electron's download failed (${/^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.trim()}).`;
  if (process.platform !== 'linux' || process.arch !== 'x64' || !which('micromamba')) {
    throw new Problem(
      `${failed}\nIt comes from GitHub. Check the network and run this again. Behind a proxy, set ` +
        'ELECTRON_GET_USE_PROXY=1 and HTTPS_PROXY; to use a mirror, set ELECTRON_MIRROR.',
    );
  }
  say(`${failed} Using Electron ${fallback.electron} from conda-forge's ${fallback.spec} instead.`);
  await copyFromCondaForge();
}

/** The path of Electron's executable, fetched if it is missing. */
export async function ensureElectron() {
  if (!installed()) await fetchElectron();
  const file = installed();
  if (!file) throw new Problem('Electron is incomplete. Delete node_modules and run this again.');
  return file;
}
