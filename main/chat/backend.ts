import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Push } from '../../preload/contract/bridge.ts';
import { editRule } from '../approvals/edit-rules.ts';
import { Extensions } from '../extensions/extensions.ts';
import { createServer } from '../mcp/server.ts';
import { Servers } from '../mcp/servers.ts';
import type { BuiltIn } from '../models/built-in/built-in.ts';
import { Engine } from '../models/built-in/engine.ts';
import { Library } from '../models/built-in/library.ts';
import { createModels, type Keychain, type Models } from '../models/models.ts';
import { Children } from '../processes/children.ts';
import { createEnvironment, type Variables } from '../processes/environment.ts';
import type { ScriptName } from '../processes/scripts.ts';
import { CustomizationFiles } from '../settings/customizations/files.ts';
import { providersOf } from '../settings/model-choice.ts';
import { SettingsFiles } from '../settings/settings-files.ts';
import type { Store } from '../settings/store.ts';
import { Sandboxes } from '../terminal/sandbox/sandboxes.ts';
import { Terminals } from '../terminal/terminals.ts';
import { joinSources } from '../tools/external.ts';
import type { Network } from '../web/network.ts';
import { PageReader } from '../web/reading/reader.ts';
import { Repositories } from '../web/repositories.ts';
import { Web } from '../web/web.ts';
import { Codebase } from '../workspace/codebase/codebase.ts';
import { LanguageServers } from '../workspace/language/language-servers.ts';
import { contains } from '../workspace/paths.ts';
import { isSecretFile } from '../workspace/secret-files.ts';
import { UndoClient } from '../workspace/undo/client.ts';
import { Activity } from './activity/activity.ts';
import { Archive } from './archive/archive.ts';
import { Chats } from './chats.ts';
import { openDatabase } from './damage/open.ts';
import { ASSUMED_CONTEXT } from './outfit.ts';
import { type ChatServices, ownSecrets } from './services.ts';

/** What the backend needs from the program that hosts it. */
export interface Host {
  userData: string;
  policyFile: string;
  resources: string;
  scriptFile: (name: ScriptName) => string;
  variables: Variables;
  store: Store;
  keychain: Keychain;
  fetch: typeof fetch;
  /** For the web tools, apart from what models and servers use. */
  network: Network;
  openBrowser: (url: string) => Promise<void>;
  publish: (push: Push) => void;
}

export interface Backend extends ChatServices {
  models: Models;
  builtIn: BuiltIn;
  chats: Chats;
  activity: Activity;
  archive: Archive;
  servers: Servers;
  /** What was found damaged at the start. */
  warnings: string[];
  close: () => Promise<void>;
}

/** All of Belay but its window. */
export function createBackend(host: Host): Backend {
  const { userData, store, publish, keychain, network, openBrowser, scriptFile } = host;
  const settingsFiles = new SettingsFiles(host, store);
  const children = new Children(scriptFile('reaper'));
  const environment = createEnvironment(host.variables, children);
  const library = new Library({ folder: join(userData, 'models'), fetch: host.fetch, variable: environment.variable });
  const builtIn = { engine: new Engine(scriptFile('model')), library };
  const models = createModels({
    builtIn,
    providers: () => providersOf(settingsFiles.read(null)),
    keychain,
    variable: environment.variable,
    fetch: host.fetch,
  });
  const scratch = join(userData, 'commands');
  rmSync(scratch, { recursive: true, force: true });
  const scripts = join(host.resources, 'shell-integration');
  const processes = { children, environment, keyVariables: (): string[] => models.keyVariables() };
  const terminals = new Terminals({ ...processes, scratch, scripts });
  const servers = new Servers({ ...host, ...processes, settingsFiles, createServer });
  const extensions = new Extensions({
    ...host,
    ...processes,
    settingsFiles,
    extensionScript: scriptFile('extension'),
    requestModel: (asked) => models.request(asked),
    contextSize: (model) => models.contextSize(model) ?? ASSUMED_CONTEXT,
  });
  const databaseFile = join(userData, 'chats.db');
  const { database, warning } = openDatabase(databaseFile);
  const services = {
    userData,
    database,
    environment,
    models,
    settingsFiles,
    customizations: new CustomizationFiles(
      { userData, home: homedir() },
      (root) => settingsFiles.read(root),
      (root, path) => contains(root, path) && !isSecretFile(path),
    ),
    store,
    terminals,
    sandboxes: new Sandboxes({
      ...host,
      ...processes,
      sandboxScript: scriptFile('sandbox'),
      reaperScript: scriptFile('reaper'),
      settings: (root) => settingsFiles.read(root),
      ownConfiguration: (root) => settingsFiles.ownConfiguration(root),
      isProtected: (route, settings) => {
        const rule = editRule([route], settings);
        return rule === 'unusable' || rule?.value === false;
      },
    }),
    languageServers: new LanguageServers({ ...processes, tsserverScript: scriptFile('tsserver') }),
    codebase: new Codebase(scriptFile('codebase'), join(userData, 'codebase')),
    web: new Web({
      network,
      reader: new PageReader(scriptFile('pages')),
      repositories: new Repositories(join(userData, 'repositories'), processes, network),
    }),
    toolSource: joinSources(servers, extensions),
    extensions,
    undo: new UndoClient(scriptFile('undo'), userData),
    openBrowser,
    publish,
  };
  const chats = new Chats(services);
  const activity = new Activity(scriptFile('activity'), databaseFile, () => ownSecrets(services));
  const archive = new Archive(scriptFile('archive'), databaseFile);
  return {
    ...services,
    activity,
    archive,
    builtIn,
    chats,
    servers,
    warnings: [warning, store.warning].filter((text) => text !== undefined),
    close: async () => {
      await chats.stopAll();
      await Promise.all([
        terminals.closeAll(),
        services.sandboxes.close(),
        servers.close(),
        extensions.close(),
        activity.close(),
        archive.close(),
        builtIn.engine.unload(),
        services.languageServers.stop(),
        services.codebase.close(),
        services.undo.close(),
        services.web.close(),
      ]);
      await children.release();
      database.close();
    },
  };
}
