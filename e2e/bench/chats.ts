import { join } from 'node:path';
import { createScratch } from '../support/scratch.ts';
import { storeChats } from '../support/stored-chats.ts';
import { median, memoryOf, print, watchExport, withWindow } from './measure.ts';

const SENTENCE = 'The widget’s test fails when the cache is cold, so I changed `load()` to wait for it. ';

const textsOf = (name: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${name}-${index}. ${SENTENCE.repeat(index % 2 ? 9 : 2)}`);

async function timed(job: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

export async function chats() {
  for (const count of [10_000, 100_000]) {
    const filled = createScratch();
    // A tenth of the messages are in one chat, and the rest in chats of 90.
    storeChats(
      filled,
      Array.from({ length: count / 100 }, (_, index) => [`Chat ${index}`, textsOf(`part${index}`, 90)]),
    );
    storeChats(filled, [['Long', textsOf('long', count / 10)]]);
    filled.write({ '.env': 'API_TOKEN=q8Zr4Lm2Xv9Tb6Nc1Hs7Kd3W\n', 'big.txt': 'word '.repeat(count * 0.4) });
    await withWindow(
      {},
      async ({ scratch, window: { app, page, message } }) => {
        await message.waitFor();
        const name = (what: string) => `${count.toLocaleString('en')} messages: ${what}`;
        const search = (query: string, expected: number) =>
          page.evaluate(
            async (asked) => {
              const start = performance.now();
              let outcome;
              do outcome = await belay.request('archive.search', { query: asked.query, limit: 50 });
              while ('value' in outcome && outcome.value.unfinished && outcome.value.hits.length < asked.expected);
              if ('error' in outcome || outcome.value.hits.length !== asked.expected) throw new Error('Wrong chats');
              return performance.now() - start;
            },
            { query, expected },
          );
        const before = await memoryOf(app);
        const delays = await watchExport(app, join(scratch.base, 'chat.md'));
        print(name('a first hit, with the worker’s start'), await search('long-1.', 1), 'ms');
        print(name('then one in the oldest chat'), await search('part0-1.', 1), 'ms');
        const searches: number[] = [];
        for (let index = 1; index < 10; index++) searches.push(await search(`part${index}-1.`, 1));
        print(name('a later search for a rare word'), median(searches), 'ms');
        print(name('a search for common words'), await search('cold widget', 50), 'ms');
        print(name('memory of the worker'), (await memoryOf(app)) - before, 'MiB');
        const save = () => page.evaluate(() => belay.request('archive.export', { chatId: 'Long', format: 'markdown' }));
        print(name('export of a tenth of them'), await timed(save), 'ms');
        print(name('the main thread’s longest pause'), await delays.evaluate(({ max }) => max / 1e6), 'ms');
        await page.getByRole('searchbox').fill('long-1.');
        await page.locator('.search-results mark').waitFor();
        const jump = async () => {
          await page.keyboard.press('Enter');
          await page.waitForFunction(
            () => Math.abs((document.querySelector('.found')?.getBoundingClientRect().y ?? NaN) - 300) < 300,
          );
        };
        print(name('jump back over a tenth of them'), await timed(jump), 'ms');
        const attach = async () => {
          await page.locator('[type=file]').setInputFiles(join(scratch.root, 'big.txt'));
          await page.waitForFunction(() => document.querySelector('.attached li'));
        };
        print(`attach a text of ${(count * 2).toLocaleString('en')} characters`, await timed(attach), 'ms');
      },
      filled,
    );
  }
}
