import { createHash } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from './run.mjs';

/**
 * Saves an address to a file, which appears only once it is whole.
 * @param {string} url
 * @param {string} file
 * @param {string} [sha256]
 */
export async function download(url, file, sha256) {
  let bytes;
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    bytes = Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new Problem(`Could not download ${url} (${String(error)}). Check the network and run this again.`, {
      cause: error,
    });
  }
  if (sha256 && createHash('sha256').update(bytes).digest('hex') !== sha256) {
    throw new Problem(`${url} does not have the expected checksum, so it was not used.`);
  }
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(`${file}.part`, bytes);
  await rename(`${file}.part`, file);
}
