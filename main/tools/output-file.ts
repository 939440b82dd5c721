import { createReadStream } from 'node:fs';
import { writeInPieces } from '../settings/atomic-write.ts';
import type { Secret } from '../workspace/env-files.ts';
import { masker } from './masks.ts';
import type { ToolResult } from './tool.ts';

const CHUNK_BYTES = 1024 ** 2;

/**
 * Masks the file that holds a finished command's whole output. Masking what tools read from it is not enough: a search
 * cuts lines anywhere, and after a restart Belay no longer knows a secret that has left its `.env` file.
 */
export async function maskOutputFile(
  { outputFile: file, summary }: ToolResult,
  secrets: readonly Secret[],
  readable: readonly string[],
): Promise<void> {
  if (!file || summary?.running) return;
  // As Latin-1, the file can be cut between any two bytes.
  const asBytes = secrets.map((secret) => ({ ...secret, value: Buffer.from(secret.value).toString('latin1') }));
  const mask = masker(asBytes, readable);
  if (!mask) return;
  const longest = asBytes.reduce((most, { value }) => Math.max(most, value.length), 0);
  let holdsSecrets = false;
  const masked = async function* (): AsyncGenerator<string> {
    let held = '';
    for await (const chunk of createReadStream(file, { encoding: 'latin1', highWaterMark: CHUNK_BYTES })) {
      const before = held + String(chunk);
      const after = mask(before);
      holdsSecrets ||= after !== before;
      held = after.slice(-longest);
      yield after.slice(0, -longest);
    }
    yield held;
  };

  try {
    // Most files hold none, and are only read.
    for await (const _ of masked()) if (holdsSecrets) break;
    if (holdsSecrets) await writeInPieces(file, masked(), 'latin1');
  } catch (error) {
    // As on a full disk. The call's result stands, and what tools read from the file is still masked.
    console.error(`${file} could not be masked:`, error);
  }
}
