import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../preload/contract/errors.ts';
import { unlessAborted } from '../processes/waiting.ts';
import { atomicWriter } from '../settings/atomic-write.ts';
import { clone, findRedirect, remoteCommit } from './clone.ts';
import type { Network } from './network.ts';
import { type Processes, sealedGit } from './sealed-git.ts';

export type Opened =
  | { type: 'redirect'; to: string }
  | { type: 'clone'; root: string; commit: string; notes: string[] };

interface OpenOptions {
  /** A branch or tag, in place of the default branch. */
  ref?: string;
  /** What the host's name was looked up as. Git connects to no other. */
  addresses?: readonly string[];
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

const MB = 1024 * 1024;

export const REPOSITORY_LIMITS = {
  downloadBytes: 200 * MB,
  checkoutBytes: 500 * MB,
  files: 50_000,
  totalMs: 5 * 60_000,
  freshMs: 60 * 60_000,
  cacheBytes: 2048 * MB,
};

const FILES = 'files';
const RECORD = 'clone.json';
const WORK = '.work-';
const ENTRY = /^\w[\w.-]*-[0-9a-f]{16}$/;

const recordSchema = z.object({
  version: z.literal(1),
  commit: z.string(),
  bytes: z.number(),
  notes: z.array(z.string()),
  checkedAt: z.number(),
});
type CloneRecord = z.infer<typeof recordSchema>;

/** Undefined if it is missing, damaged or of another version, all of which a new clone mends. */
function readRecord(entry: string): Promise<CloneRecord | undefined> {
  return Promise.all([readFile(join(entry, RECORD), 'utf8'), stat(join(entry, FILES))])
    .then(([text]) => recordSchema.parse(JSON.parse(text)))
    .catch(() => undefined);
}

const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 5 });

/** The files of public repositories, each in a folder that appears and disappears by one rename. */
export class Repositories {
  readonly #folder: string;
  readonly #processes: Processes;
  readonly #network: Network;
  readonly #limits: typeof REPOSITORY_LIMITS;
  /** By folder, the end of the last call in line for it. */
  readonly #busy = new Map<string, Promise<unknown>>();

  constructor(folder: string, processes: Processes, network: Network, limits = REPOSITORY_LIMITS) {
    this.#folder = folder;
    this.#processes = processes;
    this.#network = network;
    this.#limits = limits;
  }

  /** Where the files of this URL are, or would be. */
  pathOf(url: string): string {
    return join(this.#entryOf(url), FILES);
  }

  /** Contacts `url` and nothing else, and not even that while the copy is fresh. */
  async open(url: string, options: OpenOptions): Promise<Opened> {
    const entry = this.#entryOf(url, options.ref);
    return this.#inTurn(entry, options.signal, () => this.#open(new URL(url).href, entry, options));
  }

  #entryOf(url: string, ref = ''): string {
    const { href, origin, pathname, protocol } = new URL(url);
    if (!/^https?:$/.test(protocol) || href !== origin + pathname)
      throw new Error('A repository needs an http or https address with no password or query.');
    const name =
      basename(pathname)
        .replace(/[^\w-]+/g, '_')
        .replace(/^-/, '_')
        .slice(0, 30) || 'repository';
    return join(this.#folder, `${name}-${createHash('sha256').update(`${href} ${ref}`).digest('hex').slice(0, 16)}`);
  }

  #inTurn<T>(entry: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const before = this.#busy.get(entry) ?? Promise.resolve();
    const result = unlessAborted(before, signal).then(work);
    const end: Promise<unknown> = Promise.allSettled([before, result]).then(
      () => this.#busy.get(entry) === end && this.#busy.delete(entry),
    );
    this.#busy.set(entry, end);
    return result;
  }

  async #open(url: string, entry: string, options: OpenOptions): Promise<Opened> {
    const serve = async ({ commit, notes }: CloneRecord, ...more: string[]): Promise<Opened> => {
      await utimes(entry, new Date(), new Date());
      return { type: 'clone', root: join(entry, FILES), commit, notes: [...notes, ...more] };
    };
    const cached = await readRecord(entry);
    if (cached && Math.abs(Date.now() - cached.checkedAt) < this.#limits.freshMs) return serve(cached);

    const late = new AbortController();
    const { totalMs } = this.#limits;
    const timer = setTimeout(
      () => late.abort(new Error(`Timed out: ${url} was not cloned within ${totalMs / 1000} seconds.`)),
      totalMs,
    );
    try {
      const signal = AbortSignal.any([options.signal, late.signal]);
      options.onProgress(cached ? 'Checking for new commits' : 'Connecting');
      const to = await findRedirect(this.#network, url, signal);
      if (to) return { type: 'redirect', to };
      return await serve(await this.#update(url, entry, cached, { ...options, signal }));
    } catch (error) {
      options.signal.throwIfAborted();
      if (!cached || !(await readRecord(entry))) throw error;
      const date = new Date(cached.checkedAt).toISOString().slice(0, 16).replace('T', ' ');
      return await serve(cached, `This copy is from ${date} UTC and could not be refreshed. ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  async #update(
    url: string,
    entry: string,
    cached: CloneRecord | undefined,
    options: OpenOptions,
  ): Promise<CloneRecord> {
    await mkdir(this.#folder, { recursive: true });
    const work = await mkdtemp(join(this.#folder, WORK));
    try {
      const git = await sealedGit(this.#processes, work, {
        url,
        addresses: options.addresses,
        proxy: await this.#network.proxyFor(url),
      });
      const job = { ...options, url, git, work, limits: this.#limits };
      if (cached && cached.commit === (await remoteCommit(job))) {
        const record = { ...cached, checkedAt: Date.now() };
        (await atomicWriter())(join(entry, RECORD), JSON.stringify(record));
        return record;
      }
      const next = join(work, 'next');
      const record: CloneRecord = { version: 1, ...(await clone(job, join(next, FILES))), checkedAt: Date.now() };
      // For ripgrep this outranks the ignore files of the repository and of the folders above it.
      await writeFile(join(next, '.rgignore'), '!*\n');
      await writeFile(join(next, RECORD), JSON.stringify(record));
      options.signal.throwIfAborted();
      await this.#evict(work, entry, record.bytes);
      await moveIfThere(entry, join(work, 'old'));
      await rename(next, entry);
      return record;
    } finally {
      await remove(work);
    }
  }

  /** Makes room by moving into `trash` the clones that were used longest ago, and whatever a crash left. */
  async #evict(trash: string, replaced: string, needed: number): Promise<void> {
    const found = await Promise.all(
      (await readdir(this.#folder)).map(async (name) => {
        const path = join(this.#folder, name);
        const usedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? Date.now();
        return { name, path, usedAt, record: await readRecord(path) };
      }),
    );
    let total = needed;
    for (const { name, path, usedAt, record } of found.toSorted((a, b) => b.usedAt - a.usedAt)) {
      if (path === replaced) continue;
      total += record?.bytes ?? 0;
      const unwanted = name.startsWith(WORK)
        ? Date.now() - usedAt > 2 * REPOSITORY_LIMITS.totalMs
        : ENTRY.test(name) && !this.#busy.has(path) && (!record || total > this.#limits.cacheBytes);
      // Windows refuses while a file is open, and then the next clone tries again.
      if (unwanted) await rename(path, join(trash, `evicted-${name}`)).catch(() => undefined);
    }
  }
}

async function moveIfThere(from: string, to: string): Promise<void> {
  await rename(from, to).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
}
