import { lstatSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { decodedText, stampOf } from '../source-text.ts';
import { describeSize } from '../text-file.ts';
import { MAX_FILE_BYTES, MAX_TEXT_BYTES, tooLarge } from './limits.ts';

const NOT_SOURCE =
  /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|jar|woff2?|ttf|mp[34]|wav|wasm|mo|pyc|class|o|so|dll|exe|min\.(?:[cm]?js|css)|(?:[cm]?js|css|ts)\.map)$/i;
const MINIFIED_BYTES = 2000;
const MINIFIED_LINE_LENGTH = 400;

export interface SourceFile {
  /** From the root, with forward slashes. */
  path: string;
  size: number;
  /** Changes with the content. Undefined for a file so new that another write could get the same time. */
  version: string | undefined;
}

function statSource(path: string): Stats | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size > 0 && stats.size <= MAX_FILE_BYTES ? stats : undefined;
  } catch {
    return undefined;
  }
}

function versionOf(stats: Stats, now: number): string | undefined {
  // Some file systems keep time in steps of two seconds.
  const step = stats.mtimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(now - stats.ctimeMs) < step ? undefined : stampOf(stats);
}

/** Those of the paths that may hold source, as they are now. */
export function sourceFiles(root: string, paths: readonly string[]): SourceFile[] {
  const files = paths.flatMap((path) => {
    const now = Date.now();
    const stats = NOT_SOURCE.test(path) ? undefined : statSource(join(root, path));
    return stats ? { path, size: stats.size, version: versionOf(stats, now) } : [];
  });
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_TEXT_BYTES)
    throw tooLarge(`it has over ${describeSize(MAX_TEXT_BYTES)} of text`);
  return files;
}

/** Empty for a file that is binary, minified, unreadable or no longer an ordinary file. */
export function readSource(root: string, path: string): string {
  const file = join(root, path);
  const text = (statSource(file) && decodedText(file)) ?? '';
  const isMinified = text.length > MINIFIED_BYTES && text.length / text.split('\n').length > MINIFIED_LINE_LENGTH;
  return isMinified || text.includes('\0') ? '' : text;
}
