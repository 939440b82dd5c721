import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout } from 'node:timers/promises';
import { type Bench, median, memoryOf, print, steps, withWindow } from './measure.ts';
import { generatedFiles, SIZES } from './search-files.ts';

const question: [string, object] = [
  'semantic_search',
  { query: 'Where is an order refunded when its voucher expires?' },
];
const ask = (bench: Bench, count: number) => steps(bench, count, question, /^src\/needle.ts:1-1/);

function indexFile({ scratch }: Bench): string {
  const folder = join(scratch.userData, 'codebase');
  return join(folder, readdirSync(folder).find((name) => name.endsWith('.db')) ?? '');
}

/** Watches the index fill, and returns the most memory that the app had meanwhile. */
async function untilIndexed(bench: Bench, size: number): Promise<number> {
  using database = new DatabaseSync(indexFile(bench), { readOnly: true, timeout: 5000 });
  const indexed = database.prepare('SELECT count(*) AS count FROM files');
  const deadline = performance.now() + 300_000;
  let peak = await memoryOf(bench.window.app);
  while (Number(indexed.get()?.count) < size) {
    if (performance.now() > deadline) throw new Error('The index was never finished.');
    await setTimeout(200);
    peak = Math.max(peak, await memoryOf(bench.window.app));
  }
  return peak;
}

export async function codebase() {
  for (const size of SIZES) {
    await withWindow({ 'chat.tools.global.autoApprove': false }, async (bench) => {
      const files = `${size.toLocaleString('en')} files`;
      bench.scratch.write(generatedFiles(size));
      await steps(bench, 1, ['list_dir', { path: '.' }], /src/);
      const before = await memoryOf(bench.window.app);
      const started = performance.now();
      print(`First question, ${files}`, median(await ask(bench, 1)), 'ms');
      const peak = await untilIndexed(bench, size);
      print(`From the first question to a whole index, ${files}`, (performance.now() - started) / 1000, 's');
      print(`Most memory added meanwhile, ${files}`, peak - before, 'MiB');
      print(`Later question, ${files}`, median(await ask(bench, 5)), 'ms');
      print(`Index on disk, ${files}`, statSync(indexFile(bench)).size / 1024 ** 2, 'MiB');
    });
  }
}
