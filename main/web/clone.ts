import { mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { counted } from '../../preload/contract/text.ts';
import type { GitResult } from '../workspace/git-process.ts';
import { download, DOWNLOAD_LIMITS } from './download.ts';
import { plainCause } from './failure.ts';
import type { Network } from './network.ts';
import type { SealedGit } from './sealed-git.ts';

interface CloneLimits {
  downloadBytes: number;
  checkoutBytes: number;
  files: number;
}

export interface CloneJob {
  url: string;
  ref?: string;
  git: SealedGit;
  /** The folder that git runs in. */
  work: string;
  limits: CloneLimits;
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

export interface Cloned {
  commit: string;
  bytes: number;
  notes: string[];
}

const REFS = '/info/refs';
const GIT_DIR = '--git-dir=git';
const SIZE_CHECK_MS = 100;
const MAX_LISTING = 64 * 1024 * 1024;
const PROGRESS = /(?:^|[\r\n])(Receiving objects|Resolving deltas): +(\d+%)(?: \(\d+\/\d+\)(, [\d.]+ [KMG]iB))?/g;

/** This file outranks the repository's .gitattributes, so each file is written as it is stored. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding\n';

const count = (number: number): string => number.toLocaleString('en');
const megabytes = (bytes: number): string => `${count(bytes / 1024 / 1024)} MB`;
const tooLarge = (url: string, why: string): Error => new Error(`The repository ${url} is too large: ${why}.`);

/** Git's own first request, made here because git does not tell where a redirect leads. Returns that address. */
export async function findRedirect(network: Network, url: string, signal: AbortSignal): Promise<string | undefined> {
  const address = `${url.replace(/\/$/, '')}${REFS}?service=git-upload-pack`;
  const reply = await download(network, address, signal, { ...DOWNLOAD_LIMITS, bytes: 0 });
  if (reply.type === 'redirect') {
    const { origin, pathname } = new URL(reply.to);
    if (pathname.endsWith(REFS)) return origin + pathname.slice(0, -REFS.length);
    throw new Error(`${url} is private or is not a git repository: it redirects to a page.`);
  }
  if ([401, 403, 404, 410].includes(reply.status))
    throw new Error(`The repository ${url} was not found, or is private (HTTP ${reply.status}).`);
  if (reply.status !== 200) throw new Error(`The server of ${url} answered HTTP ${reply.status}.`);
  // The older, "dumb" protocol has no shallow clones.
  if (!reply.contentType.startsWith('application/x-git-upload-pack-advertisement'))
    throw new Error(`${url} is not a git repository that can be cloned over HTTP.`);
  return undefined;
}

/** Git quotes the server and the names of files. An error is not reviewed as a result is, so it holds none of that. */
function outputOf(url: string, { status, output, errors }: GitResult): string {
  if (status === 0) return output;
  if (/could not read Username/.test(errors)) throw new Error(`The repository ${url} is private.`);
  if (/attempting to allocate/.test(errors)) throw tooLarge(url, 'one of its files does not fit in memory');
  const reasons = errors.replaceAll(/'.*?'/g, (quoted) => (quoted.includes('://') ? '' : quoted));
  const code = /returned error: (\d{3})/.exec(reasons)?.[1];
  const reason =
    /No space left on device|File name too long|Permission denied/.exec(reasons)?.[0] ??
    (code ? `the server answered HTTP ${code}` : plainCause(reasons)) ??
    `git could not use what the server sent (status ${status})`;
  throw new Error(`Could not clone ${url}: ${reason}.`, { cause: errors });
}

/** Runs git until it prints more than `MAX_LISTING`. */
function list({ git, url, signal }: CloneJob, args: string[]): Promise<GitResult> {
  const full = new AbortController();
  return git(args, {
    signal: AbortSignal.any([signal, full.signal]),
    onOutput: (size) =>
      size > MAX_LISTING && full.abort(tooLarge(url, `its listing is over ${megabytes(MAX_LISTING)}`)),
  });
}

/** The commit that the branch or tag is at now. */
export async function remoteCommit(job: CloneJob): Promise<string | undefined> {
  const { url, ref } = job;
  const names = ref ? [`refs/heads/${ref}`, `refs/tags/${ref}^{}`, `refs/tags/${ref}`] : ['HEAD'];
  const lines = outputOf(url, await list(job, ['ls-remote', '--', url, ...names])).split('\n');
  return names.flatMap((name) => lines.filter((line) => line.endsWith(`\t${name}`)))[0]?.split('\t')[0];
}

async function folderSize(folder: string): Promise<number> {
  // Git makes and renames these files meanwhile.
  const names = await readdir(folder).catch(() => []);
  const all = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => undefined)));
  return all.reduce((sum, stats) => sum + (stats?.size ?? 0), 0);
}

