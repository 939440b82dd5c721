import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../../preload/contract/errors.ts';
import type { Variables } from '../processes/environment.ts';
import { findGit, gitFailure, type GitOptions, gitOutput, runGit, submodulePaths } from './git-process.ts';
import { contains, realPath, repositoryRoot, statOf, upwards } from './paths.ts';
import { Premises } from './premises.ts';

interface Setting {
  key: string;
  value: string;
}

export interface Repository {
  /** The work tree, or the git folder if there is none. */
  top: string;
  /** Where the user finds it: `top`, unless a setting has moved the work tree. */
  folder: string;
  /** What its own configuration, or a submodule's, adds to a read. */
  risks: Setting[];
  /** The keys of all filter programs, the user's too. */
  filters: string[];
}

const TIME_LIMIT = 5000;
const MAX_REMEMBERED = 200;
const HOOK = 'post-index-change';

const ANY = /./s;
const NOT_OFF = /^(?!(false|no|off|0|)$)/i;
const A_PROGRAM = /^(?!(true|yes|on|1|false|no|off|0|cat|)$)/i;
const FILTER = /^filter\..*\.(clean|smudge|process)$/s;

/** Keys as git lists them, and the values with which they do something. */
const RISKS: [key: RegExp, value: RegExp][] = [
  [/^(core\.fsmonitor|core\.pager|pager\..*)$/s, A_PROGRAM],
  [/^diff\.(external|.*\.(command|textconv))$/s, ANY],
  [FILTER, ANY],
  [/^gpg\.(.*\.)?program$/s, ANY],
  // These start gpg.
  [/^log\.showsignature$/, NOT_OFF],
  [/^(format\.pretty|pretty\..*)$/s, /%[-+ ]?G/],
  [/^(branch|tag)\.sort$/, /signature/],
  // Showing a merge then runs its merge drivers.
  [/^log\.diffmerges$/, /^r/],
  // A missing object is fetched.
  [/^remote\..*\.promisor$/s, NOT_OFF],
  [/^(extensions\.partialclone|remote\..*\.partialclonefilter)$/s, ANY],
  // Newer gits take hooks from settings, and a user's Git LFS takes programs from them.
  [/^(hook\..*\.command|lfs\.extension\..*\.(clean|smudge))$/s, ANY],
  // It shows the files of other work trees.
  [/^diff\.submodule$/, /^diff$/],
];

/** The variables that decide which git runs and which repository it finds. */
const DECIDING = ['PATH', 'Path', 'HOME', 'GIT_DIR', 'GIT_COMMON_DIR', 'GIT_WORK_TREE', 'GIT_CEILING_DIRECTORIES'];

interface Inspection extends Omit<GitOptions, 'cwd'> {
  premises: Premises;
  /** Git folders, since links can make a repository its own submodule. */
  visited: Set<string>;
}

/** Watches the folders that git passes over, where a repository could appear. Gives whether one looks like it. */
function watchPassed(folders: string[], premises: Premises): boolean {
  const marks = folders
    .flatMap((folder) => [join(folder, '.git'), join(folder, 'HEAD')])
    .filter((at) => premises.add(at));
  // What is half a repository now may be completed.
  for (const mark of marks) premises.add(mark.endsWith('HEAD') ? dirname(mark) : join(mark, 'HEAD'));
  return marks.length > 0;
}

