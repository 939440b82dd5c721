import { join } from 'node:path';
import { ChatDatabase } from '../../main/chat/database.ts';
import { createScratch } from '../support/scratch.ts';
import { holdOnly, isSummary } from '../support/small-model.ts';
import { type Bench, median, print, withWindow } from './measure.ts';

const STEPS = 1000;
const TURNS = 15;

async function steps({ scratch, model, window }: Bench) {
  scratch.write({ 'a.ts': 'export const value = 1;\n'.repeat(30) });
  const { promise: over, resolve } = Promise.withResolvers<void>();
  let made = 0;
  const small = holdOnly(model, 16_384, {
    reply: () => {
      if (made++ < STEPS) return { calls: [['read_file', { filePath: 'a.ts' }]] };
      resolve();
      return { text: 'Measured.' };
    },
  });
  await window.send('Go');
  await over;
  await window.ends('Measured.');
  const times = model.requests.flatMap((request, index) => {
    const before = model.requests[index - 1];
    return before?.finished && !isSummary(before) ? request.arrived - before.finished : [];
  });
  print('A step on a model of 16k tokens, steps 1 to 50', median(times.slice(0, 50)), 'ms');
  print('A step on a model of 16k tokens, steps 950 to 1,000', median(times.slice(-50)), 'ms');
  print('Summaries in these steps', small.summaries, '');
}

/** From Enter to the request's arrival, in a chat that has been compacted once. */
function turnStart(messages: number) {
  const scratch = createScratch();
  const database = new ChatDatabase(join(scratch.userData, 'chats.db'));
  const options = { agent: 'agent', model: '', level: 'ask', tools: null } as const;
  database.save({ ...options, id: 'long', workspace: scratch.root, title: 'Long', updated: 1, state: 'idle' });
  database.transaction(() => {
    const text = 'Some words of a message. '.repeat(10);
    for (let index = 0; index < messages; index += 2) {
      database.append('long', { event: { type: 'message', text } });
      database.append('long', { event: { type: 'reply', model: 'local/scripted', parts: [{ type: 'text', text }] } });
      database.append('long', { event: { type: 'end', reason: 'done' } });
    }
  });
  database.close();
  const job = async ({ model, window }: Bench) => {
    await window.page.getByRole('button', { name: /^Long/ }).first().click();
    await window.send('/compact');
    await window.ends('Summarised the chat');
    const times: number[] = [];
    for (let turn = 0; turn < TURNS; turn++) {
      model.script({ text: `Answer ${turn}.` });
      await window.message.fill('Go');
      const start = performance.now();
      await window.page.keyboard.press('Enter');
      await window.ends(`Answer ${turn}.`);
      times.push((model.requests.at(-1)?.arrived ?? NaN) - start);
    }
    print(`A turn's start after ${messages.toLocaleString('en')} messages and a summary`, median(times), 'ms');
  };
  return withWindow({}, job, scratch);
}

export async function longChats() {
  await withWindow({}, steps);
  for (const messages of [10, 10_000]) await turnStart(messages);
}
