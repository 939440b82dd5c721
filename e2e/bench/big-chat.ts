import { setTimeout as delay } from 'node:timers/promises';
import { createScratch } from '../support/scratch.ts';
import { type Bench, median, memoryOf, print, quantile, steps, withWindow } from './measure.ts';
import { storeSized } from './stored.ts';

const TOKENS_A_SECOND = 500;
const KEYS = 200;
/** V8 gives memory back only when it has been idle for a while. */
const REST_MS = 30_000;

/** From the click on a chat to the frame after its last reply is in the page. */
function open({ window }: Bench, title: string): Promise<number> {
  return window.page.evaluate(async (name) => {
    const item = [...document.querySelectorAll('button')].find((button) => button.textContent.trim() === name);
    if (!item) throw new Error(`There is no chat ${name}.`);
    const began = performance.now();
    item.click();
    const isShown = () => document.querySelector('[role=log]')?.textContent.includes(`End of ${name}.`);
    do await new Promise(requestAnimationFrame);
    while (!isShown());
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - began;
  }, title);
}

/** Types while a reply streams. Gives the time from each key to the end of its frame, and the longest task. */
async function typeDuringReply({ window, model }: Bench) {
  const stream = { on: true };
  async function* tokens() {
    const began = performance.now();
    for (let sent = 0; stream.on; await delay(2))
      for (; sent < ((performance.now() - began) * TOKENS_A_SECOND) / 1000; sent++)
        yield sent % 60 === 59 ? '\n\n' : sent % 7 === 0 ? `\`code${sent}\` ` : 'word ';
    yield 'Streamed.';
  }
  model.script({ text: tokens() });
  await window.send('Go on');
  await window.log.getByText('code0').first().waitFor();
  const seen = await window.page.evaluateHandle(() => {
    const record = { keys: [] as number[], longest: 0 };
    addEventListener('keydown', ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => record.keys.push(performance.now() - timeStamp))),
    );
    new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) record.longest = Math.max(record.longest, duration);
    }).observe({ type: 'longtask' });
    return record;
  });
  await window.message.pressSequentially('abcd '.repeat(KEYS / 5), { delay: 40 });
  const { keys, longest } = await seen.jsonValue();
  stream.on = false;
  await window.ends('Streamed.');
  await window.message.clear();
  return { p95: quantile(keys, 0.95), longest };
}

/** Opening and typing in a chat of 10,000 messages, and memory over a long run. */
export function bigChat() {
  const scratch = createScratch();
  storeSized(scratch, { Short: 100, Long: 10_000, Other: 100 });
  scratch.write({ 'small.ts': 'export const value = 1;\n' });
  return withWindow(
    { 'chat.tools.global.autoApprove': false },
    async (bench) => {
      await bench.window.message.waitFor();
      const times = [];
      for (let run = 0; run < 16; run++)
        times.push({ short: await open(bench, 'Short'), long: await open(bench, 'Long') });
      const [long, short] = [times.map((time) => time.long), times.map((time) => time.short)];
      print('Opening 10,000 messages, beside 100', median(long), 'ms', median(short));

      const inLong = await typeDuringReply(bench);
      await bench.window.button('New chat').click();
      const inEmpty = await typeDuringReply(bench);
      print('A key during a stream, p95, beside an empty chat', inLong.p95, 'ms', inEmpty.p95);
      print('The longest task over 50 ms meanwhile, or 0', inLong.longest, 'ms');

      const work = async (rounds: number) => {
        for (let round = 0; round < rounds; round++) {
          await steps(bench, 250, ['read_file', { filePath: 'small.ts' }], /value/);
          await steps(bench, 250, ['run_in_terminal', { command: 'echo hi' }], /^hi/);
          for (let count = 0; count < 25; count++) await open(bench, count % 2 ? 'Short' : 'Other');
        }
        await delay(REST_MS);
        return memoryOf(bench.window.app);
      };
      const before = await work(1);
      print('Memory after 2,000 more steps and 100 switches', await work(4), 'MiB', before);
    },
    scratch,
  );
}
