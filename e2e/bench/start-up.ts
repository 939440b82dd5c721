import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { build } from 'vite';
import { launch } from '../support/launch.ts';
import { type ModelServer, startModelServer } from '../support/providers/server.ts';
import { createScratch, type Scratch } from '../support/scratch.ts';
import { median, memoryOf, print, scriptSteps, timesOf } from './measure.ts';
import { cacheServers, configureServers, storeSized } from './stored.ts';

const RUNS = 9;
const SERVERS = 20;
const SETTLE_MS = 1500;

export async function measureLaunch(scratch: Scratch, path?: string, use?: (page: Page) => Promise<void>) {
  const began = Date.now();
  const app = await launch(scratch, { app: path });
  const page = await app.firstWindow();
  const usable = await page.waitForFunction(() => document.querySelector('[aria-label=Message]') && Date.now());
  const time = Number(await usable.jsonValue()) - began;
  await use?.(page);
  await delay(SETTLE_MS);
  const memory = await memoryOf(app);
  await app.close();
  return { time, memory };
}

/** Locators would add Playwright's own scripts to the page's memory, which the empty window is spared. */
const chatWith = (model: ModelServer) => async (page: Page) => {
  const shows = (within: string, text: string) =>
    page.waitForFunction(([a = '', b = '']) => document.querySelector(a)?.textContent.includes(b), [within, text]);
  await page.keyboard.press('ControlOrMeta+N');
  await shows('.welcome', 'What shall we do');
  void scriptSteps(model, 3, ['run_in_terminal', { command: 'echo hi' }]);
  await page.keyboard.type('Go\n');
  await shows('[role=log]', 'Measured.');
  timesOf(model, 3, /^hi/);
  await page.evaluate(() => document.querySelector<HTMLElement>('[aria-label="Dock beside the chat"]')?.click());
  await shows('.xterm-rows', 'echo hi');
};

/** Belay and an empty Electron and React window, launched in turn. */
export async function startUp() {
  const [own, empty] = [createScratch(), createScratch()];
  own.configure('http://127.0.0.1:9/v1');
  storeSized(own, Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`Chat ${index}`, 20])));
  configureServers(own, SERVERS);
  await cacheServers(own, SERVERS);
  const source = join(import.meta.dirname, 'empty-window');
  await build({ root: source, base: './', configFile: false, logLevel: 'error', build: { outDir: empty.root } });
  copyFileSync(join(source, 'main.mjs'), join(empty.root, 'main.mjs'));
  const runs = [];
  for (let run = 0; run <= RUNS; run++)
    runs.push({ belay: await measureLaunch(own), floor: await measureLaunch(empty, join(empty.root, 'main.mjs')) });
  // The first launch creates the data folder.
  runs.shift();
  print(
    'Launch, with 1,000 chats and 20 servers',
    median(runs.map(({ belay }) => belay.time)),
    'ms',
    median(runs.map(({ floor }) => floor.time)),
  );
  const floor = median(runs.map((run) => run.floor.memory));
  print('Memory at rest', median(runs.map(({ belay }) => belay.memory)), 'MiB', floor);
  const model = await startModelServer({ strict: false });
  own.configure(model.url);
  const inUse = [];
  for (let run = 0; run < RUNS / 2; run++) inUse.push((await measureLaunch(own, undefined, chatWith(model))).memory);
  print('Memory with a chat and a terminal open', median(inUse), 'MiB', floor);
  await model.close();
  for (const scratch of [own, empty]) scratch.remove();
}
