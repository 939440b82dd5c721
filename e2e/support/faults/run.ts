import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import type { Scratch } from '../scratch.ts';
import type { Bundle } from './bundle.ts';
import type { Order, Report } from './host.ts';
import { sql } from './sql.ts';
import { type Dice, markIn, type World } from './world.ts';

export type Fault = 'kill' | 'full disk' | 'damaged database' | 'damaged store' | 'damaged undo';

const PAGE = 4096;
const MAX_REPORTS = 70;

/** Cuts the file short, or fills a page or a few bytes with noise. */
export function damage(file: string, roll: Dice) {
  const bytes = readFileSync(file);
  const kind = roll(3);
  if (kind === 0) return writeFileSync(file, bytes.subarray(0, 1 + roll(bytes.length - 1)));
  const start = kind === 1 ? roll(Math.ceil(bytes.length / PAGE)) * PAGE : roll(bytes.length);
  for (let at = start; at < Math.min(bytes.length, start + (kind === 1 ? PAGE : 200)); at++) bytes[at] = roll(256);
  writeFileSync(file, bytes);
}

/** Without this, the log of recent writes would hide most damage to the file. */
export const checkpoint = (file: string) => sql(file, 'PRAGMA wal_checkpoint(TRUNCATE)', { readOnly: false });

/** No file of this process can grow past `bytes`. */
const limitFiles = (pid: number | undefined, bytes: number | 'unlimited') =>
  execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);

/**
 * One life of the app, which works as a user would have it until it is killed, a random time after a random report.
 * Returns what it told the user.
 */
export async function live({ file, scripts }: Bundle, scratch: Scratch, world: World, roll: Dice, full: boolean) {
  const host = fork(file, [scratch.userData, scratch.root, JSON.stringify(scripts)], {
    cwd: scratch.base,
    env: { ...scratch.variables, ELECTRON_RUN_AS_NODE: '1', NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const told = { warnings: [] as string[], errors: [] as string[] };
  let [stderr, reports, state] = ['', 0, ''];
  host.stderr?.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
  const order = (message: Order) => host.send(message, () => undefined);
  const send = () => order({ type: 'send', text: `Message ${roll(1e9)}` });
  const killAt = 1 + roll(MAX_REPORTS) + (full ? MAX_REPORTS / 2 : 0);
  const delay = roll(3) === 0 ? 0 : roll(30);
  const failed = (message: string) => {
    // Room is made again once the user has been told.
    if (told.errors.push(message) === 1 && full && !host.killed) limitFiles(host.pid, 'unlimited');
  };

  host.on('message', (report: Report) => {
    if (++reports === killAt) setTimeout(() => host.kill('SIGKILL'), delay);
    if (report.type === 'ready') {
      told.warnings = report.warnings;
      const log = `${world.databaseFile}-wal`;
      if (full) limitFiles(host.pid, (existsSync(log) ? statSync(log).size : 0) + PAGE * roll(30));
      if (world.seen.events.size > 0 && roll(2)) order({ type: 'resume' });
      else send();
    } else if (report.type === 'sent') {
      world.seen.messages.add(report.text);
    } else if (report.type === 'error') {
      failed(report.message);
      send();
    } else if (report.type === 'summary') {
      if (state === 'running' && report.chat.state === 'idle') send();
      state = report.chat.state;
    } else if (report.type === 'chat' && report.update.type === 'event') {
      const { seq, event } = report.update;
      // A place that is shown a second time was not stored the first time, and must go on counting as lost.
      world.seen.events.set(world.seen.events.has(seq) ? -seq : seq, JSON.stringify(event));
      if (event.type === 'end' && event.reason === 'failed') failed(event.failure.message);
      if (event.type === 'end' && event.reason === 'limit') send();
    } else if (report.type === 'chat' && report.update.type === 'live' && report.update.change.confirmation) {
      const { id, input, review } = report.update.change.confirmation;
      const name = markIn(JSON.stringify(input));
      if (roll(4) === 0) return void order({ type: 'answer', id, answer: { type: 'skip', instead: '' } });
      if (!name.startsWith('cut')) world.seen.approved.add(name);
      // Twice, as by a double click.
      for (const _click of [1, 2])
        order({ type: 'answer', id, answer: { type: 'allow', input, fingerprint: review.fingerprint } });
    }
  });
  const [[code, signal]] = await Promise.all([once(host, 'exit'), once(host, 'disconnect')]);
  if (signal !== 'SIGKILL') throw new Error(`The app ended by itself (${signal ?? code}):\n${stderr}`);
  return told;
}
