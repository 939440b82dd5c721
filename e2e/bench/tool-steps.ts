import { type Call, median, memoryOf, print, steps, withWindow } from './measure.ts';

const source = (lines: number) =>
  Array.from({ length: lines }, (_, line) => `export const value${line} = ${line};\n`).join('');

export function toolSteps() {
  // The gate decides on every call, as it does by default.
  return withWindow({ 'chat.tools.global.autoApprove': false }, async (bench) => {
    bench.scratch.write({ 'small.ts': source(5), 'large.ts': source(200_000) });
    bench.scratch.write(
      Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`src/${index % 50}/${index}.ts`, source(50)])),
    );
    const read: Call = ['read_file', { filePath: 'small.ts' }];
    const cases: [name: string, count: number, call: Call, expected: RegExp][] = [
      [
        'read_file, 20 lines at the end of 6 MB',
        30,
        ['read_file', { filePath: 'large.ts', startLine: 199_980 }],
        /value199999/,
      ],
      ['grep_search, 2,000 files', 30, ['grep_search', { query: 'value199999' }], /^large.ts:200000/],
      [
        'create_file, 5 lines',
        150,
        ['create_file', { filePath: 'made.ts', content: source(5) }],
        /^(Created|Edited) made.ts/,
      ],
    ];
    for (const [name, count, call, expected] of cases)
      print(name, median(await steps(bench, count, call, expected)), 'ms');
    const long = await steps(bench, 1500, read, /value4 = 4/);
    print('read_file, the last 150 of 1,500 steps in one chat', median(long.slice(-150)), 'ms');
    print('Memory after all these steps', await memoryOf(bench.window.app), 'MiB');
  });
}
