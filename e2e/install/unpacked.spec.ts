import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ModelServer } from '../support/providers/server.ts';
import type { Scratch } from '../support/scratch.ts';
import { expect, lastTold, run, test } from '../support/window.ts';
import { execute, expectCheck, expectEngine, expectMainJob, openWindow, project, succeed } from './installed.ts';

const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
const [executable, resources] =
  process.platform === 'darwin'
    ? [`mac${arch}/Belay.app/Contents/MacOS/Belay`, '../../Resources']
    : [process.platform === 'win32' ? `win${arch}-unpacked/Belay.exe` : `linux${arch}-unpacked/belay`, '../resources'];
const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** As an AppImage is started: in a new folder each time, with the variables of its runtime and launcher. */
async function expectToMove(unpacked: string, scratch: Scratch, model: ModelServer) {
  scratch.write({ 'moved.ts': '' });
  let folder = unpacked;
  for (const launch of [1, 2]) {
    renameSync(folder, (folder = join(scratch.base, `.mount_${launch}`)));
    const variables = {
      ...scratch.variables,
      APPDIR: folder,
      APPIMAGE: join(scratch.base, 'belay.AppImage'),
      ARGV0: 'belay.AppImage',
      LD_LIBRARY_PATH: join(folder, 'usr/lib'),
    };
    const { send, ends, card, button, choose, close } = await openWindow([join(folder, 'belay'), ...flags], {
      ...scratch,
      variables,
    });
    try {
      await button('New chat').click();
      model.script({ calls: [['get_errors', {}]] }, run('sh -c env', { outsideSandbox: true }), {
        text: `Launch ${launch} is over.`,
      });
      await send('Check');
      if (launch === 1) await choose('Allow options', /workspace/);
      await card.filter({ hasText: 'sh -c env' }).waitFor();
      await button('Allow').click();
      await ends(`Launch ${launch} is over.`);
      expect(lastTold(model)).toContain('HOME=');
      expect(lastTold(model)).not.toMatch(/AppImage|\.mount_/);
    } finally {
      await close();
    }
  }
}

test('the unpacked app does the main job, with its fuses set', async ({ scratch, model }) => {
  // Outside the checkout, whose node_modules would stand in for a package that was left out.
  const output = join(scratch.base, 'packaged app');
  await succeed([process.execPath, 'scripts/package.mjs', '--dir', `-c.directories.output=${output}`], project);
  const program = join(output, executable);
  const belay = [program, ...flags];
  await expectCheck(belay, scratch);
  await expectMainJob(belay, scratch, model);
  await expectEngine(program, join(program, resources, 'app'), scratch);

  const env = { ...scratch.variables, NODE_OPTIONS: '--require=./missing.js' };
  const { stderr, code } = await execute([...belay, '--inspect=0', 'check', 'ls'], scratch.root, env);
  expect(stderr).not.toContain('Debugger listening');
  expect(code, stderr).toBe(0);

  if (process.platform === 'linux') await expectToMove(dirname(program), scratch, model);
});
