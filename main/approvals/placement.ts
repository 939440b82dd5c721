import { messageOf } from '../../preload/contract/errors.ts';
import { allParts, programName } from '../shell/part.ts';
import { type CommandFact, factOfCommand, type Run, type ShellSource } from './command-facts.ts';
import type { FileFact, Places } from './file-facts.ts';

/** The sandbox, as the gate needs to know it. */
export interface Containment {
  /** The contained shell. It throws if there can be no sandbox. */
  shell: ShellSource;
  hides: (real: string) => boolean;
  shows: (real: string) => boolean;
  mayWrite: (real: string) => boolean;
  /** Why a command outside should not run in a folder unasked. */
  suspicionOf: (folder: string) => string | undefined;
}

/** Where a command would run at the Sandbox level. */
export type Placement =
  | { where: 'inside' }
  /** `insists` says that no rule may allow it, and `suspicions` what contained code may have left in its way. */
  | { where: 'outside'; why: string; insists: boolean; suspicions: string[] }
  | { where: 'unavailable'; why: string };

export interface Surroundings {
  places: Places;
  outside: ShellSource;
  sandbox: Containment;
  isProtected: (file: FileFact) => boolean;
}

/** Why a line is bound to fail in the sandbox. */
async function needOfLine({ parts }: CommandFact, { sandbox, isProtected }: Surroundings): Promise<string | undefined> {
  const { needOf } = await import('../shell/programs/needs.ts');
  for (const { words, files } of allParts(parts)) {
    const [name, ...args] = words;
    const need = name && needOf(programName(name), args);
    if (need) return need;
    for (const { fact, access } of files) {
      if (fact.kind === 'unresolved') continue;
      const { real, subject, secret, place } = fact;
      if (access === 'write' && !real.startsWith('/dev/') && (!sandbox.mayWrite(real) || (place === 'workspace' && (secret || isProtected(fact)))))
        return `it writes ${subject}`;
      if (access === 'read' && (sandbox.hides(real) || (secret && !sandbox.mayWrite(real)) || (secret && place === 'workspace')) && !sandbox.shows(real))
        return `it reads ${subject}`;
    }
  }
  return undefined;
}

/** The facts of a command at the Sandbox level, gathered for the shell that would run it. */
export async function placeCommand(effect: Run, around: Surroundings): Promise<CommandFact> {
  const { places, sandbox } = around;
  const forOutside = (): Promise<CommandFact> => factOfCommand(effect, places, around.outside);
  let state: Awaited<ReturnType<ShellSource>>;
  try {
    state = await sandbox.shell(effect);
  } catch (error) {
    return { ...(await forOutside()), placement: { where: 'unavailable', why: messageOf(error) } };
  }
  const contained = await factOfCommand(effect, places, async () => state, 'contained');
  const inside: CommandFact = { ...contained, placement: { where: 'inside' } };
  if (!effect.outside && !(await needOfLine(contained, around))) return inside;

  // Contained code can define `npm` as `git commit`, so only the outside shell's reading can send a line outside.
  const fact = await forOutside();
  const why = effect.outside ? 'the model asks for that' : await needOfLine(fact, around);
  if (!why) return inside;
  const all = allParts(fact.parts);
  const folders = new Set([effect.cwd, ...all.flatMap((part) => part.folders)]);
  const suspicions = [
    ...[...folders].map((folder) => (folder === undefined ? 'It runs in a folder that cannot be known' : sandbox.suspicionOf(folder))),
    ...all.map(({ impostor }) => impostor && `The PATH leads to ${impostor}, which a sandboxed command could have written`),
  ].filter((suspicion) => suspicion !== undefined);
  return { ...fact, placement: { where: 'outside', why, insists: effect.outside === true, suspicions } };
}
