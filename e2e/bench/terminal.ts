import { setTimeout as delay } from 'node:timers/promises';
import headless from '@xterm/headless';
import { spawn } from 'node-pty';
import { SCROLLBACK } from '../../preload/contract/terminal.ts';
import { run } from '../support/window.ts';
import { type Bench, median, memoryOf, print, quantile, steps, withWindow } from './measure.ts';

const RUNS = 5;
const FLOOD_S = 30;

/** The same command through node-pty into headless xterm, and nothing else. */
function floor(command: string, cwd: string): Promise<number> {
  const size = { cols: 120, rows: 30 };
  const emulator = new headless.Terminal({ ...size, scrollback: SCROLLBACK });
  const began = performance.now();
  const pty = spawn('/bin/sh', ['-c', `${command}; echo @@; read line`], { ...size, cwd });
  return new Promise((resolve) => {
    pty.onData((data) => {
      if (!data.includes('@')) return emulator.write(data);
      emulator.write(data, () => resolve(performance.now() - began));
      pty.kill();
    });
  });
}

/** From the model's call until the model has the result and the last line is on screen. */
async function throughWindow({ model, window }: Bench, command: string, last: string): Promise<number> {
  const first = model.requests.length;
  const seen = window.page.waitForFunction(
    (text) => document.querySelector('.xterm-rows')?.textContent.includes(text) && Date.now(),
    last,
  );
  model.script(run(`${command}; echo ${last.slice(0, 1)}""${last.slice(1)}`), { text: `Got ${last}` });
  await window.send('Go');
  const shown = Number(await (await seen).jsonValue()) - performance.timeOrigin;
  await window.ends(`Got ${last}`);
  const [asked, answered] = model.requests.slice(first);
  if (!answered?.messages.at(-1)?.text.includes(last)) throw new Error(`The output of ${command} is incomplete.`);
  return Math.max(shown, answered.arrived) - (asked?.finished ?? NaN);
}

async function flood({ model, window }: Bench) {
  model.script(run('yes'));
  await window.send('Go');
  await delay(5000);
  const before = await memoryOf(window.app);
  const { frames, requests } = await window.page.evaluate(async (seconds) => {
    const times = { frames: [] as number[], requests: [] as number[] };
    const end = performance.now() + seconds * 1000;
    const repeat = async (into: number[], job: () => Promise<unknown>, pause: number) => {
      for (let began = performance.now(); began < end; began = performance.now()) {
        await job();
        into.push(performance.now() - began);
        if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
      }
    };
    await Promise.all([
      repeat(times.frames, () => new Promise(requestAnimationFrame), 0),
      repeat(times.requests, () => belay.request('terminal.drawn', { id: 'none' }), 50),
    ]);
    return times;
  }, FLOOD_S - 5);
  print('yes: memory after 5 s', before, 'MiB');
  print(`yes: memory after ${FLOOD_S} s`, await memoryOf(window.app), 'MiB');
  print('yes: time between frames, 99th percentile', quantile(frames, 0.99), 'ms');
  print('yes: a request to the main process, 99th percentile', quantile(requests, 0.99), 'ms');
  const stopping = await window.button('Stop').evaluate(async (button: HTMLElement) => {
    const began = performance.now();
    button.click();
    const idle = () =>
      document.querySelector('[aria-label="Open terminals"] [aria-current=true]')?.textContent.endsWith('idle');
    while (button.isConnected || !idle()) await new Promise(requestAnimationFrame);
    return performance.now() - began;
  });
  print('yes: Stop, until the turn is over and the shell idle', stopping, 'ms');
}

export function terminal() {
  return withWindow({ 'chat.tools.terminal.outputLocation': 'terminal' }, async (bench) => {
    const line = 'The quick brown fox jumps over the lazy dog, and then over the fence as well....';
    bench.scratch.write({
      'big.txt': `${line.slice(0, 79)}\n`.repeat(250_000),
      'huge.txt': `${line.slice(0, 79)}\n`.repeat(2_500_000),
    });
    await steps(bench, 1, ['run_in_terminal', { command: 'echo warm' }], /warm/);
    const cases = { 'cat of 20 MB': 'cat big.txt', 'seq 1 1000000': 'seq 1 1000000', 'cat of 200 MB': 'cat huge.txt' };
    for (const [index, [name, command]] of Object.entries(cases).entries()) {
      const [own, floors] = [[] as number[], [] as number[]];
      for (let round = 0; round < (command.includes('huge') ? 1 : RUNS); round++) {
        floors.push(await floor(command, bench.scratch.root));
        own.push(await throughWindow(bench, command, `end-${index}-${round}`));
      }
      print(name, median(own), 'ms', median(floors));
    }
    await flood(bench);
  });
}
