import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, win32 } from 'node:path';
import { messageOf } from '../../preload/contract/errors.ts';
import { type Layer, readLayer } from './layer.ts';
import { declarations } from './schema.ts';

const WINDOWS_FILE = String.raw`C:\Program Files\Belay\policy.json`;
const MACOS_ADMINISTRATORS = 80;
const STICKY = 0o1000;

export function systemPolicyFile(platform = process.platform, variables = process.env, exists = existsSync): string {
  if (platform === 'darwin') return '/Library/Application Support/Belay/policy.json';
  if (platform !== 'win32') return '/etc/belay/policy.json';
  // Anyone can set the variable, so it must not lead away from a policy in the usual place.
  const { ProgramFiles: folder } = variables;
  return !folder || exists(WINDOWS_FILE) ? WINDOWS_FILE : win32.join(folder, 'Belay', 'policy.json');
}

const withFolders = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...withFolders(dirname(path))];

/** Why someone other than an administrator may have written a file, or put it in its place. */
function whyUntrusted(file: string, administrator: number): string | undefined {
  if (process.platform === 'win32') return 'Belay cannot tell who may write a file on Windows';
  try {
    for (const path of new Set([file, realpathSync(file)].flatMap(withFolders))) {
      const stats = lstatSync(path);
      if (stats.uid !== 0 && stats.uid !== administrator) return `${path} does not belong to root`;
      // The mode of a link means nothing, and in a sticky folder nobody can replace what another owns.
      if (stats.isSymbolicLink() || (stats.isDirectory() && stats.mode & STICKY)) continue;
      const others = process.platform === 'darwin' && stats.gid === MACOS_ADMINISTRATORS ? 0o002 : 0o022;
      if (stats.mode & others) return `others than root can write ${path}`;
    }
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Every setting that a policy can set lifts a restriction with one of these values. */
const lifts = (value: unknown): boolean => value === true || value === 'all';

/**
 * A policy restricts whoever wrote it. It lifts a restriction only if it is whole, and nobody but root or the user with
 * the id `administrator` can have written it.
 */
export function readPolicy(file: string, administrator = 0): Layer {
  const layer = readLayer(file, 'policy');
  const lifting = layer.assignments.filter(({ value }) => lifts(value));
  if (lifting.length === 0) return layer;
  const why = layer.unreadable ? 'the file has a mistake' : whyUntrusted(file, administrator);
  if (!why) return layer;
  const names = [...new Set(lifting.map(({ key }) => declarations.get(key)?.policy))].join(', ');
  const message = `${names}: only restrictions count, as ${why}`;
  return {
    ...layer,
    assignments: layer.assignments.filter(({ value }) => !lifts(value)),
    problems: [...layer.problems, { file, line: 1, message, suspendsApprovals: false }],
  };
}
