import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import type { Variables } from '../processes/environment.ts';
import { gitFailure, type GitOptions, runGit, shellEnvironment } from './git-process.ts';
import { repositoryAround, withoutFilters } from './git-settings.ts';
import { contains, realPath, statOf } from './paths.ts';
import { ripgrepRecords } from './search.ts';

/**
 * The `args` of git are a verb, options of one word each, and operands. `cat-file` stands for objects alone, and
 * `remote` for the addresses of the remotes.
 */
export type Sweep = { cwd: string } & (
  | { kind: 'folder'; path: string; flags: string[] }
  | { kind: 'git'; args: string[] }
);

const TIME_LIMIT = 2000;
const EVERY_FILE = ['--no-config', '--no-ignore', '--hidden'];

/** The command itself fails in the same way, and shows nothing. */
const NOTHING_TO_SHOW =
  /unknown revision|bad revision|ambiguous argument|unable to resolve revision|invalid object name|does not have any commits|bad default revision|does not exist|exists on disk, but not in|no such path|is outside repository|no merge base|no upstream configured|no stash entries|is not a valid reference|must be run in a work tree/i;
const RAW_RECORD = /:\d{6} [^\0\n]* (?:[RC]\d+\0([^\0]+)|[A-Z]+\d*)\0([^\0]+)(?=\0)/g;
/** `revision:path`, or `:path` and `:1:path` for the index. A colon between braces is part of the revision. */
const FILE_OF_REVISION = /^(?::[0-3](?=:)|((?:[^:{]|\{[^}]*\})*)):(.*)$/s;
/** A name before the host may itself be a token, except over SSH, where only a password is. */
const CREDENTIALS = /\bhttps?:\/\/[^/\s]*@|:\/\/[^/\s:]*:[^/\s]*@|\?\S*=/i;

/** Joined by hand, since `resolve` would fold a `..` that follows a link. */
function locate(path: string, cwd: string): string {
  return isAbsolute(path) ? path : cwd + sep + path;
}

async function filesBelow(path: string, flags: string[], { cwd, variables, signal }: GitOptions): Promise<string[]> {
  const stats = statOf(locate(path, cwd));
  if (!stats?.isFile() && !stats?.isDirectory()) return [];
  const base = realPath(locate(path, cwd));
  if (stats.isFile()) return [base];

  const isConfigured = variables.RIPGREP_CONFIG_PATH && !flags.includes('--no-config');
  const mayFollow = isConfigured || flags.includes('-L') || flags.includes('--follow');
  const listing = ['--files', '--null', '--no-messages', '--color=never', '--path-separator=/', '--hostname-bin='];
  const options = { cwd, signal, env: shellEnvironment(variables) };
  const files: string[] = [];
  // The path goes as it was written, since a glob is matched against it.
  for await (const [found = ''] of ripgrepRecords([...flags, ...listing, '--', path], /([^\0]*)\0/gy, options)) {
    if (!found.startsWith(path.replaceAll(sep, '/')))
      throw new Error(`ripgrep's configuration adds ${found} to the search.`);
    const file = join(base, found.slice(path.length));
    files.push(mayFollow ? realPath(file) : file);
  }
  return files;
}

