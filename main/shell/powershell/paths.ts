import { isAbsolute, join, parse, resolve, sep } from 'node:path';
import type { World } from '../analysis.ts';
import { nameTest } from '../glob.ts';
import type { Argument, Sweep } from '../usage.ts';

/** Where a command starts. */
export interface Place {
  world: World;
  isWindows: boolean;
  cwd: string | undefined;
}

export const WILDCARD = /[*?[\]]/;

const MAX_PATH = 1000;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])\s*(\.|$)/i;

/** The variables whose text is known. */
export function variablesAt({ world, cwd }: Place): Map<string, Argument> {
  return new Map([
    ['home', world.home],
    ['pwd', cwd],
  ]);
}

/** Whether it may name a share, another provider, a stream or a device, or be a second name for some file. */
export function isDisguised(written: string, isWindows: boolean): boolean {
  const path = isAbsolute(written) ? written.replace(/^[a-z]:/i, '') : written;
  if (/^[\\/]{2}|:/.test(path)) return true;
  if (!isWindows) return false;
  return path.split(/[\\/]/).some((name) => /[^.]\.+$|^\.{3,}$|\s$|~\d|[<>"]/.test(name) || DEVICE.test(name));
}

/** PowerShell takes either slash everywhere, and folds `..` before it follows a link. */
export function absolute(written: Argument, { world, cwd, isWindows }: Place): Argument {
  if (!written || written.length > MAX_PATH) return undefined;
  if (isDisguised(written, isWindows) || /`|^~[^\\/]|^\s|\s$|[*?[].*\.\./.test(written)) return undefined;
  const path = written.replace(/^~/, () => world.home).replaceAll('\\', '/');
  if (cwd === undefined) return isAbsolute(path) && !isWindows ? resolve(path) : undefined;
  return resolve(cwd, path);
}

/** Wildcards ignore case on every system. */
export function nameFits(pattern: string, hidden = true): (name: string) => boolean {
  return nameTest(pattern.replaceAll('\\', '\\\\'), { dot: hidden, ignoreCase: true });
}

/** What the wildcards in an absolute path match. The current folder's own name holds none. */
export function matches(path: string, { world, cwd }: Place, hidden = true): string[] {
  const start = cwd !== undefined && (path + sep).startsWith(cwd + sep) ? cwd : parse(path).root;
  let found = [start];
  let isPattern = false;
  for (const segment of path.slice(start.length).split(sep).filter(Boolean)) {
    isPattern ||= WILDCARD.test(segment);
    found = found.flatMap((folder) => {
      if (!isPattern) return join(folder, segment);
      return world
        .entries(folder)
        .filter(nameFits(segment, hidden))
        .map((name) => join(folder, name));
    });
  }
  return found;
}

/** A glob for rg that covers a PowerShell or Windows name pattern, if the pattern is simple enough to be sure. */
export function globFor(pattern: Argument, isWindows: boolean): string | undefined {
  if (!pattern || !/^\*?[\w.-]*\w$/.test(pattern)) return undefined;
  // Windows also matches short names, whose extension is cut to three letters.
  return isWindows && /^\*.*\.\w{3}$/.test(pattern) ? `${pattern}*` : pattern;
}

/** Every file below a folder whose name fits one of `globs`. One that is unknown, or none, stands for all. */
export function sweepOf(path: string, globs: readonly Argument[]): Sweep & { kind: 'folder' } {
  const narrowing = globs.includes(undefined) ? [] : globs.map((glob) => `--iglob=${glob}`);
  return { kind: 'folder', path, flags: ['--no-ignore', '--hidden', '--follow', ...narrowing] };
}
