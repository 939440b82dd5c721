import { existsSync, lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAX_LINKS = 40;

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** Undefined for whatever cannot be reached. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Stays the same when a file is moved. */
export const identityOf = ({ ino, birthtimeMs }: Stats): string => `${ino}:${birthtimeMs}`;

/** Turns a path as a model or user writes it into an absolute one. Without a workspace, home is the base. */
export function absolutePath(written: string, root: string | null): string {
  if (written.startsWith('file://')) return fileURLToPath(written);
  return resolve(
    root ?? homedir(),
    written.replace(/^~(?=$|[\\/])/, () => homedir()),
  );
}

/** Where a path really leads, also when its end does not exist yet or is a link to nothing. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!/^(ENOENT|ENOTDIR)$/.test(codeOf(error)) || dirname(path) === path) throw error;
  }
  const parent = realPath(dirname(path), links);
  const entry = join(parent, basename(path));
  const isFolder = existsSync(parent) && lstatSync(parent).isDirectory();
  if (!isFolder || !lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) return entry;
  if (links >= MAX_LINKS) throw new Error(`${path} leads through too many links`);
  const target = readlinkSync(entry);
  // Joined by hand, since `resolve` would fold a `..` that follows another link.
  return realPath(isAbsolute(target) ? target : parent + sep + target, links + 1);
}

/** The path from `folder` to `path` with forward slashes, or undefined if it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const route = relative(folder, path);
  const leaves = route === '..' || route.startsWith(`..${sep}`) || isAbsolute(route);
  return leaves ? undefined : route.split(sep).join('/');
}

export function contains(folder: string, path: string): boolean {
  return pathWithin(folder, path) !== undefined;
}

/** The nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

/** A folder and those above it. */
export const upwards = (folder: string): string[] => [folder, ...foldersAbove(folder)];

/** A home folder, or anything above one: too wide to be a project. */
export function isBroadFolder(folder: string): boolean {
  return parse(folder).root === folder || contains(folder, realPath(homedir()));
}

export function displayPath(path: string, root: string | null): string {
  const inside = root === null ? undefined : pathWithin(root, path);
  return inside === undefined ? path : inside || '.';
}

export function repositoryRoot(path: string): string | undefined {
  if (existsSync(join(path, '.git'))) return path;
  return dirname(path) === path ? undefined : repositoryRoot(dirname(path));
}

export function existingFolder(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) throw new Error(`${path} ${stats ? 'is not a folder' : 'does not exist'}.`);
  return realPath(path);
}