async function settingsOf(cwd: string, inspection: Inspection): Promise<(Setting & { own: boolean })[]> {
  const text = await gitOutput(['config', '--list', '-z', '--show-scope', '--show-origin'], { ...inspection, cwd });
  return [...text.matchAll(/([^\0]*)\0([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)].map(
    ([, scope, origin = '', key = '', value = 'true']) => {
      const own = scope === 'local' || scope === 'worktree';
      // An included file is watched even if it is missing or its condition does not hold.
      if (own && /^include(if\..*)?\.path$/s.test(key)) {
        const included = value.replace(/^~(?=\/)/, () => inspection.variables.HOME ?? homedir());
        inspection.premises.add(resolve(cwd, dirname(origin.replace(/^file:/, '')), included));
      }
      return { key, value, own };
    },
  );
}

async function submodulesOf(top: string, inspection: Inspection): Promise<Repository[]> {
  const found: Repository[] = [];
  for (const path of await submodulePaths({ ...inspection, cwd: top })) {
    if (path.includes('\uFFFD')) throw new Error(`The name of the submodule ${path} is not text.`);
    const folder = join(top, path);
    const inner = inspection.premises.add(join(folder, '.git'), false) && (await inspect(realPath(folder), inspection));
    if (inner) found.push(inner);
  }
  return found;
}

async function inspect(folder: string, inspection: Inspection): Promise<Repository | undefined> {
  const { premises, visited } = inspection;
  const asked = ['--absolute-git-dir', '--git-common-dir', '--git-path', `hooks/${HOOK}`, '--show-toplevel'];
  // The last question fails where there is no work tree.
  const result = await runGit(['rev-parse', ...asked], { ...inspection, cwd: folder });
  const answers = result.output.split('\n').slice(0, -1);
  if (answers.length === 0 && /not a git repository/.test(result.errors))
    return void watchPassed(upwards(folder), premises);
  const [gitFolder, common, hook, workTree] = answers.map((path) => resolve(folder, path));
  if (!gitFolder || !common || !hook || answers.length !== (result.status === 0 ? 4 : 3)) throw gitFailure(result);

  const top = realPath(workTree ?? gitFolder);
  const passed = upwards(folder).filter((above) => !contains(top, folder) || (above !== top && contains(top, above)));
  watchPassed(passed, premises);
  if (visited.has(gitFolder + top)) return undefined;
  visited.add(gitFolder + top);
  premises.add(join(top, '.git'), false);
  premises.add(join(common, 'config'));
  for (const name of ['config.worktree', 'commondir', 'HEAD', 'index']) premises.add(join(gitFolder, name));
  const hooks = [hook, ...(process.platform === 'win32' ? [`${hook}.exe`] : [])].filter((path) => premises.add(path));

  const isMoved = workTree !== undefined && top !== repositoryRoot(folder);
  const cwd = contains(top, folder) ? top : folder;
  const [settings, submodules] = await Promise.all([
    settingsOf(cwd, inspection),
    workTree && contains(top, folder) ? submodulesOf(top, inspection) : [],
  ]);
  const own = settings.filter((setting) => setting.own);
  const isOwnHook = contains(top, hook) || contains(common, hook) || own.some(({ key }) => key === 'core.hookspath');
  return {
    top,
    folder: isMoved ? (repositoryRoot(folder) ?? gitFolder) : top,
    risks: [
      ...own.filter(({ key, value }) => RISKS.some((risk) => risk[0].test(key) && risk[1].test(value))),
      ...own.filter(({ key }) => isMoved && key === 'core.worktree'),
      ...(isOwnHook ? hooks : []).map((value) => ({ key: `hooks.${HOOK}`, value })),
      ...submodules.flatMap(({ risks }) => risks),
    ],
    filters: settings.map(({ key }) => key).filter((key) => FILTER.test(key)),
  };
}

/** The settings with which git starts no filter program in a repository. */
export function withoutFilters({ filters }: Repository): [key: string, value: string][] {
  return filters.flatMap((key): [string, string][] => [
    [key, ''],
    [key.replace(/\w+$/, 'required'), 'false'],
  ]);
}

const remembered = new Map<string, { premises: Premises; repository: Repository | undefined }>();

/** The repository that git finds from `folder`. Git is asked again only when a file that mattered has changed. */
export async function repositoryAround(folder: string, variables: Variables): Promise<Repository | undefined> {
  const key = [folder, ...DECIDING.map((name) => variables[name])].join('\0');
  const known = remembered.get(key);
  if (known?.premises.hold()) return known.repository;

  const premises = new Premises();
  const real = premises.add(folder, false) && statOf(folder)?.isDirectory() ? realPath(folder) : undefined;
  const isLikely = real && (variables.GIT_DIR || watchPassed(upwards(real), new Premises()));
  let repository: Repository | undefined;
  if (isLikely) {
    if (!findGit(real, variables)) return undefined;
    const signal = AbortSignal.timeout(TIME_LIMIT);
    repository = await inspect(real, { variables, signal, premises, visited: new Set() });
  } else if (real) watchPassed(upwards(real), premises);

  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(key, { premises, repository });
  return repository;
}

/**
 * What in a repository's own configuration could make a git read run a program, use the network or look at another
 * work tree. A configuration that cannot be read is reported as `unreadable=` and the reason.
 */
export async function programsOfRepository(
  folder: string,
  variables: Variables,
): Promise<{ repository: string; settings: string[] } | undefined> {
  try {
    const found = await repositoryAround(folder, variables);
    if (!found?.risks.length) return undefined;
    return {
      repository: found.folder,
      settings: [...new Set(found.risks.map(({ key, value }) => `${key}=${value}`))],
    };
  } catch (error) {
    return { repository: repositoryRoot(folder) ?? folder, settings: [`unreadable=${messageOf(error)}`] };
  }
}
