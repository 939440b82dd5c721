import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { ScriptName } from '../processes/scripts.ts';

export const builtScript = (built: string, name: ScriptName): string => join(built, `main/${name}.js`);

export interface Launch {
  folder?: string;
  userData?: string;
  /** The arguments of `belay check`, which opens no window. */
  check?: string[];
}

/** Chromium's flags can stand anywhere, and only an unpackaged app has its own path among the arguments. */
export function parseLaunch(argv: readonly string[], cwd: string, namesApp: boolean): Launch {
  const options = { 'user-data-dir': { type: 'string' } } as const;
  const args = argv.slice(1);
  const { values, tokens } = parseArgs({ args, options, strict: false, allowPositionals: true, tokens: true });
  const first = tokens.filter((token) => token.kind === 'positional')[namesApp ? 1 : 0];
  if (first?.value === 'check') return { check: args.slice(first.index + 1) };
  const folder = first?.value;
  const userData = values['user-data-dir'];
  return {
    folder: folder && resolve(cwd, folder),
    userData: typeof userData === 'string' ? resolve(cwd, userData) : undefined,
  };
}
