import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { git } from '../support/commands.ts';
import { startModelServer } from '../support/providers/server.ts';
import { createScratch, type Scratch } from '../support/scratch.ts';
import { type Call, median, print, scriptSteps, steps, timesOf, withWindow } from './measure.ts';

const ROUNDS = { 50: 5, 500: 2 };

interface Work {
  name: string;
  expected: RegExp;
  belay: (step: number) => Call;
  pi: (step: number) => Call;
}

const works: Work[] = [
  {
    name: 'echo',
    expected: /^hi \d+\n/,
    belay: (step) => ['run_in_terminal', { command: `echo hi  ${step}` }],
    pi: (step) => ['bash', { command: `echo hi  ${step}` }],
  },
  {
    name: 'Read 20 lines',
    expected: /^content of file \d+/,
    belay: (step) => ['read_file', { filePath: `f${step}.txt` }],
    pi: (step) => ['read', { path: `f${step}.txt` }],
  },
];

function repository(files: number): Scratch {
  const scratch = createScratch();
  for (let file = 0; file < files; file++) scratch.write({ [`f${file}.txt`]: `content of file ${file}\n`.repeat(20) });
  for (const args of ['init', 'add .', 'commit -m First']) git(scratch, ...args.split(' '));
  return scratch;
}

async function ofBelay({ belay, expected }: Work, count: number): Promise<number[]> {
  let times: number[] = [];
  // The gate decides on every call, as it does by default.
  const settings = { 'chat.tools.global.autoApprove': false };
  await withWindow(
    settings,
    async (bench) => void (times = await steps(bench, count, belay, expected)),
    repository(count),
  );
  return times;
}

async function ofPi(program: string, { pi, expected }: Work, count: number): Promise<number[]> {
  const [scratch, model] = [repository(count), await startModelServer({ strict: false })];
  const models = [{ id: 'scripted', contextWindow: 1e6 }];
  const providers = { local: { baseUrl: model.url, api: 'openai-completions', apiKey: 'none', models } };
  scratch.write({ [join(scratch.home, '.pi/agent/models.json')]: JSON.stringify({ providers }) });
  void scriptSteps(model, count, pi);
  const env = { ...scratch.variables, PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' };
  const args = ['--provider', 'local', '--model', 'scripted', '-p', 'Go'];
  await once(spawn(program, args, { cwd: scratch.root, env, stdio: ['ignore', 'ignore', 'inherit'] }), 'exit');
  await model.close();
  scratch.remove();
  return timesOf(model, count, expected);
}

/** Belay and, given its program, pi: in turn, each freshly started, against the same model server. */
export async function sideBySide(pi: string | undefined) {
  for (const [count, rounds] of Object.entries(ROUNDS)) {
    for (const work of works) {
      const [own, other]: [number[], number[]] = [[], []];
      for (let round = 0; round < rounds; round++) {
        own.push(...(await ofBelay(work, Number(count))));
        if (pi) other.push(...(await ofPi(pi, work, Number(count))));
      }
      print(`${work.name}, over ${count} steps`, median(own), 'ms', pi ? median(other) : undefined, 'pi');
    }
  }
}
