import type {
  SettingChange,
  settingsRequests,
  ShownSetting,
  WritableSource,
} from '../../preload/contract/settings-screen.ts';
import { listGrants, placeOf, revokeGrants } from '../approvals/grants.ts';
import { isServed, keychainId } from '../models/endpoint.ts';
import { changeSetting, moveEntry } from '../settings/editing.ts';
import { lineOfSetting } from '../settings/layer.ts';
import { type SettingsFiles, workspaceFile } from '../settings/settings-files.ts';
import { catalogOf } from '../tools/catalog.ts';
import { namesOf } from '../tools/tool.ts';
import { contains, realPath } from '../workspace/paths.ts';
import type { Backend } from './backend.ts';
import type { HandlersOf } from './handlers.ts';
import { testRules } from './rule-tester.ts';

type SettingsHandlers = HandlersOf<keyof typeof settingsRequests>;

/** The file that a change goes to. */
function fileOf(files: SettingsFiles, root: string | null, source: WritableSource): string {
  if (source === 'user') return files.userFile;
  if (!root) throw new Error('No folder is open.');
  const file = workspaceFile(root);
  if (!contains(root, realPath(file))) throw new Error(`${file} links to outside the workspace, so it is left alone.`);
  return file;
}

/** How far a rule that was added last must move, so that it and a broader rule of its file both have an effect. */
function stepsBack({ values }: ShownSetting, { entry, source }: SettingChange): number {
  const own = values.filter((each) => each.source === source);
  const broader = own.at(-1)?.flag?.by;
  const index = own.findIndex(
    (each) => each.flag?.by?.entry === entry || (broader?.source === source && each.entry === broader.entry),
  );
  return index < 0 ? 0 : own.length - 1 - index;
}

/** What the settings screen asks about the workspace on screen. */
export function settingsHandlers(
  backend: Backend,
  view: { workspace: string | null; showSettings: () => void },
): SettingsHandlers {
  const { settingsFiles: files, customizations, database, languageServers, servers, toolSource } = backend;
  const list = async (root: string | null): Promise<ShownSetting[]> =>
    (await import('../approvals/settings-list.ts')).listSettings(files.layers(root), files.read(root));
  return {
    'settings.list': async () => ({ settings: await list(view.workspace), policyFile: files.policyFile }),
    'settings.change': async (change) => {
      const { key, entry, source, value, replaces } = change;
      const root = view.workspace;
      const path = fileOf(files, root, source);
      await changeSetting(files, root, path, change);
      if (entry !== undefined && value !== undefined && replaces === undefined) {
        const table = (await list(root)).find((setting) => setting.key === key && setting.ordered);
        const steps = table ? stepsBack(table, change) : 0;
        if (steps > 0) await moveEntry(path, key, entry, -steps);
      }
      view.showSettings();
    },
    'settings.move': async ({ key, entry, source, by }) => {
      await moveEntry(fileOf(files, view.workspace, source), key, entry, by);
      view.showSettings();
    },
    'settings.placeOf': async ({ key, entry = '', source }) => {
      const path = fileOf(files, view.workspace, source);
      return { path, line: lineOfSetting(path, key, entry) };
    },
    'settings.removeProvider': async (name) => {
      const settings = files.read(null);
      const remove = (key: string, entry?: string): Promise<void> =>
        changeSetting(files, null, files.userFile, { key, entry, source: 'user' });
      await remove('chat.providers', name);
      if (settings['chat.model'].value.startsWith(`${name}/`)) await remove('chat.model');
      view.showSettings();
      const config = settings['chat.providers'].get(name)?.value;
      if (config && isServed(config)) await servers.services.keychain.set(keychainId(name, config), '');
    },
    'settings.toolNames': async () => {
      const root = view.workspace;
      const { tools } = catalogOf(toolSource.tools(root), (await customizations.read(root)).toolSets);
      return Object.fromEntries(tools.map((tool) => [tool.name, namesOf(tool)]));
    },
    'settings.test': ({ subject, text }) => testRules(backend, view.workspace, subject, text),
    'grants.list': async () => listGrants(backend, (chatId) => database.find(chatId)?.title ?? ''),
    'grants.revoke': async (grants) => {
      // What already runs on the strength of a grant ends with it.
      const folders = grants.flatMap((grant) => {
        if (grant.kind === 'setting' && grant.assignment.key === 'chat.languageServers') return [grant.folder];
        return grant.kind === 'approval' && grant.saved.approval.kind === 'language-servers' ? [grant.saved.owner] : [];
      });
      const roots = grants.flatMap((grant) => (grant.kind === 'server' ? [placeOf(grant).owner] : []));
      try {
        await revokeGrants(backend, grants);
      } finally {
        for (const root of new Set([view.workspace, ...roots])) servers.of(root);
        await Promise.all([...new Set(folders)].map((folder) => languageServers.stop(folder)));
      }
    },
  };
}
