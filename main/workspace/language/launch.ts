import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import type { Variables } from '../../processes/environment.ts';
import { foldersOnPath } from '../git-process.ts';
import { absolutePath, contains, realPath } from '../paths.ts';
import { SETTING, type ServerSpec } from './known-servers.ts';
import { digestOf } from './tsserver/load.ts';

/** Exactly what would run, and where. */
export interface Launch {
  spec: ServerSpec;
  root: string;
  program: string;
  args: string[];
  env: Variables;
}

function bundledProgram(): string {
  const typescript = createRequire(import.meta.url).resolve('typescript/package.json');
  const native = `@typescript/typescript-${process.platform}-${process.arch}/package.json`;
  const folder = dirname(createRequire(typescript).resolve(native));
  return join(folder, 'lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc');
}

/** Throws what is missing. A bare name never stands for a program that the project brought along. */
export async function findLaunch(
  spec: ServerSpec,
  root: string,
  login: () => Promise<Variables>,
  tsserverScript: string,
): Promise<Launch> {
  const { command, args, compiler, howToGet } = spec;
  if (compiler) {
    // With the digest in the command line, an approval holds only for the code that it was given for.
    const own = [tsserverScript, compiler, digestOf(await readFile(compiler))];
    return { spec, root, program: process.execPath, args: own, env: { ELECTRON_RUN_AS_NODE: '1' } };
  }
  // Without a PATH it cannot reach npm to fetch types, whatever a project's configuration says.
  if (command === undefined) return { spec, root, program: bundledProgram(), args, env: { PATH: '' } };

  const [env, { default: which }] = await Promise.all([login(), import('which')]);
  if (/[\\/]/.test(command)) {
    const program = await which(absolutePath(command, root), { nothrow: true });
    if (!program) throw new Error(`${command}, which ${SETTING} names, is not a program`);
    return { spec, root, program, args, env };
  }
  const path = foldersOnPath(env).join(delimiter);
  const found = (path && (await which(command, { path, all: true, nothrow: true }))) || [];
  const program = found.find((each) => !contains(root, realPath(dirname(each))) && !contains(root, realPath(each)));
  if (program) return { spec, root, program, args, env };
  if (found[0]) throw new Error(`${found[0]} is inside the workspace, so it is used only if ${SETTING} names its path`);
  throw new Error(`${command} is not on the PATH${howToGet ? `; the user can get it with: ${howToGet}` : ''}`);
}

/** Whether its code may have come with the project. */
export function isInWorkspace({ root, spec, program }: Launch): boolean {
  const code = spec.compiler ?? program;
  return contains(root, code) || contains(root, realPath(code));
}

export function commandLineOf({ program, args }: Pick<Launch, 'program' | 'args'>): string {
  return [program, ...args].map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

/** Without the paths of Belay’s own files, which an AppImage has in another place at each launch. */
export function savedLineOf(launch: Launch): string {
  const { spec, args } = launch;
  if (spec.compiler) return `Belay’s ${commandLineOf({ program: 'tsserver', args: args.slice(1) })}`;
  return spec.command === undefined ? `Belay’s ${commandLineOf({ program: 'tsc', args })}` : commandLineOf(launch);
}
