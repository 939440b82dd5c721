import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export interface Launch {
  folder?: string;
  userData?: string;
}

/** Chromium's flags can stand anywhere, and only an unpackaged app has its own path among the arguments. */
export function parseLaunch(argv: readonly string[], cwd: string, namesApp: boolean): Launch {
  const options = { 'user-data-dir': { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args: argv.slice(1), options, strict: false, allowPositionals: true });
  const folder = positionals[namesApp ? 1 : 0];
  const userData = values['user-data-dir'];
  return {
    folder: folder && resolve(cwd, folder),
    userData: typeof userData === 'string' ? resolve(cwd, userData) : undefined,
  };
}
