import { delimiter, resolve } from 'node:path';
import type { Part, World } from '../analysis.ts';
import { type Flow, stay, union } from '../flow.ts';
import { locate } from '../part.ts';
import type { Argument } from '../usage.ts';

function targetOf([name, ...args]: readonly Argument[], world: World): Argument {
  const operands = args.slice(/^(-[LP]|--)$/.test(args[0] ?? '') ? 1 : 0);
  if (operands.length === 0) return name === 'cd' ? world.home : undefined;
  // `-` and `+1` name earlier folders, and zsh reads two operands as a substitution.
  return name === 'popd' || operands.length > 1 || /^[-+]|^$/.test(operands[0] ?? '') ? undefined : operands[0];
}

/**
 * Follows `cd`, `pushd` or `popd`. `undisturbed` says that nothing before it in the line can have removed the folder, and
 * that its name does not come from a generously matched glob.
 */
export function changeFolder(part: Part, cwd: string | undefined, world: World, undisturbed: boolean): Flow {
  const target = targetOf(part.words, world);
  const direct = locate(target, cwd);
  part.rule = part.words[0];
  if (target === undefined || direct === undefined) {
    part.doubt ??= 'Goes to a folder that cannot be known beforehand';
    return stay([undefined]);
  }
  const searched = /^(\/|\.\.?(\/|$))/.test(target) ? [] : (world.variables.CDPATH?.split(delimiter) ?? []);
  const found = searched
    .map((base) => locate(`${base || '.'}/${target}`, cwd))
    .filter((path) => path === undefined || world.canEnter(path));
  // The shell folds `..` in the name, unless it is told to follow links or the folded name does not exist.
  const folders = union(
    [direct, ...found].flatMap((path) => {
      if (path === undefined) return [undefined];
      const [folded, real] = [resolve(path), world.real(path)];
      return world.real(folded) === real && !part.words.includes('-P') ? [folded] : [folded, real];
    }),
  );
  // Not every shell knows the options.
  const sure = undisturbed && part.words.length <= 2 && world.canEnter(direct) && world.canEnter(resolve(direct));
  const byVariable =
    !sure && (world.options.has('cdable_vars') || world.options.has('cdablevars') || world.options.has('cdspell'));
  const ok = byVariable ? [undefined] : folders;
  for (const path of ok) part.files.push({ access: 'list', path });
  part.folders = [...ok];
  return { ok, failed: sure ? [] : [cwd] };
}
