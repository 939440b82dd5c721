import { existsSync } from 'node:fs';
import { basename, dirname, parse } from 'node:path';
import { messageOf } from '../../../preload/contract/errors.ts';
import { within } from '../../processes/waiting.ts';
import { realPath } from '../paths.ts';
import { matchesIn, projectFiles } from './disk.ts';
import { serverFor } from './known-servers.ts';
import { type Check, checkFiles, introduced, type Problem } from './problems.ts';
import type { Session } from './session.ts';

/** For each of the two checks, before and after. */
const WAIT_MS = 2000;
const SEARCH_MS = 500;
const MAX_IMPORTERS = 20;
/** Such a file is imported by the name of its folder. */
const FOLDER_MODULE = /^(index|__init__|mod|lib)$/;

export interface EditReport {
  problems: Problem[];
  /** Why an edited file was not checked, if one was not. */
  gap?: string;
}

/** Files that name an edited one or share its package, and so may be broken by the edit. */
async function likelyImporters(session: Session, paths: readonly string[], signal: AbortSignal): Promise<string[]> {
  const { root, spec } = session.launch;
  const found: string[] = [];
  await within(SEARCH_MS, signal, async (over) => {
    for (const path of paths) {
      const { name } = parse(path);
      const folder = dirname(path);
      const byFolder = spec.folderPackages ?? FOLDER_MODULE.test(name);
      const files = await projectFiles(root, byFolder ? basename(folder) : name, over);
      const siblings = spec.folderPackages ? matchesIn([folder], ['*']) : [];
      // A link could lead out of the workspace.
      const isOwn = (file: string): boolean => !paths.includes(file) && realPath(file) === file;
      const others = new Set([...siblings, ...files]).values().filter((file) => serverFor(file, [spec]) && isOwn(file));
      found.push(...others.take(MAX_IMPORTERS));
    }
  });
  return [...new Set(found)].slice(0, MAX_IMPORTERS);
}

/** Notes the problems before an edit, and returns the way to learn of new ones after it. Neither step throws. */
export async function watchEdit(
  session: Session,
  paths: readonly string[],
  conceal: (path: string) => boolean,
  signal: AbortSignal,
): Promise<() => Promise<EditReport>> {
  const check = (files: string[]): Promise<Check> =>
    checkFiles(session, files, WAIT_MS, { signal, onStatus: () => {} });
  const failed = (error: unknown): EditReport => ({ problems: [], gap: messageOf(error) });
  try {
    const importers = await likelyImporters(session, paths, signal);
    const files = [...new Set([...paths, ...importers.filter((path) => !conceal(path))])];
    const created = paths.filter((path) => !existsSync(path));
    const before = await check(files);
    for (const path of created) before.checked.set(path, []);
    const gapOf = ({ checked, unchecked, doubt }: Check): string | undefined => {
      const missed = paths.find((path) => !checked.has(path));
      return missed ? [...unchecked].find(([, some]) => some.includes(missed))?.[0] : doubt;
    };
    const compare = (after: Check): EditReport => ({
      problems: [...after.checked].flatMap(([path, now]) => introduced(before.checked.get(path) ?? now, now)),
      gap: gapOf(before) ?? gapOf(after),
    });
    if (before.checked.size === 0) return async () => compare(before);
    return () => check(files).then(compare, failed);
  } catch (error) {
    return async () => failed(error);
  }
}
