import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { parseEnv } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Variables } from '../processes/environment.ts';
import { absolutePath } from '../workspace/paths.ts';
import { type Definition, mapTexts } from './definition.ts';
import type { Target } from './server-types.ts';
import { expand, type Values } from './variables.ts';

const MAX_ENV_FILE_BYTES = 1024 * 1024;

export interface Surroundings extends Omit<Values, 'env' | 'own'> {
  login: Variables;
  /** Variables that a server gets only by naming them. */
  withheld: string[];
  /** What its `envFile` held when it was accepted. */
  fromFile?: Variables;
}

export function readEnvFile(path: string): Variables {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`Its envFile ${path} does not exist.`);
  if (!stats.isFile() || stats.size > MAX_ENV_FILE_BYTES)
    throw new Error(`Its envFile ${path} must be a file of at most 1 MB.`);
  return parseEnv(legacyHookDecode(readFileSync(path)));
}

/** Windows has one variable for all spellings of a name. */
const canonical = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);

const tableOf = (...layers: Record<string, string | null | undefined>[]): Map<string, string | null | undefined> =>
  new Map(layers.flatMap((layer) => Object.entries(layer)).map(([name, value]) => [canonical(name), value]));

const withHome = (word: string): string => word.replace(/^~(?=$|[\\/])/, () => homedir());

export function resolveTarget(written: Definition, { login, withheld, fromFile, ...rest }: Surroundings): Target {
  const inherited = tableOf(login);
  const values = { ...rest, env: (name: string) => inherited.get(canonical(name)) ?? undefined };
  if (written.type !== 'stdio') {
    const { type, url, headers, oauth } = mapTexts(written, (text) => expand(text, values)) as typeof written;
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) throw new Error('Its url is not an http or https address.');
    return { type, url, headers, oauth };
  }
  const { command, args, cwd = '.', envFile } = written;
  const own = tableOf(fromFile ?? (envFile ? readEnvFile(absolutePath(expand(envFile, values), values.root)) : {}));
  const fill = (text: string): string =>
    expand(text, { ...values, own: (name) => own.get(canonical(name)) ?? undefined });
  // In order, as in a shell, so that a variable can build on an earlier one or on the one that it replaces.
  for (const [name, text] of Object.entries(written.env)) own.set(canonical(name), text && fill(text));
  const env = tableOf(login, Object.fromEntries(withheld.map((name) => [name, null])), Object.fromEntries(own));
  // A PATH is given to find one more program, and the launcher still needs its own.
  const folders = [env, inherited].flatMap((table) => table.get('PATH')?.split(delimiter) ?? []);
  if (env.get('PATH')) env.set('PATH', [...new Set(folders)].join(delimiter));
  return {
    type: 'stdio',
    command: withHome(fill(command)),
    args: args.map(fill).map(withHome),
    cwd: absolutePath(fill(cwd), values.root),
    env: Object.fromEntries([...env].filter((entry): entry is [string, string] => typeof entry[1] === 'string')),
  };
}
