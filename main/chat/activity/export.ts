import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { type ActivityFilter, EXPORT_VERSION } from '../../../preload/contract/activity.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import { secretFinder } from '../../approvals/secrets-in-text.ts';
import { tokensIn } from '../../mcp/tokens.ts';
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

/** The escapes of JSON come first, so that their letters are no part of the word after them. */
const LONG_WORD = /\\[\\nrt]|([\w.~+/-]{16,}=*)/g;
const NAME_BEFORE = /([\w-]+)["'\\]*[=: ] ?["'\\]*(?:(?:Bearer|Basic|Token) +)?$/;

/** Masks tokens that no file holds, such as one that was pasted into a header. */
function withoutTokens(text: string): string {
  return text.replace(LONG_WORD, (found: string, word: string | undefined, at: number) => {
    if (!word || !/\d/.test(word)) return found;
    const name = NAME_BEFORE.exec(text.slice(Math.max(0, at - 60), at))?.[1] ?? '';
    return tokensIn(word, name === 'url' ? '' : name).reduce(
      (rest, value) => rest.replaceAll(value, maskOf({ name: 'token', value })),
      word,
    );
  });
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
    if (!mask) return withoutTokens(text);
    const masked = mask(text);
    // Where an encoded secret starts and ends is not known, so all of the text goes.
    const encoded = find(masked);
    return encoded ? maskOf(encoded) : withoutTokens(masked);
  };
  let count = 0;
  function* lines(): Generator<string> {
    for (const call of reader.find(filter, Infinity).toReversed()) {
      const entry = reader.entryOf(call);
      if (!entry) continue;
      count++;
      yield `${JSON.stringify({ version: EXPORT_VERSION, ...mapTexts(entry, hide) })}\n`;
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
