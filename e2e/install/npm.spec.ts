import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureElectron, electronPlaces } from '../../scripts/setup/electron.mjs';
import { npm } from '../../scripts/setup/run.mjs';
import type { Scratch } from '../support/scratch.ts';
import { expect, test } from '../support/window.ts';
import { expectCheck, expectEngine, expectMainJob, project, succeed } from './installed.ts';

const windows = process.platform === 'win32';

const sources: Record<string, (scratch: Scratch) => Promise<string[]>> = {
  'a tarball': async ({ base }) => {
    const folder = join(base, 'packed');
    mkdirSync(folder);
    await succeed(npm('pack', '--pack-destination', folder), project);
    return readdirSync(folder).map((name) => join(folder, name));
  },
  // This is the last commit, whatever has been edited since.
  'a git URL': async () => ['--install-links', `git+${pathToFileURL(project).href}`],
};

for (const [name, source] of Object.entries(sources)) {
  test(`${name} installs a belay command that does the main job`, async ({ scratch, model }) => {
    const prefix = join(scratch.base, 'prefix');
    const flags = ['--global', `--prefix=${prefix}`, '--prefer-offline', '--no-audit', '--loglevel=error'];
    await succeed(npm('install', ...flags, ...(await source(scratch))), scratch.base);
    const app = join(prefix, windows ? '' : 'lib', 'node_modules/belay');
    expect(readdirSync(app)).not.toContain('main');

    // In place of the download on first start.
    const { dist, pathFile } = electronPlaces();
    symlinkSync(dist, join(app, 'node_modules/electron/dist'), 'junction');
    cpSync(pathFile, join(app, 'node_modules/electron/path.txt'));

    const belay = windows ? ['cmd', '/c', join(prefix, 'belay.cmd')] : [join(prefix, 'bin/belay')];
    await expectCheck(belay, scratch);
    await expectMainJob(belay, scratch, model);
    await expectEngine(await ensureElectron(), app, scratch);
  });
}
