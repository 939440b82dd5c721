import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ChatDatabase } from '../../main/chat/database.ts';
import type { ChatEvent } from '../../preload/contract/chat.ts';
import { createScratch, type Scratch } from '../support/scratch.ts';
import { median, memoryOf, print, watchExport, withWindow } from './measure.ts';

const CALLS_A_CHAT = 200;

function eventsOf(index: number): ChatEvent[] {
  const [callId, command] = [`call_${randomUUID()}`, `npm test -- src/part${index}/widget.test.ts`];
  const input = JSON.stringify({ command, explanation: 'Run the tests of the part that has just been changed' });
  const reasons = [{ subject: command, outcome: 'allowed' as const, text: 'You allowed npm test for this workspace' }];
  const [label, verdict] = [{ action: 'run', subject: command } as const, { decision: 'allow', reasons } as const];
  return [
    { type: 'reply', model: 'local/model', parts: [{ type: 'call', id: callId, name: 'run_in_terminal', input }] },
    { type: 'decision', callId, label, verdict, outcome: 'unasked' },
    { type: 'result', callId, status: 'ok', summary: { exitCode: 0, durationMs: 900, tail: 'passed\n'.repeat(20) } },
  ];
}

function fill({ userData, root }: Scratch, count: number): void {
  const database = new ChatDatabase(join(userData, 'chats.db'));
  const options = { agent: 'agent', model: '', level: 'ask', tools: null, state: 'idle', workspace: root } as const;
  database.transaction(() => {
    for (let index = 0; index < count; index++) {
      const id = `chat-${Math.floor(index / CALLS_A_CHAT)}`;
      if (index % CALLS_A_CHAT === 0) database.save({ ...options, id, title: `Mend ${id}`, updated: index });
      for (const event of eventsOf(index))
        database.append(id, { event, detail: event.type === 'result' ? { text: 'output\n'.repeat(200) } : undefined });
    }
  });
  database.close();
}

export async function activity() {
  for (const count of [1000, 10_000, 100_000]) {
    const filled = createScratch();
    filled.write({ '.env': `API_TOKEN=${randomUUID()}\n` });
    fill(filled, count);
    await withWindow(
      {},
      async ({ scratch, window: { app, page } }) => {
        await page.getByRole('tab', { name: 'Chat' }).waitFor();
        const name = (what: string) => `${count.toLocaleString('en')} calls: ${what}`;
        const list = (text: string, expected: number) =>
          page.evaluate(
            async (asked) => {
              const start = performance.now();
              const outcome = await belay.request('activity.list', { filter: { text: asked.text }, limit: 100 });
              if ('error' in outcome || outcome.value.entries.length !== asked.expected) throw new Error('Wrong calls');
              return performance.now() - start;
            },
            { text, expected },
          );
        const before = await memoryOf(app);
        const delays = await watchExport(app, join(scratch.base, 'activity.jsonl'));
        print(name('the first page, with the worker’s start'), await list('', 100), 'ms');
        print(name('the oldest call, searched at once'), await list('part0/', 1), 'ms');
        const searches: number[] = [];
        for (let index = 1; index < 10; index++) searches.push(await list(`widget part${index}/`, 1));
        print(name('a later search'), median(searches), 'ms');
        print(name('memory of the worker'), (await memoryOf(app)) - before, 'MiB');
        const start = performance.now();
        const outcome = await page.evaluate(() => belay.request('activity.export', {}));
        if ('error' in outcome || outcome.value?.count !== count) throw new Error(JSON.stringify(outcome));
        print(name('export'), performance.now() - start, 'ms');
        print(name('the main thread’s longest pause'), await delays.evaluate(({ max }) => max / 1e6), 'ms');
      },
      filled,
    );
  }
}
