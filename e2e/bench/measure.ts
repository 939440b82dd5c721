import type { ElectronApplication } from '@playwright/test';
import { listProcesses, readProc } from '../../main/processes/process-table.ts';
import { launch } from '../support/launch.ts';
import { type ModelServer, startModelServer } from '../support/providers/server.ts';
import { createScratch, type Scratch } from '../support/scratch.ts';
import { drive, type Window } from '../support/window.ts';

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN;
}

export const median = (values: readonly number[]) => quantile(values, 0.5);

export function print(name: string, value: number, unit: string, floor?: number, floorName = 'floor') {
  const figure = (number: number) => `${Number(number.toPrecision(3))} ${unit}`.padStart(11);
  const beside = floor === undefined ? '' : `   ${floorName} ${figure(floor)}   ${(value / floor).toFixed(2)}×`;
  console.log(`  ${name.padEnd(58)}${figure(value)}${beside}`);
}

/** In MiB: on Linux the PSS of the app and all below it, elsewhere the working sets of Electron's processes. */
export async function memoryOf(app: ElectronApplication): Promise<number> {
  if (process.platform !== 'linux') {
    const metrics = await app.evaluate((electron) => electron.app.getAppMetrics());
    return metrics.reduce((sum, { memory }) => sum + memory.workingSetSize, 0) / 1024;
  }
  const table = listProcesses();
  const below = (pid: number): number =>
    table
      .filter(({ parent }) => parent === pid)
      .reduce(
        (sum, child) => sum + below(child.pid),
        Number(/^Pss: +(\d+)/m.exec(readProc(`${pid}/smaps_rollup`))?.[1] ?? 0),
      );
  return below(await app.evaluate(() => process.pid)) / 1024;
}

export interface Bench {
  scratch: Scratch;
  model: ModelServer;
  window: Window;
}

/** Runs a job on the real window, with a scripted model and nothing that asks. */
export async function withWindow(settings: object, job: (bench: Bench) => Promise<void>, scratch = createScratch()) {
  const model = await startModelServer({ strict: false });
  scratch.configure(model.url, {
    'chat.tools.global.autoApprove': true,
    'chat.agent.maxRequests': 100_000,
    ...settings,
  });
  const app = await launch(scratch);
  try {
    await job({ scratch, model, window: drive(app, await app.firstWindow()) });
  } finally {
    await app.close();
    await model.close();
    scratch.remove();
  }
}

export type Call = [name: string, input: object];

/** Has the model make so many calls, and resolves when it is asked once more. */
export function scriptSteps(model: ModelServer, count: number, call: Call | ((step: number) => Call)): Promise<void> {
  model.requests.length = 0;
  for (let step = 0; step < count; step++) model.script({ calls: [Array.isArray(call) ? call : call(step)] });
  return new Promise((resolve) =>
    model.script(() => {
      resolve();
      return { text: 'Measured.' };
    }),
  );
}

/** A step is the time from a reply being written to the next request arriving. Every result is checked. */
export function timesOf({ requests }: ModelServer, count: number, expected: RegExp): number[] {
  if (requests.length !== count + 1) throw new Error(`${count} steps took ${requests.length} requests.`);
  return requests.slice(1).map(({ arrived, messages }, index) => {
    const result = messages.at(-1)?.text ?? '';
    if (!expected.test(result)) throw new Error(`Step ${index} gave: ${result.slice(0, 500)}`);
    return arrived - (requests[index]?.finished ?? NaN);
  });
}

/** Times the steps of a new chat. */
export async function steps(
  { model, window }: Bench,
  count: number,
  call: Call | ((step: number) => Call),
  expected: RegExp,
): Promise<number[]> {
  const over = scriptSteps(model, count, call);
  await window.button('New chat').click();
  await window.send('Go');
  await over;
  await window.ends('Measured.');
  return timesOf(model, count, expected);
}

/** Answers the save dialog with this path, and records the main process's pauses from now on. */
export function watchExport(app: ElectronApplication, path: string) {
  return app.evaluateHandle(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    const histogram = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    histogram.enable();
    return histogram;
  }, path);
}
