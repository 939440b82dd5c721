import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { messageOf } from '../../preload/contract/errors.ts';
import type { Effect } from '../../preload/contract/permissions.ts';
import { readJsonc, properties } from '../settings/jsonc-file.ts';
import type { Part, ShellState } from '../shell/analysis.ts';
import { allParts } from '../shell/part.ts';
import { programsOfRepository } from '../workspace/git-settings.ts';
import { contains, isBroadFolder, realPath } from '../workspace/paths.ts';
import { filesReached } from '../workspace/reach.ts';
import { factOfFile, type FileFact, holdsSecrets, placeOf, type Places, type UnresolvedFact } from './file-facts.ts';
import type { Placement } from './placement.ts';
import { worldOf } from './world.ts';

export type Run = Extract<Effect, { kind: 'run' }>;

/** Gives the state of the shell that would run a command, or undefined if that cannot be known. */
export type ShellSource = (effect: Run) => Promise<(ShellState & { promptRunsPrograms: boolean }) | undefined>;

export interface FileUseFact {
  fact: FileFact | UnresolvedFact;
  /** `reach` is a file that a search or a git command would meet on its way. */
  access: Part['files'][number]['access'] | 'reach';
  redirected?: true;
}

export interface PartFact extends Omit<Part, 'inner' | 'files' | 'sweeps'> {
  inner: PartFact[];
  files: FileUseFact[];
  /** The script of a `package.json` in the workspace that it runs. */
  script?: string;
  /** The leading words that a card may offer to save. */
  prefix?: string[];
  /** The file of the workspace that the shell would run for its name. */
  impostor?: string;
}

export interface CommandFact extends Run {
  parts: PartFact[];
  failure?: string;
  /** Every command of the line is known, whatever the failure. */
  complete: boolean;
  /** Only at the Sandbox level. */
  placement?: Placement;
  /** Repositories whose own configuration would make git run a program. */
  repositories: { repository: string; settings: string[] }[];
}

const DELETERS = new Set<string | undefined>(['rm', 'unlink', 'shred', 'truncate', 'trash', 'remove-item']);

const MAX_FILES = 3000;
const MAX_SWEEPS = 20;
const MAX_REACHED = 20;

export const BARE_SHELL: ShellState = { definitions: () => [], options: new Set(), variables: {} };

/** The variables of a `contained` shell are contained code's to choose, so no git or ripgrep is run with them. */
export async function factOfCommand(
  effect: Run,
  places: Places,
  source: ShellSource | undefined,
  contained?: 'contained',
): Promise<CommandFact> {
  const [{ analyse }, programs, live] = await Promise.all([
    import('../shell/analyse.ts'),
    import('../shell/programs/index.ts'),
    source?.(effect),
  ]);
  const state = live ?? BARE_SHELL;
  const analysis = await analyse(effect.commandLine, effect.shell, worldOf(state, effect.cwd));
  const all = allParts(analysis.parts);
  const unknownShell = source && !live ? 'The shell has not told what its aliases and functions are' : undefined;
  const tooMany =
    all.flatMap(({ files }) => files).length > MAX_FILES || all.flatMap(({ sweeps }) => sweeps).length > MAX_SWEEPS;
  let failure = analysis.failure ?? unknownShell ?? (tooMany ? 'It names too many files to judge' : undefined);

  // A prompt that shows git's state runs git wherever the shell goes.
  const gitFolders = all.flatMap((part) => (part.usesGit || live?.promptRunsPrograms ? part.folders : []));
  if (all.some(({ usesGit, folders }) => usesGit && folders.includes(undefined)))
    failure ??= 'It runs git in a folder that cannot be known beforehand';
  const looked = [...new Set(live && !contained ? gitFolders : [])].flatMap((folder) =>
    folder === undefined ? [] : programsOfRepository(folder, state.variables),
  );
  const repositories = (await Promise.all(looked)).filter((found) => found !== undefined);

  const describe = async ({ sweeps, files, inner, ...part }: Part): Promise<PartFact> => {
    const uses = files
      .filter(({ access }) => access === 'write' || (live && !tooMany))
      .slice(0, MAX_FILES)
      .map((use) => factOfUse(use, places));
    uses.push(...removedConfiguration(part, places));
    const described = { ...part, files: uses, inner: await Promise.all(inner.map(describe)) };
    if (!live || failure) return described;
    for (const sweep of contained ? [] : sweeps) uses.push(...(await reached(sweep, state, places)));
    const impostor = impostorOf(part, state, places);
    const script = programs.packageScript(part.words);
    return {
      ...described,
      impostor,
      doubt: part.rule && impostor ? `The PATH leads to ${impostor}, a program of the workspace` : part.doubt,
      script:
        script !== undefined && part.folders.every((folder) => hasScript(folder, script, places)) ? script : undefined,
      // What asks about a program with a default rule is an option of it, which a prefix would cover unseen.
      prefix: part.rule || part.opaque || part.assignments.length > 0 ? undefined : programs.proposePrefix(part.words),
    };
  };
  const parts = await Promise.all(analysis.parts.map(describe));
  return {
    ...effect,
    parts,
    failure,
    complete: analysis.complete === true && !unknownShell,
    repositories: [...new Map(repositories.map((found) => [found.repository, found])).values()],
  };
}

