import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { SettingsProblem } from '../../../preload/contract/settings.ts';
import { lineOfSetting } from '../layer.ts';
import type { Settings } from '../resolve.ts';
import { workspaceFile } from '../settings-files.ts';
import { MAX_DEPTH } from './limits.ts';
import { problemAt, type Source } from './types.ts';

export interface Folders {
  userData: string;
  home: string;
}

/** A folder, or a single file, in which to look. */
export interface Place extends Source {
  /** The names of its files. */
  names: RegExp;
  /** How many levels of folders below it count. */
  depth: number;
  /** Narrows it to what matches, or lies in a folder that matches. */
  glob?: string;
}

export const TOOL_SET_SUFFIX = '.toolsets.jsonc';

const TOOL_SETS = { kind: 'toolSets', names: /\.toolsets\.jsonc$/i, depth: 0 } as const;
const PROMPTS = { kind: 'prompt', names: /\.prompt\.md$/i, depth: 0 } as const;
const MODES = { kind: 'agent', names: /\.(agent|chatmode)\.md$/i, depth: 0 } as const;
const AGENTS = { kind: 'agent', names: /^(?!readme\.md$).*(?<!\.prompt|\.instructions)\.md$/i, depth: 0 } as const;
const INSTRUCTIONS = { kind: 'instructions', names: /\.instructions\.md$/i, depth: MAX_DEPTH } as const;
const RULES = { kind: 'rule', names: /\.md$/i, depth: MAX_DEPTH } as const;
const SKILLS = { kind: 'skill', names: /^skill\.md$/i, depth: 1 } as const;

const LOCATIONS = [
  ['chat.promptFilesLocations', PROMPTS],
  ['chat.agentFilesLocations', AGENTS],
  ['chat.modeFilesLocations', MODES],
  ['chat.instructionsFilesLocations', INSTRUCTIONS],
  ['chat.agentSkillsLocations', SKILLS],
] as const;

/** The names that lead from a folder down to a path, if it is inside. */
export function stepsTo(folder: string, path: string): string[] | undefined {
  const route = relative(folder, path);
  return isAbsolute(route) || route.split(sep)[0] === '..' ? undefined : route.split(sep);
}

export function toolSetPlaces({ userData }: Folders, root: string | null): Place[] {
  const own = { ...TOOL_SETS, path: join(userData, 'prompts'), inWorkspace: false };
  return root ? [{ ...TOOL_SETS, path: join(root, '.vscode'), inWorkspace: true }, own] : [own];
}

/** The files that count in any folder of the workspace. */
export function folderFiles(settings: Settings): string[] {
  return [
    ...(settings['chat.useAgentsMdFile'].value ? ['AGENTS.md'] : []),
    ...(settings['chat.useClaudeMdFile'].value ? ['CLAUDE.md', 'CLAUDE.local.md'] : []),
  ];
}

function alwaysOn({ home }: Folders, root: string | null, settings: Settings): Place[] {
  const claude = settings['chat.useClaudeMdFile'].value ? ['.claude/CLAUDE.md'] : [];
  const copilot = settings['github.copilot.chat.codeGeneration.useInstructionFiles'].value;
  const names = [...(copilot ? ['.github/copilot-instructions.md'] : []), ...folderFiles(settings), ...claude];
  return [
    ...(root ? names.map((name) => ({ path: join(root, name), inWorkspace: true })) : []),
    ...claude.map((name) => ({ path: join(home, name), inWorkspace: false })),
  ].map((file) => ({ ...file, kind: 'alwaysOn', names: /^/, depth: 0 }));
}

/** Every place that the settings turn on, those of the workspace first. */
export function placesOf(
  folders: Folders,
  root: string | null,
  settings: Settings,
): { places: Place[]; problems: SettingsProblem[] } {
  const places = [...alwaysOn(folders, root, settings), ...toolSetPlaces(folders, root)];
  const problems: SettingsProblem[] = [];
  const own = (name: string): Omit<Source, 'kind'> => ({ path: join(folders.userData, name), inWorkspace: false });
  places.push(
    { ...PROMPTS, ...own('prompts') },
    { ...MODES, ...own('prompts') },
    { ...AGENTS, ...own('agents') },
    { ...INSTRUCTIONS, ...own('prompts') },
    { ...INSTRUCTIONS, ...own('instructions') },
  );

  for (const [key, files] of LOCATIONS) {
    if (files === SKILLS && !settings['chat.useAgentSkills'].value) continue;
    for (const [entry, { value, source }] of settings[key]) {
      const written = entry.trim().replaceAll('\\', '/');
      if (!value || !written) continue;
      const steps = written.replace(/^\$\{workspaceFolder\}/, '.').split('/');
      const wild = steps.findIndex((step) => /[*?{]/.test(step));
      const glob = wild < 0 ? undefined : steps.slice(wild).filter(Boolean).join('/');
      const base = (wild < 0 ? steps : steps.slice(0, wild)).join('/').replace(/^~(?=\/|$)/, () => folders.home);
      if (!root && !isAbsolute(base)) continue;
      const path = resolve(root ?? '', base);
      const inside = root !== null && stepsTo(root, path) !== undefined;
      if (root && source === 'workspace' && !inside) {
        const file = workspaceFile(root);
        const message = `${key}: ${JSON.stringify(entry)} is ignored, as only your own settings can point outside the workspace`;
        problems.push(problemAt(file, lineOfSetting(file, key, entry) ?? 1, message));
        continue;
      }
      // With the home folder open, what the user keeps there is still the user's.
      const inWorkspace = inside && (source === 'workspace' || steps[0] !== '~');
      const isRules = files === INSTRUCTIONS && path.endsWith(join('.claude', 'rules'));
      places.push({ ...(isRules ? RULES : files), path, inWorkspace, glob });
    }
  }
  return { places: places.toSorted((a, b) => Number(b.inWorkspace) - Number(a.inWorkspace)), problems };
}
