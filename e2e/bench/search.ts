import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rgPath } from '@vscode/ripgrep';
import { median, print, steps, withWindow } from './measure.ts';
import { generatedFiles, SIZES } from './search-files.ts';

const ROUNDS = 4;
const PER_ROUND = 6;

type Case = [name: string, input: object, args: string[]];

async function bare(cwd: string, args: string[]): Promise<number> {
  const started = performance.now();
  const child = spawn(rgPath, ['--no-config', '--line-number', ...args, '.'], {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  child.stdout.resume();
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`ripgrep ended with ${code}.`);
  return performance.now() - started;
}

/** A whole step through the window, beside ripgrep alone. Both must read every file, as only one has the text. */
export async function search() {
  for (const size of SIZES) {
    await withWindow({ 'chat.tools.global.autoApprove': false }, async (bench) => {
      bench.scratch.write(generatedFiles(size));
      const [text, expression]: [Case, Case] = [
        ['text', { query: 'expiredVoucher' }, ['--fixed-strings', 'expiredVoucher']],
        ['regular expression', { query: String.raw`refund\w+\(`, isRegexp: true }, ['-i', String.raw`refund\w+\(`]],
      ];
      const measure = async ([name, input, args]: Case, rounds: number) => {
        const times: number[] = [];
        const floors: number[] = [];
        // In turns, so that a busy moment of the machine falls on both.
        for (let round = 0; round < rounds; round++) {
          times.push(...(await steps(bench, PER_ROUND, ['grep_search', input], /^src\/needle.ts:1:/)));
          for (let run = 0; run < PER_ROUND; run++) floors.push(await bare(bench.scratch.root, args));
        }
        print(`grep_search, ${name}, ${size.toLocaleString('en')} files`, median(times), 'ms', median(floors));
      };
      // Undo reads every file once, beside the first turn, and an edit waits for that to end.
      await measure(['text during the first checkpoint', text[1], text[2]], 1);
      await steps(bench, 1, ['create_file', { filePath: 'made.ts', content: '' }], /^Created/);
      for (const each of [text, expression]) await measure(each, ROUNDS);
    });
  }
}
