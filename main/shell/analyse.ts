import { messageOf } from '../../preload/contract/errors.ts';
import type { ShellKind } from '../../preload/contract/permissions.ts';
import { nameOfCharacter } from '../../preload/contract/text.ts';
import { withinTimeLimit } from '../settings/bounded-regex.ts';
import type { Analysis, World } from './analysis.ts';
import { allParts } from './part.ts';
import { analysePosix } from './posix/analyse.ts';

const MAX_LINE_LENGTH = 200_000;

/** Characters that move the cursor or reorder text, so that a line does not look like what it is. */
const CONTROL = /(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069]/u;

/** Files that decide what a search passes over, or which repository git reads and how. */
const STEERS_READS =
  /(^|[\\/])(\.(git|rg|fd)?ignore|\.git(attributes|modules)?|exclude|HEAD|commondir|config(\.worktree)?)$/i;

/** The watch costs more than a short line can. */
function inTime(line: string, job: () => Analysis): Analysis {
  try {
    return line.length > 2000 ? withinTimeLimit(job) : job();
  } catch {
    return { parts: [], failure: 'It takes too long to judge' };
  }
}

/** A command line in, its commands and their effects out. It never throws. */
export async function analyse(line: string, shell: ShellKind, world: World): Promise<Analysis> {
  if (shell === 'other') return { parts: [], failure: 'Belay does not know the grammar of this shell' };
  if (line.length > MAX_LINE_LENGTH) return { parts: [], failure: 'It is too long to judge: over 200,000 characters' };
  try {
    const { parts, failure, complete } =
      shell === 'pwsh'
        ? await (await import('./powershell/analyse.ts')).analysePowerShell(line, world)
        : inTime(line, () => analysePosix(line, shell, world));
    const control = CONTROL.exec(line)?.[0];
    if (control) return { parts, failure: `It holds the control character ${nameOfCharacter(control)}` };
    const all = allParts(parts);
    const steered =
      all.some(({ sweeps, usesGit }) => sweeps.length > 0 || usesGit) &&
      all.some(({ files }) => files.some(({ access, path = '' }) => access === 'write' && STEERS_READS.test(path)));
    return {
      parts,
      complete: complete ?? !failure,
      failure:
        failure ?? (steered ? 'It writes a file that changes what its own search or git command reads' : undefined),
    };
  } catch (error) {
    return { parts: [], failure: messageOf(error) };
  }
}
