import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import picomatch from 'picomatch';
import { aroundMatch, MAX_LINE_BYTES } from './long-line.ts';
import { absolutePath, isBroadFolder, pathWithin, realPath, repositoryRoot } from './paths.ts';

/** Where to search. The gate judges `base`, and nothing beyond it is read, since links are not followed. */
export interface SearchScope {
  base: string;
  /** Relative to `base`. */
  glob?: string;
}

export interface SearchOptions {
  limit: number;
  includeIgnored: boolean;
  /** Files to leave out, by real path. */
  conceal: (path: string) => boolean;
  signal: AbortSignal;
}

export interface Found<Item> {
  items: Item[];
  /** The search stopped at the limit. */
  more: boolean;
}

export interface Match {
  path: string;
  line: number;
  text: string;
}

/** As in ignore files, a pattern without a slash matches at any depth, unless it names a folder at the top. */
export function searchScope(written: string | undefined, root: string): SearchScope {
  if (!written) return { base: root };
  const literal = absolutePath(written, root);
  const inside = pathWithin(root, literal);
  const isName = !/[\\/]/.test(written) && inside === written;
  // Names such as `app/[id]` look like globs.
  const existing = inside !== undefined && existsSync(literal);
  if (existing && (!isName || statSync(literal).isDirectory())) return { base: literal };
  if (isName && !written.startsWith('!')) return { base: root, glob: `**/${written}` };
  // The workspace's own path is no pattern, whatever brackets it holds.
  const pattern = inside ?? written.split(sep).join('/');
  const { base, glob, negated } = picomatch.scan(pattern);
  if (negated) return { base: root, glob: isName ? `!**/${pattern.slice(1)}` : pattern };
  if (glob) return { base: absolutePath(base, root), glob };
  return inside === undefined ? { base: literal } : { base: root, glob: `**/${inside}{,/**}` };
}

/** Has ripgrep honour `.gitignore` with or without a repository. */
export function ignoreFlags(folder: string): string[] {
  // Inside a repository this flag would also apply the ignore files above it, such as a home folder's `*`.
  return repositoryRoot(folder) ? [] : ['--no-require-git'];
}

/** Runs the bundled ripgrep and yields the groups of each match of `separator` in its output. */
export async function* ripgrepRecords(
  args: string[],
  separator: RegExp,
  options: { cwd: string; signal: AbortSignal; env?: NodeJS.ProcessEnv },
): AsyncGenerator<string[]> {
  const { rgPath } = await import('@vscode/ripgrep');
  const child = spawn(rgPath, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  const closed = once(child, 'close');
  closed.catch(() => undefined);
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(0, 2000)));

  try {
    let rest = '';
    for await (const chunk of child.stdout.setEncoding('utf8')) {
      const text = rest + String(chunk);
      let end = 0;
      for (const record of text.matchAll(separator)) {
        end = record.index + record[0].length;
        yield record.slice(1);
      }
      rest = text.slice(end);
    }
    const [code] = await closed;
    if (code === 2 && errors) throw new Error(errors.replace(/^rg: /, '').trim());
  } finally {
    child.kill();
  }
}

