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

export function print(name: string, value: number, unit: string, floor?: number) {
  const figure = (number: number) => `${Number(number.toPrecision(3))} ${unit}`.padStart(11);
  const beside = floor === undefined ? '' : `   floor ${figure(floor)}   ${(value / floor).toFixed(2)}×`;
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

/**
 * Has the model make a call many times in a new chat, and returns each step: the time from its reply being written to
 * the next request arriving. Every result is checked.
 */
export async function steps(
  { model, window }: Bench,
  count: number,
  call: [string, object],
  expected: RegExp,
): Promise<number[]> {
  model.requests.length = 0;
  const { promise: over, resolve } = Promise.withResolvers<void>();
  for (let index = 0; index < count; index++) model.script({ calls: [call] });
  model.script(() => {
    resolve();
    return { text: 'Measured.' };
  });
  await window.button('New chat').click();
  await window.send('Go');
  await over;
  await window.ends('Measured.');
  return model.requests.slice(1).map(({ arrived, messages }, index) => {
    const result = messages.at(-1)?.text ?? '';
    if (!expected.test(result)) throw new Error(`${call[0]} gave: ${result.slice(0, 500)}`);
    return arrived - (model.requests[index]?.finished ?? NaN);
  });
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
