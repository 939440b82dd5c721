import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterAll, beforeAll, describe, expect, test, type TestContext, vi } from 'vitest';
import { type Bundle, bundleHost } from '../../e2e/support/faults/bundle.ts';
import { checkpoint, damage, type Fault, live } from '../../e2e/support/faults/run.ts';
import { createWorld, dice } from '../../e2e/support/faults/world.ts';
import { startModelServer } from '../../e2e/support/providers/server.ts';
import { createScratch } from '../../e2e/support/scratch.ts';
import { ChatDatabase } from './database.ts';

const SEED = Number(process.env.SEED ?? 1);
const KILLS = Number(process.env.KILLS ?? 0);
const SHORT: Fault[] = ['kill', 'full disk', 'damaged store', 'damaged database'];
const LONG: Fault[] = [
  'kill',
  'kill',
  'full disk',
  'kill',
  'damaged store',
  'full disk',
  'kill',
  'damaged database',
  'damaged undo',
  'kill',
];
const seeds = Array.from({ length: Math.max(1, Math.ceil(KILLS / LONG.length)) }, (_, index) => SEED + index);

// A life mostly waits, for shells and before retries.
vi.setConfig({ maxConcurrency: 10 });

async function setUp(seed: number, { onTestFinished }: TestContext) {
  const [scratch, model] = [createScratch(), await startModelServer()];
  onTestFinished(() => model.close().then(scratch.remove));
  scratch.configure(model.url);
  return { scratch, model, world: createWorld(scratch, model, dice(-seed)) };
}

// The run needs /proc and prlimit.
describe.runIf(process.platform === 'linux')('faults', () => {
  let bundle: Bundle;
  beforeAll(async () => void (bundle = await bundleHost()), 120_000);

  // A run in which nothing happened would break no promise. What a few lives reach depends on their timing.
  const tallies: Record<string, number>[] = [];
  afterAll(() => {
    if (tallies.length < 10) return;
    const names = Object.keys(tallies[0]);
    const total = Object.fromEntries(names.map((name) => [name, tallies.reduce((sum, each) => sum + each[name], 0)]));
    console.log(`In all: ${JSON.stringify(total)}`);
    expect(names.filter((name) => total[name] === 0)).toEqual([]);
  });

  test.concurrent.for(seeds)(
    'seed %i: nothing is lost, repeated, unapproved or left',
    { timeout: KILLS ? 900_000 : 120_000 },
    async (seed, context) => {
      const { scratch, world } = await setUp(seed, context);
      const [store, mark] = [join(scratch.userData, 'state.json'), `${world.databaseFile}.needs-repair`];
      const copies = join(scratch.userData, 'undo/store.db');
      const tally = { kills: 0, diskErrors: 0, repairs: 0, undoErrors: 0 };
      for (const [index, fault] of (KILLS ? LONG : SHORT).entries()) {
        const roll = dice(seed * LONG.length + index);
        if (fault === 'damaged store') scratch.write({ [store]: '{"version":1,"approvals":[]}'.slice(0, roll(27)) });
        if (fault === 'damaged database') {
          checkpoint(world.databaseFile);
          damage(world.databaseFile, roll);
          world.forget();
        }
        if (fault === 'damaged undo' && existsSync(copies)) {
          checkpoint(copies);
          damage(copies, roll);
        }
        const { warnings, errors } = await live(bundle, scratch, world, roll, fault === 'full disk');
        // Damage that came to light during that life is repaired by the next.
        if (existsSync(mark)) world.forget();
        if (fault === 'damaged store') context.expect(warnings.join()).toContain(`${store}.damaged-`);
        context.expect(await world.violations(), `life ${index}: ${fault}`).toEqual([]);
        tally.kills++;
        tally.diskErrors += Number(fault === 'full disk' && errors.length > 0);
        tally.undoErrors += Number(fault === 'damaged undo' && errors.join().includes('for undo'));
        tally.repairs += Number(warnings.join().includes('chats were damaged'));
      }
      const traced = (kind: string) => [...world.traced].filter((name) => name.startsWith(kind)).length;
      const done = { ran: world.ledger().length, jobsTraced: traced('job'), filesTraced: traced('note') };
      tallies.push({ ...tally, ...world.counts, approved: world.seen.approved.size, ...done });
    },
  );

  test('each check can fail', async (context) => {
    const { scratch, model, world } = await setUp(SEED, context);
    const database = new ChatDatabase(world.databaseFile);
    database.save({
      id: 'a',
      workspace: null,
      title: '',
      updated: 0,
      state: 'idle',
      agent: 'ask',
      model: '',
      level: 'ask',
      tools: null,
    });
    const event = { type: 'end', reason: 'done' } as const;
    world.seen.events.set(database.append('a', { event }), JSON.stringify(event));
    database.close();
    const mark = (name: string) => execFileSync(join(scratch.root, 'mark'), [name], { cwd: scratch.root });
    world.seen.approved.add('job-1');
    mark('job-1');
    expect(await world.violations(0)).toEqual([]);

    const raw = new DatabaseSync(world.databaseFile);
    raw.exec('DELETE FROM events');
    raw.close();
    mark('job-1');
    mark('job-2');
    scratch.write({ 'cut-3': '' });
    const stray = spawn('sleep', ['600'], { cwd: scratch.root });
    context.onTestFinished(() => void stray.kill());
    expect(await world.violations(0)).toEqual([
      `lost: ${JSON.stringify(event)}`,
      'ran twice: job-1',
      'unapproved: job-2',
      'unapproved: cut-3',
      `left running: ${stray.pid}`,
    ]);

    world.forget();
    world.seen.messages.add('Unstored');
    for (const subject of ['note-4', './mark job-5']) {
      const decision = { type: 'decision', label: { subject } };
      for (const shown of [decision, { type: 'result', status: 'ok', summary: { exitCode: 0 } }])
        world.seen.events.set(world.seen.events.size, JSON.stringify({ ...shown, callId: subject }));
    }
    model.rejections.push('no result');
    expect(await world.violations(0)).toEqual(
      expect.arrayContaining(['lost: Unstored', 'lost: note-4', 'lost: job-5', 'history rejected: no result']),
    );
  });
});
