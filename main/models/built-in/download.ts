import { createHash, type Hash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { rename, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sizeText } from '../../../preload/contract/built-in.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import { type HubFile, refusal } from './hub.ts';

const STALL = 60_000;

export interface Transfer {
  folder: string;
  fetch: typeof fetch;
  signal: AbortSignal;
  /** How much of the file is here. */
  onProgress: (bytes: number) => void;
}

/** By its checksum, so that a file that has changed on the hub never continues an older one. */
function partOf({ name, sha256 }: HubFile, folder: string): string {
  return join(folder, `${name}.${sha256.slice(0, 12)}.part`);
}

export const PARTIAL = /\.[\da-f]{12}\.part$/;

async function sizeOf(path: string): Promise<number> {
  return existsSync(path) ? (await stat(path)).size : 0;
}

async function hashOf(path: string, signal: AbortSignal): Promise<Hash> {
  const hash = createHash('sha256');
  if (!existsSync(path)) return hash;
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash;
}

export async function checkSpace(files: readonly HubFile[], folder: string): Promise<void> {
  let needed = 0;
  for (const file of files) {
    if (!existsSync(join(folder, file.name))) needed += file.bytes - (await sizeOf(partOf(file, folder)));
  }
  const { bavail, bsize } = await statfs(folder);
  if (needed > bavail * bsize)
    throw new Error(`The model needs ${sizeText(needed)}, and ${folder} has ${sizeText(bavail * bsize)} free.`);
}

/** Adds the rest to the partial file, and returns the hash of all of it. */
async function fetchRest(file: HubFile, part: string, { fetch, signal, onProgress }: Transfer): Promise<Hash> {
  let have = await sizeOf(part);
  onProgress(have);
  let hash = await hashOf(part, signal);
  if (have >= file.bytes) return hash;

  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(), STALL);
  const options = { signal: AbortSignal.any([signal, stall.signal]) };
  const broken = (error: unknown): never => {
    const reason = stall.signal.aborted ? 'nothing came for a minute' : messageOf(error);
    throw new Error(`The download stopped (${reason}). What has arrived is kept, so you can resume it.`);
  };
  try {
    const headers = have > 0 ? { range: `bytes=${have}-` } : undefined;
    const response = await fetch(file.url, { ...options, headers, cache: 'no-store' }).catch(broken);
    if (!response.ok || !response.body) throw refusal(response.status, file.name);
    // A mirror may not know ranges.
    if (response.status !== 206) [have, hash] = [0, createHash('sha256')];
    const output = createWriteStream(part, { flags: have > 0 ? 'a' : 'w', highWaterMark: 1 << 22 });
    const count = async function* (chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        timer.refresh();
        hash.update(chunk);
        yield chunk;
        onProgress((have += chunk.length));
        if (have > file.bytes) return;
      }
    };
    await pipeline(response.body, count, output, options).catch(broken);
    if (have < file.bytes) broken('the connection closed');
    return hash;
  } finally {
    clearTimeout(timer);
  }
}

/** Downloads a file, from where an earlier try ended. It gets its name only once its checksum is right. */
export async function download(file: HubFile, transfer: Transfer): Promise<void> {
  const target = join(transfer.folder, file.name);
  if (existsSync(target)) {
    if ((await hashOf(target, transfer.signal)).digest('hex') === file.sha256) return;
    throw new Error(`Another model named ${file.name} is already here. Remove it first.`);
  }
  const part = partOf(file, transfer.folder);
  if ((await fetchRest(file, part, transfer)).digest('hex') === file.sha256) return rename(part, target);
  await rm(part, { force: true });
  throw new Error(`${file.name} arrived damaged, and was deleted. Download it again.`);
}