async function fetchObjects({ url, ref, git, work, limits, signal, onProgress }: CloneJob): Promise<void> {
  const full = new AbortController();
  const checkSize = async (): Promise<void> => {
    if ((await folderSize(join(work, 'git/objects/pack'))) > limits.downloadBytes)
      full.abort(tooLarge(url, `its download is over ${megabytes(limits.downloadBytes)}`));
  };
  const timer = setInterval(() => void checkSize(), SIZE_CHECK_MS);
  const flags = ['--bare', '--depth=1', '--single-branch', '--no-tags', '--template=', '--progress'];
  if (ref) flags.push(`--branch=${ref}`);
  const result = await git(['clone', ...flags, '--', url, 'git'], {
    signal: AbortSignal.any([signal, full.signal]),
    onErrors: (text) => {
      const [, step, share, size = ''] = [...text.matchAll(PROGRESS)].at(-1) ?? [];
      if (step) onProgress(`${step === 'Receiving objects' ? 'Downloading' : 'Unpacking'}: ${share}${size}`);
    },
  }).finally(() => clearInterval(timer));
  if (ref && result.status !== 0 && /Remote branch .* not found/.test(result.errors))
    throw new Error(`${url} has no branch or tag ${ref}. Write a slash in its name as %2F. A commit cannot be named.`);
  outputOf(url, result);
  await checkSize();
  full.signal.throwIfAborted();
}

/** Writes the ordinary files of the branch into `root`, once their number and size are known to fit. */
export async function clone(job: CloneJob, root: string): Promise<Cloned> {
  const { url, git, work, limits, signal, onProgress } = job;
  await fetchObjects(job);
  const head = await git([GIT_DIR, 'rev-parse', '--verify', 'HEAD^{commit}'], { signal });
  if (head.status !== 0) throw new Error(`The repository ${url} is empty, or has no default branch.`);
  const commit = head.output.trim();

  const listing = outputOf(url, await list(job, [GIT_DIR, 'ls-tree', '-r', '-l', '-z', commit]));
  const files: string[] = [];
  let [bytes, links, submodules] = [0, 0, 0];
  for (const [, mode, id, size, path = ''] of listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/gy)) {
    if (mode === '120000') links++;
    else if (mode === '160000') submodules++;
    // Only an .rgignore could outrank the one that keeps every file searchable.
    else if (!/(^|\/)\.rgignore$/i.test(path)) {
      files.push(`100644 ${id}\t${path}\0`);
      bytes += Number(size);
    }
    if (files.length > limits.files) throw tooLarge(url, `it has over ${count(limits.files)} files`);
  }
  if (Number.isNaN(bytes)) throw new Error(`The repository ${url} is damaged: some of its files are missing.`);
  if (bytes > limits.checkoutBytes) throw tooLarge(url, `its files take over ${megabytes(limits.checkoutBytes)}`);

  onProgress(`Writing ${counted(files.length, 'file')}`);
  for (const folder of [root, join(work, 'git/info')]) await mkdir(folder, { recursive: true });
  await writeFile(join(work, 'git/info/attributes'), ATTRIBUTES);
  const inRoot = [GIT_DIR, `--work-tree=${root}`];
  // Git passes over paths that hold `..` or `.git`, in any spelling.
  outputOf(url, await git([...inRoot, 'update-index', '-z', '--index-info'], { signal, input: files.join('') }));
  const accepted = outputOf(url, await git([...inRoot, 'ls-files', '-z'], { signal })).split('\0').length - 1;
  outputOf(url, await git([...inRoot, 'checkout-index', '--all', '--force'], { signal }));

  const left = { 'Symbolic links': links, Submodules: submodules, 'Files with unsafe names': files.length - accepted };
  const notes = Object.entries(left).flatMap(([what, number]) => (number ? `${what} left out: ${count(number)}.` : []));
  return { commit, bytes, notes };
}
