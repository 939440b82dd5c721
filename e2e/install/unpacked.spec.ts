import { join } from 'node:path';
import { expect, test } from '../support/window.ts';
import { execute, expectCheck, expectEngine, expectMainJob, project, succeed } from './installed.ts';

const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
const [executable, resources] =
  process.platform === 'darwin'
    ? [`mac${arch}/Belay.app/Contents/MacOS/Belay`, '../../Resources']
    : [process.platform === 'win32' ? `win${arch}-unpacked/Belay.exe` : `linux${arch}-unpacked/belay`, '../resources'];

test('the unpacked app does the main job, with its fuses set', async ({ scratch, model }) => {
  // Outside the checkout, whose node_modules would stand in for a package that was left out.
  const output = join(scratch.base, 'packaged app');
  await succeed([process.execPath, 'scripts/package.mjs', '--dir', `-c.directories.output=${output}`], project);
  const program = join(output, executable);
  const belay = [program, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  await expectCheck(belay, scratch);
  await expectMainJob(belay, scratch, model);
  await expectEngine(program, join(program, resources, 'app'), scratch);

  const env = { ...scratch.variables, NODE_OPTIONS: '--require=./missing.js' };
  const { stderr, code } = await execute([...belay, '--inspect=0', 'check', 'ls'], scratch.root, env);
  expect(stderr).not.toContain('Debugger listening');
  expect(code, stderr).toBe(0);
});
