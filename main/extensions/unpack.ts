import { createWriteStream } from 'node:fs';
import { cp, lstat, mkdir, realpath, stat, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { openPromise } from 'yauzl';
import { messageOf } from '../../preload/contract/errors.ts';
import { counted } from '../../preload/contract/text.ts';
import { contains } from '../workspace/paths.ts';
import { readManifest } from './manifest.ts';

const LIMITS = { bytes: 2 ** 30, files: 100_000 };
/** A `.vsix` is a zip archive that has the extension in this folder. */
const INSIDE = 'extension/';

type Count = (bytes: number) => void;

function counter(limits: typeof LIMITS): Count {
  let { bytes, files } = limits;
  return (size) => {
    if ((bytes -= size) < 0) throw new Error(`It holds more than ${limits.bytes / 2 ** 20} MB.`);
    if (--files < 0) throw new Error(`It holds more than ${counted(limits.files, 'file')}.`);
  };
}

/**
 * yauzl refuses names that are absolute or lead up, and entries that grow past the size that they declare. A link is
 * written as a plain file, so that no later entry can go through it.
 */
async function unzip(archive: string, target: string, count: Count): Promise<void> {
  const zip = await openPromise(archive).catch((error: unknown) => {
    throw new Error(`It is no .vsix archive: ${messageOf(error)}`, { cause: error });
  });
  const folders = new Set([target]);
  for await (const entry of zip.eachEntry()) {
    count(entry.uncompressedSize);
    if (!entry.fileName.startsWith(INSIDE) || entry.fileName.endsWith('/')) continue;
    const path = join(target, entry.fileName.slice(INSIDE.length));
    const mode = (entry.externalFileAttributes >>> 16) & 0o100 ? 0o755 : 0o644;
    // One short name can stand for hundreds of folders.
    for (let folder = dirname(path); contains(target, folder) && !folders.has(folder); folder = dirname(folder)) {
      folders.add(folder);
      count(0);
    }
    await mkdir(dirname(path), { recursive: true });
    await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(path, { mode }));
  }
}

/** The copy stands alone: what a link reaches outside, as to a local package, is copied too. */
async function copy(source: string, target: string, count: Count, outer: [string, string][] = []): Promise<void> {
  const copies: typeof outer = [...outer, [source, target]];
  if (contains(source, target)) throw new Error('It holds Belay’s own data folder.');
  const filter = async (path: string, to: string): Promise<boolean> => {
    const stats = await lstat(path);
    count(stats.size);
    if (basename(path) === '.git') return false;
    if (!stats.isSymbolicLink()) return true;
    const real = await realpath(path).catch(() => undefined);
    if (!real) return false;
    const [original, made] = copies.find(([folder]) => contains(folder, real)) ?? [];
    if (!original || !made) await copy(real, to, count, copies);
    else {
      const place = relative(dirname(to), join(made, relative(original, real))) || '.';
      await symlink(place, to, (await stat(real)).isDirectory() ? 'dir' : 'file');
    }
    return false;
  };
  await cp(source, target, { recursive: true, filter });
}

/** Copies the extension in a `.vsix` or a folder to `target`, and runs nothing of it. */
export async function unpack(source: string, target: string, limits = LIMITS): Promise<void> {
  const count = counter(limits);
  const stats = await stat(source);
  if (stats.isFile()) return unzip(source, target, count);
  // Before a folder that was chosen by mistake is copied.
  readManifest(source);
  await copy(await realpath(source), target, count);
}
