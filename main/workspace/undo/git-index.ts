import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { contentOf, gitFolders, textOf } from '../git-folders.ts';
import type { Premises } from '../premises.ts';

export interface Repository {
  /** The files in the index, and the folders that hold them. */
  tracked: Set<string>;
  /** The text of `info/exclude`. */
  exclude: string;
}

/** Reads a repository's files directly, since git may be missing and its settings can run programs. */
export function readRepository(top: string, premises: Premises): Repository {
  const { own, common } = gitFolders(top);
  const exclude = join(common, 'info', 'exclude');
  for (const path of [join(own, 'index'), exclude]) premises.add(path);
  const hashBytes = /objectformat\s*=\s*sha256/i.test(textOf(join(common, 'config'))) ? 32 : 20;
  const tracked = new Set<string>();
  try {
    for (const index of readdirSync(own).filter((name) => /^(index$|sharedindex\.)/.test(name)))
      for (const name of namesIn(contentOf(join(own, index)), hashBytes))
        for (let path = join(top, name); path.length > top.length && !tracked.has(path); path = dirname(path))
          tracked.add(path);
  } catch {
    // A damaged repository leaves the ignore rules to decide.
  }
  return { tracked, exclude: textOf(exclude) };
}

const STAT_BYTES = 40;
const EXTENDED = 0x4000;

/** Versions 2 to 4 of gitformat-index(5). */
function* namesIn(index: Buffer, hashBytes: number): Generator<string> {
  const version = index.readUInt32BE(4);
  let name: Buffer = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), start = 12; left > 0; left--) {
    let at = start + STAT_BYTES + hashBytes;
    at += index.readUInt16BE(at) & EXTENDED ? 4 : 2;
    let dropped = name.length;
    if (version === 4) {
      // It says how much of the name before to drop, in groups of seven bits.
      dropped = -1;
      do dropped = (dropped + 1) * 128 + (index.readUInt8(at) & 127);
      while (index.readUInt8(at++) > 127);
    }
    const end = index.indexOf(0, at);
    if (end < 0) return;
    const rest = index.subarray(at, end);
    name = dropped === name.length ? rest : Buffer.concat([name.subarray(0, name.length - dropped), rest]);
    yield name.toString();
    start = version === 4 ? end + 1 : start + ((end - start + 8) & ~7);
  }
}