/** The operands that name a file's content, each with the file's path. */
async function blobsAmong(
  operands: string[],
  verb: string,
  top: string,
  git: GitOptions,
): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  const names = [
    ...new Set(operands.flatMap((operand) => [operand, ...operand.replace(/^\^/, '').split(/\.{2,3}(?!\/)/)])),
  ]
    // HEAD and its ancestors are always commits.
    .filter((name) => !/^(HEAD([~^]\d*)*)?$/.test(name));
  if (names.length === 0) return blobs;
  if (names.some((name) => /[\r\n]/.test(name))) throw new Error('An argument of git holds a line break.');

  const parts = names.map((name) => FILE_OF_REVISION.exec(name));
  const questions = names.flatMap((name, at) => [parts[at] ? name : `${name}^{}`, `${parts[at]?.[1] || 'HEAD'}^{}`]);
  const result = await runGit(['cat-file', '--batch-check=%(objecttype)'], {
    ...git,
    input: `${questions.join('\n')}\n`,
  });
  // Git gives up at a name such as `@{upstream}`, and those after it would go unchecked.
  if (result.status !== 0 && (names.length > 1 || !NOTHING_TO_SHOW.test(result.errors))) throw gitFailure(result);
  const types = result.output.split('\n');

  for (const [at, name] of names.entries()) {
    const [type, revisionType] = types.slice(at * 2, at * 2 + 2);
    const [, revision, path] = parts[at] ?? [];
    if (type !== 'blob' && (type !== 'tree' || verb === 'show' || verb === 'cat-file')) continue;
    // Below a tree that stands alone, the folders' names are lost.
    if (type === 'tree' || path === undefined || (revision && revisionType !== 'commit') || !operands.includes(name))
      throw new Error(`Git's object ${name} does not say which file it holds.`);
    blobs.set(name, join(/^\.\.?\//.test(path) ? realPath(git.cwd) : top, path));
  }
  return blobs;
}

async function listed(args: string[], revisions: string[], git: GitOptions): Promise<string[]> {
  const result = await runGit(args, git);
  // With status 1, grep found nothing, or two paths differ.
  if (result.status > 1 && !NOTHING_TO_SHOW.test(result.errors)) throw gitFailure(result);
  if (args[0] !== 'grep')
    return [...result.output.matchAll(RAW_RECORD)].flatMap((record) => record.slice(1).filter(Boolean));
  return (result.output.match(/[^\0]+/g) ?? []).map((file) => {
    const revision = revisions.find((name) => file.startsWith(`${name}:`));
    return revision === undefined ? file : file.slice(revision.length + 1);
  });
}

async function checkRemotes(git: GitOptions): Promise<string[]> {
  const { output } = await runGit(['remote', '--verbose'], git);
  if (CREDENTIALS.test(output)) throw new Error("A remote's address holds a password or token.");
  return [];
}

async function filesOfGit(args: string[], options: GitOptions): Promise<string[]> {
  const { cwd, variables } = options;
  const [verb = ''] = args;
  const repository = await repositoryAround(cwd, variables);
  const dashes = args.includes('--') ? args.indexOf('--') : args.length;
  const revisions = args.slice(verb === 'stash' ? 2 : 1, dashes).filter((arg) => !arg.startsWith('-'));
  const operands = [...revisions, ...args.slice(dashes + 1)];

  // Git compares two paths as `diff -r` does when it is told to, or when one is outside the repository.
  const isOutside = (path: string): boolean => !repository || !contains(repository.top, resolve(realPath(cwd), path));
  const alone = verb === 'diff' && (args.includes('--no-index') || (operands.length === 2 && operands.some(isOutside)));
  const compared = alone
    ? (await Promise.all(operands.map((path) => filesBelow(path, EVERY_FILE, options)))).flat()
    : [];
  if (!repository || args.includes('--no-index')) return compared;

  const git: GitOptions = { ...options, settings: [...withoutFilters(repository), ['log.diffMerges', 'separate']] };
  if (verb === 'remote') return checkRemotes(git);

  const blobs = await blobsAmong(revisions, verb, repository.top, git);
  const isAllBlobs = verb === 'cat-file' || (blobs.size > 0 && operands.every((operand) => blobs.has(operand)));
  const rest = args.filter((arg, at) => at >= dashes || !blobs.has(arg));
  const files = isAllBlobs ? [] : (await listed(rest, revisions, git)).map((file) => join(repository.top, file));

  // Git shows where a link points, and not what is there, but it does pass through a linked folder.
  const folders = new Map([...new Set(files.map(dirname))].map((folder) => [folder, realPath(folder)]));
  return [
    ...compared,
    ...blobs.values(),
    ...files.map((file) => join(folders.get(dirname(file)) ?? '', basename(file))),
  ];
}

/** The real paths of the files whose content a sweep reaches. It throws if that cannot be told, or not quickly. */
export async function filesReached(sweep: Sweep, variables: Variables, timeLimit = TIME_LIMIT): Promise<string[]> {
  if (!statOf(sweep.cwd)?.isDirectory()) return [];
  const options = { cwd: sweep.cwd, variables, signal: AbortSignal.timeout(timeLimit) };
  try {
    const files = await (sweep.kind === 'git'
      ? filesOfGit(sweep.args, options)
      : filesBelow(sweep.path, sweep.flags, options));
    return [...new Set(files)];
  } catch (error) {
    if (options.signal.aborted) throw new Error('It reads too many files to check them in time.', { cause: error });
    throw error;
  }
}
