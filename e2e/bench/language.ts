import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { median, memoryOf, print, steps, withWindow } from './measure.ts';

/** Each module uses the one before it, and every twentieth uses `total`. */
function project(size: number) {
  const modules = Array.from({ length: size }, (_, index) => {
    const functions = Array.from({ length: 30 }, (_, n) => `export const f${n} = (x: number): number => x + ${n};`);
    const uses = [
      index > 0 ? `import { f0 as before } from './m${index - 1}';\nbefore(1);` : '',
      index % 20 === 0 ? "import { total } from './prices';\ntotal(1);" : '',
    ];
    return [`src/m${index}.ts`, [...uses, ...functions].join('\n')] as const;
  });
  return {
    ...Object.fromEntries(modules),
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "preserve" } }',
    'src/prices.ts': "export const total = (cents: number) => cents;\ntotal('wrong');\n",
  };
}

export async function language() {
  for (const [size, version] of [90, 900].flatMap(
    (size) =>
      [
        [size, 7],
        [size, 5],
      ] as const,
  )) {
    const label = `${size} files, TypeScript ${version}`;
    await withWindow({}, async (bench) => {
      bench.scratch.write(project(size));
      if (version === 5) {
        const modules = join(bench.scratch.root, 'node_modules');
        mkdirSync(modules);
        symlinkSync(
          join(import.meta.dirname, '../../node_modules/typescript5'),
          join(modules, 'typescript'),
          'junction',
        );
      }
      const measure = async (name: string, call: [string, object], expected: RegExp) => {
        const [first = NaN, ...later] = await steps(bench, 8, call, expected);
        print(`${name}, ${label}, first call`, first, 'ms');
        print(`${name}, ${label}, repeated`, median(later), 'ms');
      };
      const write: [string, object] = ['create_file', { filePath: 'src/made.ts', content: 'export const a = 1;' }];
      await measure('create_file, no server', write, /^(Created|Edited).*$/);
      await measure('get_errors, one file', ['get_errors', { filePaths: ['src/prices.ts'] }], /^1 problem in 1 file/);
      await measure('list_code_usages', ['list_code_usages', { symbolName: 'total' }], /^1 definition/);
      await measure('get_errors, workspace', ['get_errors', {}], new RegExp(`^1 problem in ${size + 2} files`));
      const again: [string, object] = ['create_file', { filePath: 'src/later.ts', content: 'export const b = 1;' }];
      await measure('create_file, with a server', again, /^(Created|Edited).*$/);
      print(`Memory with the server, ${label}`, await memoryOf(bench.window.app), 'MiB');
    });
  }
}
