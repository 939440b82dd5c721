import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { build } from 'vite';
import { launch } from '../support/launch.ts';
import { createScratch, type Scratch } from '../support/scratch.ts';
import { median, memoryOf, print } from './measure.ts';

const RUNS = 9;
const SETTLE_MS = 1500;

export async function measureLaunch(scratch: Scratch, path?: string) {
  const began = Date.now();
  const app = await launch(scratch, { app: path });
  const page = await app.firstWindow();
  const usable = await page.waitForFunction(() => document.querySelector('[aria-label=Message]') && Date.now());
  const time = Number(await usable.jsonValue()) - began;
  await delay(SETTLE_MS);
  const memory = await memoryOf(app);
  await app.close();
  return { time, memory };
}

/** Belay and an empty Electron and React window, launched in turn. */
export async function startUp() {
  const [own, empty] = [createScratch(), createScratch()];
  own.configure('http://127.0.0.1:9/v1');
  const source = join(import.meta.dirname, 'empty-window');
  await build({ root: source, base: './', configFile: false, logLevel: 'error', build: { outDir: empty.root } });
  copyFileSync(join(source, 'main.mjs'), join(empty.root, 'main.mjs'));
  const runs = [];
  for (let run = 0; run <= RUNS; run++)
    runs.push({ belay: await measureLaunch(own), floor: await measureLaunch(empty, join(empty.root, 'main.mjs')) });
  // The first launch creates the data folder.
  runs.shift();
  print(
    'Launch to a usable message box',
    median(runs.map(({ belay }) => belay.time)),
    'ms',
    median(runs.map(({ floor }) => floor.time)),
  );
  print(
    'Memory at rest',
    median(runs.map(({ belay }) => belay.memory)),
    'MiB',
    median(runs.map(({ floor }) => floor.memory)),
  );
  own.remove();
  empty.remove();
}