/** Yields ripgrep's records, which start with a path from `scope.base`, for the files that belong in the result. */
async function* ripgrep(
  scope: SearchScope,
  args: string[],
  separator: RegExp,
  options: Omit<SearchOptions, 'limit'>,
): AsyncGenerator<string[]> {
  const base = realPath(scope.base);
  const stats = statSync(base, { throwIfNoEntry: false });
  if (!stats?.isDirectory() && !stats?.isFile()) throw new Error(`${scope.base} is not a file or folder.`);
  const cwd = stats.isFile() ? dirname(base) : base;

  // ripgrep's own --glob would override ignore files. A type only narrows, so it serves as a quick first filter.
  const matches = scope.glob ? picomatch(scope.glob, { dot: true }) : (): boolean => true;
  const name = /^[^!{(]*?(?:^|\/)([\w*.-]+)$/.exec(scope.glob ?? '')?.[1];
  const flags = [
    ['--no-config', '--null', '--no-messages', '--path-separator=/', '--glob=!.git'],
    isBroadFolder(base) ? ['--glob=!.?*', '--glob=!/Library', '--glob=!/AppData'] : ['--hidden'],
    options.includeIgnored ? ['--no-ignore'] : ignoreFlags(cwd),
    name && !name.includes('**') ? [`--type-add=wanted:${name}`, '--type=wanted'] : [],
  ].flat();
  const target = stats.isFile() ? `./${basename(base)}` : '.';
  const records = ripgrepRecords([...flags, ...args, '--', target], separator, { cwd, signal: options.signal });
  for await (const [route = '', ...fields] of records) {
    const concealed = stats.isDirectory() && options.conceal(join(cwd, route));
    if (matches(route) && !concealed) yield [stats.isFile() ? '' : route, ...fields];
  }
}

async function take(records: AsyncIterable<string[]>, limit: number): Promise<Found<string[]>> {
  const items: string[][] = [];
  for await (const record of records) {
    if (items.length === limit) return { items, more: true };
    items.push(record);
  }
  return { items, more: false };
}

async function routesOf(scope: SearchScope, options: SearchOptions): Promise<Found<string>> {
  const { items, more } = await take(ripgrep(scope, ['--files'], /\.\/([^\0]*)\0/gy, options), options.limit);
  return { items: items.map(([route = '']) => route), more };
}

/** A folder's files in no order, as paths from it with forward slashes. */
export function listFiles(base: string, options: SearchOptions): Promise<Found<string>> {
  return routesOf({ base }, options);
}

export async function findFiles(scope: SearchScope, options: SearchOptions): Promise<Found<string>> {
  const { items, more } = await routesOf(scope, options);
  return { items: items.map((route) => join(scope.base, route)).toSorted(), more };
}

/** Yields each file's path from `base`, and its words that hold one of `pieces`, which must be letters or digits. */
export function findWords(
  base: string,
  pieces: readonly string[],
  maxFileBytes: number,
  options: Omit<SearchOptions, 'limit'>,
): AsyncGenerator<string[]> {
  const args = [
    ['--only-matching', '--heading', '--with-filename', '--no-line-number', '--color=never', '--ignore-case'],
    // A blank line ends each file's words. The statistics are asked for so that the last file has one too.
    ['--stats', `--max-filesize=${maxFileBytes}`, String.raw`--regexp=\w*(?:${pieces.join('|')})\w*`],
  ].flat();
  return ripgrep({ base }, args, /\.\/([^\0]*)\0(.*?)\n\n/gsy, options);
}

/** Ignores case unless the query has a capital letter. */
export async function findText(
  scope: SearchScope,
  query: { text: string; isRegexp: boolean },
  options: SearchOptions,
): Promise<Found<Match>> {
  const args = [
    ['--line-number', '--with-filename', '--no-heading', '--color=never', '--smart-case', '--crlf'],
    ['--column', '--byte-offset', `--max-columns=${MAX_LINE_BYTES}`, '--max-columns-preview', `--regexp=${query.text}`],
    query.isRegexp ? ['--engine=auto'] : ['--fixed-strings'],
  ].flat();
  // A notice about a binary file has no NUL after its path, and is passed over.
  const record =
    /(?:\.\/[^\0\n]*: (?:WARNING: stopped|binary file matches)[^\n]*\n)*\.\/([^\0]*)\0(\d+):(\d+):(\d+):([^\n]*)\n/gy;
  const { items, more } = await take(ripgrep(scope, args, record, options), options.limit);
  const found: Match[] = [];
  for (const [route = '', line, column, offset, start = ''] of items) {
    const path = join(scope.base, route);
    const text = await aroundMatch(path, start.replace(/\r$/, ''), Number(offset), Number(column));
    found.push({ path, line: Number(line), text });
  }
  return { items: found.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line), more };
}
