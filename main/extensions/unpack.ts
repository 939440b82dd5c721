import { createWriteStream } from 'node:fs';
import { cp, lstat, mkdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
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
  for await (const entry of zip.eachEntry()) {
    count(entry.uncompressedSize);
    if (!entry.fileName.startsWith(INSIDE) || entry.fileName.endsWith('/')) continue;
    const path = join(target, entry.fileName.slice(INSIDE.length));
    const mode = (entry.externalFileAttributes >>> 16) & 0o100 ? 0o755 : 0o644;
    await mkdir(dirname(path), { recursive: true });
    await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(path, { mode }));
  }
}

/** Copies the extension in a `.vsix` or a folder to `target`, and runs nothing of it. */
export async function unpack(source: string, target: string, limits = LIMITS): Promise<void> {
  const count = counter(limits);
  const stats = await stat(source);
  if (stats.isFile()) return unzip(source, target, count);
  // Before a folder that was chosen by mistake is copied.
  readManifest(source);
  if (contains(source, target)) throw new Error('It holds Belay’s own data folder.');
  const filter = async (path: string): Promise<boolean> => {
    count((await lstat(path)).size);
    return basename(path) !== '.git';
  };
  await cp(source, target, { recursive: true, verbatimSymlinks: true, filter });
}
