import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { type ActivityFilter, EXPORT_VERSION } from '../../../preload/contract/activity.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import { secretFinder } from '../../approvals/secrets-in-text.ts';
import { masker, maskOf } from '../../tools/masks.ts';
import { EnvFiles, type Secret } from '../../workspace/env-files.ts';
import { mapTexts } from './entry.ts';
import type { ActivityReader } from './reader.ts';

/** Of every workspace, since a secret of one can turn up in a chat of another. */
async function secretsOfWorkspaces(reader: ActivityReader): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (const root of reader.workspaces) {
    const files = new EnvFiles(root);
    files.search();
    secrets.push(...(await files.secrets()));
  }
  return secrets;
}

/** Writes the calls that pass a filter as JSON Lines, the oldest first, and returns their number. */
export async function exportCalls(
  reader: ActivityReader,
  filter: ActivityFilter,
  file: string,
  known: readonly Secret[],
): Promise<number> {
  // An input is JSON, in which a secret's quotes and backslashes are escaped.
  const secrets = [...known, ...(await secretsOfWorkspaces(reader))].flatMap((secret) => {
    const escaped = JSON.stringify(secret.value).slice(1, -1);
    return escaped === secret.value ? [secret] : [secret, { ...secret, value: escaped }];
  });
  const [mask, find] = [masker(secrets), secretFinder(secrets)];
  const hide = (text: string): string => {
    const masked = mask?.(text) ?? text;
    // Where an encoded secret starts and ends is not known, so all of the text goes.
    const encoded = find(masked);
    return encoded ? maskOf(encoded) : masked;
  };
  let count = 0;
  function* lines(): Generator<string> {
    for (const call of reader.find(filter, Infinity).toReversed()) {
      const entry = reader.entryOf(call);
      if (!entry) continue;
      count++;
      yield `${JSON.stringify({ version: EXPORT_VERSION, ...(mask ? mapTexts(entry, hide) : entry) })}\n`;
    }
  }
  const unfinished = `${file}.${randomUUID().slice(0, 8)}`;
  try {
    await pipeline(lines, createWriteStream(unfinished, { mode: 0o600, flags: 'wx' }));
    await rename(unfinished, file);
    return count;
  } catch (error) {
    await rm(unfinished, { force: true });
    throw new Error(`${file} could not be written: ${messageOf(error)}`, { cause: error });
  }
}
