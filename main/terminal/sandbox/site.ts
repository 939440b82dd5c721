import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Children } from '../../processes/children.ts';
import type { Environment } from '../../processes/environment.ts';
import { attempt } from '../../processes/process-table.ts';
import type { Settings } from '../../settings/resolve.ts';
import { contains, displayPath, realPath } from '../../workspace/paths.ts';
import { chooseShell, profileOf } from '../shells.ts';
import { type Boundary, boundaryOf, privateFolder } from './boundary.ts';
import { dotnetFolder, makePowerShellFolders } from './dotnet.ts';
import { gitSources } from './git-sources.ts';
import { HELD_FOLDERS, releaseFolders } from './held-folders.ts';
import { findPrograms } from './obstacle.ts';
import { Ports } from './ports.ts';
import { findRepositories, KnownRepositories, repositoriesAbove, trackedSecret } from './repositories.ts';
import { Sandbox, type SandboxOptions } from './sandbox.ts';
import { type Guarded, Survey } from './survey.ts';

export interface SiteOptions {
  userData: string;
  resources: string;
  sandboxScript: string;
  reaperScript: string;
  children: Children;
  environment: Environment;
  settings: (root: string) => Settings;
  ownConfiguration: (root: string) => string[];
  /** Whether an edit of the file at this route from the workspace's root would ask. */
  isProtected: (route: string, settings: Settings) => boolean;
}

const MAX_NAMED = 5;

interface View {
  settings: Settings;
  sources: string[];
  boundary: Boundary;
  survey: Survey;
}

/** What the sandboxes of one workspace share: private folders, ports, and the list of files to guard. */
export class Site {
  readonly ports: Ports;
  /** As of the last look. */
  guarded = new Map<string, Guarded>();
  readonly #root: string;
  readonly #options: SiteOptions;
  /** In the order of their last use. */
  readonly #sandboxes = new Set<Sandbox>();
  readonly #builtFor = new WeakMap<Sandbox, { guarded: Map<string, Guarded>; open: string }>();
  /** A folder of empty files, named after the held folders, from which a later run cleans up after a crash. */
  readonly #record: string;
  #view: View | undefined;
  /** As of the last look. */
  #sources: string[];
  readonly #repositories: KnownRepositories;
  #starting = 0;

