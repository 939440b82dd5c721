import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rgPath } from '@vscode/ripgrep';
import { median, print, steps, withWindow } from './measure.ts';
import { generatedFiles, SIZES } from './search-files.ts';

const ROUNDS = 4;
const PER_ROUND = 6;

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
      const cases: [name: string, input: object, args: string[]][] = [
        ['text', { query: 'expiredVoucher' }, ['--fixed-strings', 'expiredVoucher']],
        ['regular expression', { query: String.raw`refund\w+\(`, isRegexp: true }, ['-i', String.raw`refund\w+\(`]],
      ];
      for (const [name, input, args] of cases) {
        const times: number[] = [];
        const floors: number[] = [];
        // In turns, so that a busy moment of the machine falls on both.
        for (let round = 0; round < ROUNDS; round++) {
          times.push(...(await steps(bench, PER_ROUND, ['grep_search', input], /^src\/needle.ts:1:/)));
          for (let run = 0; run < PER_ROUND; run++) floors.push(await bare(bench.scratch.root, args));
        }
        print(`grep_search, ${name}, ${size.toLocaleString('en')} files`, median(times), 'ms', median(floors));
      }
    });
  }
}
