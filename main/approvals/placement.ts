import { messageOf } from '../../preload/contract/errors.ts';
import { allParts, programName } from '../shell/part.ts';
import {
  type CommandFact,
  factOfCommand,
  type FileUseFact,
  type PartFact,
  type Run,
  type ShellSource,
} from './command-facts.ts';
import type { FileFact, Places } from './file-facts.ts';

/** The sandbox, as the gate needs to know it. */
export interface Containment {
  /** The contained shell. It throws if there can be no sandbox. */
  shell: ShellSource;
  /** What the machine or workspace lacks for any sandbox. */
  obstacle: () => Promise<string | null>;
  /** A hidden file that git tracks. */
  trackedSecret: () => Promise<string | undefined>;
  hides: (real: string) => boolean;
  shows: (real: string) => boolean;
  mayWrite: (real: string) => boolean;
  /** What contained code may have prepared for a command that runs outside, in these folders. */
  suspicions: (folders: string[]) => Promise<string[]>;
}

/** Where a command would run at the Sandbox level. */
export type Placement =
  | { where: 'inside' }
  /** `insists` says that no rule may allow it, and `suspicions` what contained code may have left in its way. */
  | { where: 'outside'; why: string; insists: boolean; suspicions: string[] }
  | { where: 'unavailable'; why: string };

interface Surroundings {
  places: Places;
  outside: ShellSource;
  sandbox: Containment;
  isProtected: (file: FileFact) => boolean;
}

/** These compare the workspace with git's index. */
const COMPARES = new Set<string | undefined>(['git status', 'git diff']);

function needOfFile({ fact, access }: FileUseFact, { sandbox, isProtected }: Surroundings): string | undefined {
  if (fact.kind === 'unresolved') return undefined;
  const { real, subject, secret, place } = fact;
  if (access === 'write') {
    const closed = !sandbox.mayWrite(real) || (place === 'workspace' && (secret || isProtected(fact)));
    return closed && !real.startsWith('/dev/') ? `it writes ${subject}` : undefined;
  }
  // The sandbox's own folders count as secret only because they are among Belay's.
  const hidden = sandbox.hides(real) || (secret && (place === 'workspace' || !sandbox.mayWrite(real)));
  return access === 'read' && hidden && !sandbox.shows(real) ? `it reads ${subject}` : undefined;
}

/** The commands of a line that are bound to fail in the sandbox, each with the reason. */
async function needsOf({ parts }: CommandFact, around: Surroundings): Promise<Map<PartFact, string>> {
  const { needOf } = await import('../shell/programs/needs.ts');
  const all = allParts(parts);
  const needs = all.flatMap((part): [PartFact, string][] => {
    const [name, ...args] = part.words;
    const need =
      (name && needOf(programName(name), args)) || part.files.map((use) => needOfFile(use, around)).find(Boolean);
    return need ? [[part, need]] : [];
  });
  // It matters to any line, but only one that provably just reads may leave the sandbox for it.
  const comparing =
    all.every(({ rule, defined, doubt }) => (rule || defined) && !doubt) && all.find(({ rule }) => COMPARES.has(rule));
  const secret = comparing && needs.length === 0 && (await around.sandbox.trackedSecret().catch(() => undefined));
  return new Map(secret ? [[comparing, `git would miss ${secret}, which is hidden there`]] : needs);
}

async function suspicionsOf(
  { parts, cwd }: CommandFact,
  needs: ReadonlyMap<PartFact, string>,
  sandbox: Containment,
): Promise<string[]> {
  const all = allParts(parts);
  const folders = [...new Set([cwd, ...all.flatMap((part) => part.folders)])];
  const isPassenger = (part: PartFact): boolean =>
    needs.size > 0 && !needs.has(part) && !part.rule && part.inner.length === 0 && part.words.length > 0;
  const passengers = new Set(all.filter(isPassenger).map(({ words: [name] }) => name ?? 'an unknown program'));
  return [
    passengers.size > 0 && `It takes ${[...passengers].slice(0, 5).join(', ')} outside with it`,
    folders.includes(undefined) && 'It runs in a folder that cannot be known',
    ...all.map(
      ({ impostor }) => impostor && `The PATH leads to ${impostor}, which a sandboxed command could have written`,
    ),
    ...(await sandbox
      .suspicions(folders.filter((folder) => folder !== undefined))
      .catch((error: unknown) => [`The workspace could not be checked for new repositories: ${messageOf(error)}`])),
  ].filter((suspicion) => typeof suspicion === 'string');
}

/** The facts of a command at the Sandbox level, gathered for the shell that would run it. */
export async function placeCommand(effect: Run, around: Surroundings): Promise<CommandFact> {
  const { places, sandbox } = around;
  const forOutside = (): Promise<CommandFact> => factOfCommand(effect, places, around.outside);
  let state: Awaited<ReturnType<ShellSource>>;
  try {
    state = await sandbox.shell(effect);
  } catch (error) {
    const [fact, obstacle] = [await forOutside(), await sandbox.obstacle()];
    // Any other failure could be the work of contained code, which must not get out by a rule that way.
    const placement: Placement = obstacle
      ? { where: 'unavailable', why: obstacle }
      : { where: 'outside', why: 'it could not be started', insists: true, suspicions: [messageOf(error)] };
    return { ...fact, placement };
  }
  const contained = await factOfCommand(effect, places, async () => state, 'contained');
  const inside: CommandFact = { ...contained, placement: { where: 'inside' } };
  if (!effect.outside && (await needsOf(contained, around)).size === 0) return inside;

  // Contained code can define `npm` as `git commit`, so only the outside shell's reading can send a line outside.
  const fact = await forOutside();
  const needs = effect.outside ? new Map<PartFact, string>() : await needsOf(fact, around);
  const [why] = effect.outside ? ['the model asks for that'] : needs.values();
  if (!why) return inside;
  const suspicions = await suspicionsOf(fact, needs, sandbox);
  return { ...fact, placement: { where: 'outside', why, insists: effect.outside === true, suspicions } };
}
