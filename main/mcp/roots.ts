import { existsSync, statSync } from 'node:fs';
import { extname, isAbsolute, parse } from 'node:path';
import { absolutePath } from '../workspace/paths.ts';
import type { Target } from './server-types.ts';

const CONTAINERS = /^(docker|podman|nerdctl)$/;
const LAUNCHERS = /^(node|npx|npm|pnpm|yarn|bunx?|deno|tsx|uvx?|pipx|poetry|python[\d.]*|go|dotnet|cmd)$/;
const LAUNCHER_VERBS = /^(run|exec|dlx|tool|\/c)$/;
/** Options whose value says where a program or its packages are. */
const LOCATION = /^(--(directory|dir|prefix|project|cwd|from|with|with-editable|python|package)|-C|-cp|-classpath)$/;

const programName = (word: string): string => parse(word).name.toLowerCase();

/** The arguments that are meant for the server, and not for what launches it. */
function ownArguments(command: string, args: string[]): string[] {
  const words = args.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const first = words.findIndex(
    (word, index) =>
      !word.startsWith('-') &&
      !LOCATION.test(words[index - 1] ?? '') &&
      !LAUNCHERS.test(word) &&
      !LAUNCHER_VERBS.test(word),
  );
  // A launcher's first plain word is the program, which may itself be a folder.
  if (LAUNCHERS.test(programName(command))) return first < 0 ? [] : words.slice(first + 1);
  return words.slice(Math.max(first, 0));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The folders that a server is told to work in. Some servers put these in the place of their arguments. */
export function rootsOf(target: Target, workspace: string | null): string[] {
  const fallback = workspace === null ? [] : [workspace];
  if (target.type !== 'stdio') return fallback;
  // Paths mean something else in a container, and a server without roots keeps to its arguments.
  if (
    [target.command, ...target.args].some((word) => CONTAINERS.test(word.split(/[\\/]|\.exe$/).findLast(Boolean) ?? ''))
  )
    return [];
  const words = ownArguments(target.command, target.args).filter((word) => word && !/^(-|\w+:\/\/)/.test(word));
  const folders = words.map((word) => absolutePath(word, target.cwd)).filter(isFolder);
  // A folder that is mistyped or not mounted was still chosen instead of the workspace.
  const namesMissing = words.some((word) => isAbsolute(word) && !extname(word) && !existsSync(word));
  return folders.length > 0 || namesMissing ? [...new Set(folders)] : fallback;
}
