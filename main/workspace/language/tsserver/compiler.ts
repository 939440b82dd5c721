import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { contains, realPath, repositoryRoot, statOf } from '../../paths.ts';
import { readSource } from '../disk.ts';

/** A project's own TypeScript, from 4.0 to 6. Later ones are native programs, like the one that ships with Belay. */
export interface Compiler {
  version: string;
  /** The one file that holds all of its code. */
  file: string;
}

const manifestSchema = z.object({
  name: z.literal('typescript'),
  version: z.string().regex(/^[4-6]\.\d{1,2}\.[\w.-]{1,40}$/),
});

function compilerIn(folder: string): Compiler | undefined {
  const { version } = manifestSchema.safeParse(parse(readSource(join(folder, 'package.json')) ?? '')).data ?? {};
  if (!version) return undefined;
  // Until 5.3, typescript.js came without the server.
  const file = join(folder, 'lib', /^(4|5\.[0-2])\./.test(version) ? 'tsserverlibrary.js' : 'typescript.js');
  // It is read before anyone is asked, and a pipe or a device would never end.
  return statOf(file)?.isFile() ? { version, file: realPath(file) } : undefined;
}

/** Gives a function that finds the TypeScript installed nearest to a file, within the repository. It runs nothing. */
export function compilerFinder(root: string): (path: string) => Compiler | undefined {
  const top = repositoryRoot(root) ?? root;
  const byFolder = new Map<string, Compiler | undefined>();
  const find = (folder: string): Compiler | undefined => {
    if (!byFolder.has(folder)) {
      const own = join(folder, 'node_modules', 'typescript');
      const above = folder !== top && contains(top, folder) ? dirname(folder) : undefined;
      byFolder.set(folder, existsSync(own) ? compilerIn(own) : above === undefined ? undefined : find(above));
    }
    return byFolder.get(folder);
  };
  return (path) => find(dirname(path));
}
