import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, parse, sep } from 'node:path';
import { messageOf } from '../../preload/contract/errors.ts';
import { contains, displayPath, isBroadFolder, pathWithin, realPath, repositoryRoot } from '../workspace/paths.ts';
import { isSecretFile } from '../workspace/secret-files.ts';

/** The places that give a path its meaning. */
export interface Places {
  root: string | null;
  /** Files and folders that configure Belay. */
  ownConfiguration: readonly string[];
  /** Belay's data folder, which holds keys and other chats. */
  userData: string;
  /** Where this chat's long command output is kept. */
  outputs: string;
  /** The real paths of the user's own instruction files and skill folders, which the model is told to read. */
  guides?: () => readonly string[];
}

export interface FileFact {
  kind: 'read' | 'write';
  /** The path as the user should see it, with the target of a link. */
  subject: string;
  real: string;
  /** `home` is a dot file or the like in a workspace that is a whole home folder or drive. */
  place: 'workspace' | 'home' | 'outside' | 'output' | 'guide';
  /** Each name of the file, as written and as resolved, in the form that globs match. */
  names: string[];
  secret: boolean;
  configuresBelay: boolean;
  isFolder: boolean;
  /** Its folder and repository, where they are narrow enough to be approved as a whole. */
  folders: string[];
}

export interface UnresolvedFact {
  kind: 'unresolved';
  subject: string;
  why: string;
}

export function factOfFile(kind: FileFact['kind'], path: string, places: Places): FileFact | UnresolvedFact {
  try {
    return fileFact(kind, path, places);
  } catch (error) {
    return { kind: 'unresolved', subject: path, why: messageOf(error) };
  }
}

/** Tells which files a search of `base` must leave out: those that would ask although `base` is allowed. */
export function concealer(places: Places, base: string): (real: string) => boolean {
  const { root } = places;
  const meetsPersonalFiles = root !== null && isBroadFolder(root) && placeOf(realPath(base), root) !== 'home';
  return (real) => holdsSecrets(real, places) || (meetsPersonalFiles && placeOf(real, root) === 'home');
}

export function holdsSecrets(real: string, { userData, outputs }: Places): boolean {
  return isSecretFile(real) || (real.startsWith(userData + sep) && !contains(outputs, real));
}

function fileFact(kind: FileFact['kind'], path: string, places: Places): FileFact {
  const { root } = places;
  // Windows would sign in to the server just to resolve the name.
  if (path.startsWith('\\\\') && !(root && contains(root, path))) throw new Error('it is a network or device path');
  const real = realPath(path);
  const isFolder = existsSync(real) && statSync(real).isDirectory();
  const place = (kind === 'read' && readablePlace(real, places)) || placeOf(real, root);
  const folder = isFolder ? real : dirname(real);
  const folders = place === 'outside' ? new Set([folder, repositoryRoot(folder) ?? folder]) : [];
  return {
    kind,
    subject: [...new Set([path, real])].map((name) => displayPath(name, root)).join(' → '),
    real,
    place,
    names: [...new Set([path, real])].map(
      (name) => (root && pathWithin(root, name)) ?? pathWithin(parse(name).root, name) ?? name,
    ),
    // A folder has no content of its own, and a Python environment is often called `.env`.
    secret: !isFolder && (isSecretFile(path) || (place === 'guide' ? isSecretFile(real) : holdsSecrets(real, places))),
    configuresBelay: kind === 'write' && places.ownConfiguration.some((own) => isOrHolds(own, real)),
    isFolder,
    folders: [...folders].filter((candidate) => !isBroadFolder(candidate)),
  };
}

function readablePlace(real: string, { outputs, guides }: Places): FileFact['place'] | undefined {
  if (contains(outputs, real)) return 'output';
  return guides?.().some((guide) => contains(guide, real)) ? 'guide' : undefined;
}

export function placeOf(real: string, root: string | null): FileFact['place'] {
  const route = root === null ? undefined : pathWithin(root, real);
  if (root === null || route === undefined) return 'outside';
  if (!isBroadFolder(root)) return 'workspace';
  const personal = /^(Library|AppData)(\/|$)/i.test(pathWithin(realPath(homedir()), real) ?? '');
  return personal || /(^|\/)\./.test(route) ? 'home' : 'workspace';
}

/** Case is ignored, since a file that does not exist yet has no spelling to resolve to. */
function isOrHolds(own: string, real: string): boolean {
  try {
    return contains(realPath(own).toLowerCase(), real.toLowerCase());
  } catch {
    return false;
  }
}