  constructor(root: string, options: SiteOptions) {
    this.#root = root;
    this.#options = options;
    this.#record = join(privateFolder(options.userData, root), 'held');
    this.#sources = gitSources(root);
    this.#repositories = new KnownRepositories(privateFolder(options.userData, root));
    this.ports = new Ports(this.#sandboxes);
    this.#release();
    attempt(() => rmSync(join(privateFolder(options.userData, root), 'tmp'), { recursive: true, force: true }));
  }

  get boundary(): Boundary {
    return this.#current.boundary;
  }

  get #current(): View {
    const { userData, resources, sandboxScript, ownConfiguration, isProtected } = this.#options;
    const settings = this.#options.settings(this.#root);
    const sources = this.#sources;
    if (this.#view?.settings === settings && isDeepStrictEqual(this.#view.sources, sources)) return this.#view;
    this.#view?.survey.rest();
    // Belay may be working on its own checkout, from which the keeper runs outside.
    const program = [resources, dirname(sandboxScript), join(resources, '../node_modules')];
    const own = [...ownConfiguration(this.#root), ...program, ...sources];
    const boundary = boundaryOf(this.#root, userData, own, settings);
    return (this.#view = {
      settings,
      sources,
      boundary,
      survey: new Survey(boundary, (route) => isProtected(route, settings)),
    });
  }

  get #isPowerShell(): boolean {
    return chooseShell(profileOf(this.#current.settings), this.#options.environment.own).dialect.kind === 'pwsh';
  }

  get #held(): string[] {
    return HELD_FOLDERS.filter((name) => existsSync(join(this.#record, name))).map((name) => join(this.#root, name));
  }

  async look(): Promise<Map<string, Guarded>> {
    this.#sources = gitSources(this.#root);
    this.guarded = await this.#current.survey.look();
    return this.guarded;
  }

  /** Whether a sandbox still guards all that it should, and no more than the settings say. */
  async fits(sandbox: Sandbox): Promise<boolean> {
    const [now, then] = [await this.look(), this.#builtFor.get(sandbox)];
    if (this.#sandboxes.delete(sandbox)) this.#sandboxes.add(sandbox);
    return this.suits(sandbox) && isDeepStrictEqual(then?.guarded, now);
  }

  /** Whether a sandbox was built for the settings as they are now. */
  suits(sandbox: Sandbox): boolean {
    return this.#builtFor.get(sandbox)?.open === this.#openings();
  }

  /** All but the `count` that were used last. */
  leastUsed(count: number): Sandbox[] {
    return [...this.#sandboxes].slice(0, -count);
  }

  async start(mayConnect: SandboxOptions['mayConnect']): Promise<Sandbox> {
    this.#starting++;
    try {
      const sandbox = await this.#build(mayConnect);
      await sandbox.ready;
      this.ports.update();
      return sandbox;
    } finally {
      this.#starting--;
      this.#release();
    }
  }

  /** What contained code may have prepared for a command that runs outside, in these folders. */
  async suspicions(folders: readonly string[]): Promise<string[]> {
    const { temp, cache } = this.boundary;
    const reals = folders.map((folder) => attempt(() => realPath(folder)) ?? folder);
    const known = this.#repositories.paths;
    // Git also runs the programs that a repository inside its own names.
    const strange = [...(await this.#findRepositories())].filter((path) => !known?.has(path)).toSorted();
    const open = new Set(
      reals
        .flatMap((real) => repositoriesAbove(real, this.#root))
        .filter((path) => !this.guarded.has(path) && !strange.includes(path) && this.boundary.mayWrite(path)),
    );
    const isPrivate = reals.some((real) => contains(temp, real) || contains(cache, real));
    return [
      ...(isPrivate ? ['It would run in a folder of the sandbox’s own'] : []),
      ...strange
        .slice(0, MAX_NAMED)
        .map((path) => `${displayPath(path, this.#root)} is new, so a sandboxed command may have put hooks there`),
      ...[...open].map((path) => `Sandboxed commands can write the hooks of ${displayPath(path, this.#root)}`),
    ];
  }

  async trackedSecret(): Promise<string | undefined> {
    const hidden = [...(await this.look())].filter(
      ([path, { guard }]) => guard === 'hidden' && contains(this.#root, path),
    );
    return trackedSecret(
      this.#root,
      await this.#options.environment.login(),
      hidden.map(([path]) => path),
    );
  }

  /** The user has let a command run outside, in spite of any new repository, and it may have made another. */
  async vouch(): Promise<void> {
    this.#repositories.keep(await this.#findRepositories());
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sandboxes].map((sandbox) => sandbox.close()));
    this.#view?.survey.rest();
  }

  async #findRepositories(): Promise<Set<string>> {
    const found = await findRepositories(this.#root, (await this.look()).keys());
    // One that was missing could not be made read-only. A link counts by where it leads.
    const sources = this.#sources.filter(existsSync).map((path) => attempt(() => realPath(path)) ?? path);
    const { writable } = this.boundary;
    return new Set([...found, ...sources.filter((path) => writable.some((folder) => contains(folder, path)))]);
  }

  #openings(): string {
    const { writable, readable, patterns } = this.boundary;
    return JSON.stringify([writable, readable, patterns, this.#isPowerShell]);
  }

  async #build(mayConnect: SandboxOptions['mayConnect']): Promise<Sandbox> {
    const { environment, children, sandboxScript: script, reaperScript } = this.#options;
    const login = await environment.login();
    const [{ PATH, ...programs }, { rgPath: rg }] = await Promise.all([
      findPrograms(this.#root, login),
      import('@vscode/ripgrep'),
    ]);
    const { temp, cache, writable, readable, patterns } = this.boundary;
    for (const folder of [temp, cache, this.#record]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of HELD_FOLDERS.filter((each) => !existsSync(join(this.#root, each)))) {
      writeFileSync(join(this.#record, name), '');
      attempt(() => mkdirSync(join(this.#root, name)));
    }
    if (this.#isPowerShell) makePowerShellFolders(login);
    if (!this.#repositories.paths) await this.vouch();
    const guarded = await this.look();
    const those = (guard: Guarded['guard']): string[] =>
      [...guarded].flatMap(([path, its]) => (its.guard === guard ? path : []));
    const sandbox = new Sandbox({
      plan: {
        writable,
        readable,
        hidden: [...those('hidden'), ...dotnetFolder(PATH, this.#isPowerShell)],
        readOnly: those('readOnly'),
        hiddenPatterns: patterns.hidden.filter((pattern) => !contains(this.#root, pattern)),
        held: this.#held,
        programs: { ...programs, rg },
        supervisor: [
          process.execPath,
          script,
          'supervisor',
          reaperScript,
          ...this.boundary.hidden.filter((path) => guarded.has(path)),
        ],
        env: { PATH, ELECTRON_RUN_AS_NODE: '1' },
      },
      script,
      children,
      temp,
      cache,
      upstream: Object.fromEntries(Object.entries(login).filter(([name]) => /^(https?|no)_proxy$/i.test(name))),
      mayConnect,
      onPorts: () => this.ports.update(),
      dial: (port) => this.ports.dial(port),
    });
    this.#sandboxes.add(sandbox);
    this.#builtFor.set(sandbox, { guarded, open: this.#openings() });
    void sandbox.ended.then(() => {
      this.#sandboxes.delete(sandbox);
      this.#release();
    });
    return sandbox;
  }

  #release(): void {
    if (this.#sandboxes.size > 0 || this.#starting > 0) return;
    this.#view?.survey.rest();
    releaseFolders(this.#held);
    rmSync(this.#record, { recursive: true, force: true });
  }
}
