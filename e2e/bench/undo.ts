import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UndoClient } from '../../main/workspace/undo/client.ts';
import type { Scratch } from '../support/scratch.ts';
import { median, print, steps, withWindow } from './measure.ts';

const source = (index: number) => `export const value = ${index};\n`.repeat(80);
const nameOf = (index: number) => `src/${index % 20}/${index % 500}/${index}.ts`;

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function checkpoints(scratch: Scratch, label: string) {
  const script = join(import.meta.dirname, '../../out/main/undo.js');
  const client = new UndoClient(script, join(scratch.base, 'bench'));
  const checkpoint = () => timed(() => client.ask('checkpoint', { chat: 'bench', root: scratch.root }));
  print(`${label}: first checkpoint`, await checkpoint(), 'ms');
  const later: number[] = [];
  for (let round = 0; round < 5; round++) {
    for (let index = 0; index < 10; index++) scratch.write({ [nameOf(index)]: source(-round) });
    later.push(await checkpoint());
  }
  print(`${label}: later checkpoint, 10 files changed`, median(later), 'ms');
  await client.close();
}

const settings = { 'chat.tools.global.autoApprove': false, 'chat.tools.terminal.autoApprove': { '/bin/echo': true } };

/** The floor of a step is the same step while the workspace is empty, and undo has nothing to do. */
export async function undo() {
  for (const count of [5000, 50_000]) {
    await withWindow(settings, async (bench) => {
      const { scratch } = bench;
      const label = `${count.toLocaleString('en')} files`;
      const step = async (call: [string, object], expected: RegExp) => median(await steps(bench, 100, call, expected));
      const read = () => step(['read_file', { filePath: '.gitignore' }], /node_modules/);
      const echo = () => step(['run_in_terminal', { command: 'echo hi' }], /^hi/);
      const program = () => step(['run_in_terminal', { command: '/bin/echo hi' }], /^hi/);
      const write = () => step(['create_file', { filePath: 'made.ts', content: source(0) }], /made.ts/);
      scratch.write({ '.gitignore': 'node_modules\ndist/\n*.log\n.env*\n' });
      for (const warmUp of [read, echo, program]) await warmUp();
      const floors = { read: await read(), echo: await echo(), program: await program() };

      for (let index = 0; index < count; index++) scratch.write({ [nameOf(index)]: source(index) });
      // Files this fresh would be read again at each checkpoint.
      await setTimeout(3000);
      await checkpoints(scratch, label);
      print(`${label}: read_file during the first checkpoint`, await read(), 'ms', floors.read);
      // Its first call waits for that checkpoint to end.
      print(`${label}: create_file`, await write(), 'ms');
      print(`${label}: read_file`, await read(), 'ms', floors.read);
      print(`${label}: echo`, await echo(), 'ms', floors.echo);
      print(`${label}: a program`, await program(), 'ms', floors.program);
    });
  }
}
