import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { z } from 'zod';
import type { Variables } from '../../processes/environment.ts';
import { properties, readJsonc } from '../../settings/jsonc-file.ts';

export interface Computer {
  home: string;
  platform: NodeJS.Platform;
  variables: Variables;
}

export interface Source {
  app: string;
  profile?: string;
  folder: string;
  serversFile: string;
  /** It also has settings, tool sets, prompts, agents and instructions. */
  isEditor?: true;
  /** The app has no workspace, so its servers do not expect to run in one. */
  startsInHome?: true;
}

const EDITORS = { 'VS Code': 'Code', 'VS Code Insiders': 'Code - Insiders', VSCodium: 'VSCodium' };

const listedProfiles = z.array(z.object({ location: z.string(), name: z.string() }).nullable().catch(null)).catch([]);

export const labelOf = ({ app, profile }: Source): string => (profile ? `${app}, profile ${profile}` : app);

function configFolder({ home, platform, variables }: Computer): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (platform === 'win32') return variables.APPDATA || join(home, 'AppData', 'Roaming');
  return variables.XDG_CONFIG_HOME || join(home, '.config');
}

function editorAt(folder: string, app: string, profile?: string): Source {
  return { app, profile, folder, serversFile: join(folder, 'mcp.json'), isEditor: true };
}

/** The editor's own list counts, since the folder of a deleted profile can stay behind. */
function profilesOf({ app, folder }: Source): Source[] {
  const { root } = readJsonc(join(folder, 'globalStorage', 'storage.json'));
  const list = properties(root).find(([key]) => key === 'userDataProfiles')?.[1];
  return listedProfiles
    .parse(list && getNodeValue(list))
    .flatMap((listed) => (listed ? [editorAt(join(folder, 'profiles', listed.location), app, listed.name)] : []));
}

/** The other apps' folders that exist. Where two say the same, the earlier one is used, so profiles come last. */
export function findSources(computer: Computer): Source[] {
  const config = configFolder(computer);
  const editors = Object.entries(EDITORS).map(([app, name]) => editorAt(join(config, name, 'User'), app));
  const [claude, cursor] = [join(config, 'Claude'), join(computer.home, '.cursor')];
  const all: Source[] = [
    ...editors,
    {
      app: 'Claude Desktop',
      folder: claude,
      serversFile: join(claude, 'claude_desktop_config.json'),
      startsInHome: true,
    },
    { app: 'Cursor', folder: cursor, serversFile: join(cursor, 'mcp.json') },
    ...editors.flatMap(profilesOf),
  ];
  return all.filter(({ isEditor, folder, serversFile }) => existsSync(isEditor ? folder : serversFile));
}