function factOfUse({ access, path, redirected }: Part['files'][number], places: Places): FileUseFact {
  const unresolved = (subject: string, why: string): FileUseFact => ({
    access,
    redirected,
    fact: { kind: 'unresolved', subject, why },
  });
  if (path === undefined) return unresolved('a file', 'Its path cannot be known beforehand');
  // These lead elsewhere for the shell than for Belay.
  if (/^\/(proc\/(self|thread-self)|dev\/fd)\/./.test(resolve(path)))
    return unresolved(path, 'It depends on the process that opens it');
  const fact = factOfFile(access === 'write' ? 'write' : 'read', path, places);
  return { access, redirected, fact: access === 'list' && 'real' in fact ? { ...fact, secret: false } : fact };
}

/** The files of a recursive read that would ask if they were named. */
async function reached(
  sweep: Part['sweeps'][number],
  { variables }: ShellState,
  places: Places,
): Promise<FileUseFact[]> {
  const start =
    sweep.kind === 'folder'
      ? [
          factOfUse(
            { access: 'read', path: isAbsolute(sweep.path) ? sweep.path : `${sweep.cwd}/${sweep.path}` },
            places,
          ),
        ]
      : [];
  try {
    if (
      start.some(({ fact }) => fact.kind === 'unresolved' || (fact.place === 'outside' && isBroadFolder(fact.real)))
    ) {
      throw new Error('A home folder, or more, is likely to hold keys or passwords');
    }
    const { root } = places;
    const inside = root !== null && !isBroadFolder(root) ? join(root, '/') : undefined;
    const isOrdinary = (path: string): boolean =>
      !holdsSecrets(path, places) && ((inside && path.startsWith(inside)) || placeOf(path, root) === 'workspace');
    const base = start[0]?.fact.kind === 'read' && start[0].fact.place !== 'workspace' ? start[0].fact.real : undefined;
    const unusual = (await filesReached(sweep, variables)).filter(
      (path) => !isOrdinary(path) && (holdsSecrets(path, places) || !base || !contains(base, path)),
    );
    const uses = unusual
      .toSorted()
      .slice(0, MAX_REACHED)
      .map((path): FileUseFact => ({ access: 'reach', fact: factOfFile('read', path, places) }));
    if (unusual.length > MAX_REACHED)
      throw new Error(`It would reach ${unusual[0]} and ${unusual.length - 1} other secret or outside files`);
    return [...start, ...uses];
  } catch (error) {
    return [
      ...start,
      {
        access: 'reach',
        fact: { kind: 'unresolved', subject: 'files that could not be checked', why: messageOf(error) },
      },
    ];
  }
}

/** Deleting Belay's configuration lifts its restrictions, and so counts as writing it. */
function removedConfiguration(
  { spellings, folders }: Pick<Part, 'spellings' | 'folders'>,
  places: Places,
): FileUseFact[] {
  const operands = spellings.filter(([name]) => DELETERS.has(name?.toLowerCase())).flatMap((words) => words.slice(1));
  const paths = folders.flatMap((folder) =>
    operands.flatMap((operand) => (folder && operand ? resolve(folder, operand) : [])),
  );
  return places.ownConfiguration
    .filter((own) => paths.some((path) => contains(own, path) || (contains(path, own) && existsSync(own))))
    .map((path) => factOfUse({ access: 'write', path }, places));
}

/** A file of the workspace that the shell would run in place of a known program. The model may have written it. */
function impostorOf(
  { words: [name], folders }: Pick<Part, 'words' | 'folders'>,
  { variables }: ShellState,
  { root, userData }: Places,
): string | undefined {
  if (!name || /[\\/]/.test(name)) return undefined;
  // The sandbox's private folders are in Belay's.
  const isOwn = (entry: string): boolean =>
    !isAbsolute(entry) || contains(userData, entry) || (root !== null && contains(root, entry) && !isBroadFolder(root));
  const own = variables.PATH?.split(delimiter).filter(isOwn) ?? [];
  const suffixes = process.platform === 'win32' ? ['', '.exe', '.cmd', '.bat', '.com', '.ps1'] : [''];
  return own
    .flatMap((entry) =>
      folders.flatMap((folder = '') => suffixes.map((suffix) => resolve(folder, entry, `${name}${suffix}`))),
    )
    .find((file) => existsSync(file));
}

function hasScript(folder: string | undefined, script: string, { root }: Places): boolean {
  if (folder === undefined || placeOf(realPath(folder), root) !== 'workspace') return false;
  const scripts = properties(readJsonc(join(folder, 'package.json')).root).findLast(
    ([name]) => name === 'scripts',
  )?.[1];
  return properties(scripts).some(([name]) => name === script);
}
