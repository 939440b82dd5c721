import { join } from 'node:path';
import type { Push } from '../../preload/contract/bridge.ts';
import type { ChatSummary } from '../../preload/contract/chat.ts';
import { concealer } from '../approvals/file-facts.ts';
import { createGate, type Gate } from '../approvals/gate.ts';
import { saveUrlRules } from '../approvals/url-lists.ts';
import type { Extensions } from '../extensions/extensions.ts';
import type { Models } from '../models/models.ts';
import type { Environment } from '../processes/environment.ts';
import type { CustomizationFiles } from '../settings/customizations/files.ts';
import type { Settings } from '../settings/resolve.ts';
import type { SettingsFiles } from '../settings/settings-files.ts';
import type { Store } from '../settings/store.ts';
import { ChatShell } from '../terminal/chat-shell.ts';
import type { Sandboxes } from '../terminal/sandbox/sandboxes.ts';
import type { Terminals } from '../terminal/terminals.ts';
import type { ToolSource } from '../tools/external.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { Web } from '../web/web.ts';
import type { Codebase } from '../workspace/codebase/codebase.ts';
import { EnvFiles, type Secret } from '../workspace/env-files.ts';
import type { LanguageServers } from '../workspace/language/language-servers.ts';
import type { UndoClient } from '../workspace/undo/client.ts';
import { containmentOf, sandboxFor } from './containment.ts';
import type { ChatDatabase } from './database.ts';

/** What all chats share. */
export interface ChatServices {
  /** Belay's data folder, with links resolved. */
  userData: string;
  database: ChatDatabase;
  environment: Environment;
  models: Pick<Models, 'request' | 'keys' | 'contextSize' | 'learnContextSize'>;
  settingsFiles: SettingsFiles;
  customizations: CustomizationFiles;
  store: Store;
  terminals: Terminals;
  sandboxes: Sandboxes;
  languageServers: LanguageServers;
  codebase: Codebase;
  web: Web;
  toolSource: ToolSource;
  extensions: Extensions;
  undo: UndoClient;
  openBrowser: (url: string) => Promise<void>;
  publish: (push: Push) => void;
}

/** What one chat's tools work with. */
export interface Equipment {
  context: ToolContext;
  gate: Gate;
  outputs: string;
  envFiles: EnvFiles;
  /** What must be masked in results. */
  secrets: () => Promise<Secret[]>;
}

/** The secrets that Belay itself holds. */
export async function ownSecrets({ models, toolSource }: ChatServices): Promise<Secret[]> {
  return [
    ...(await models.keys()).map((value) => ({ name: 'provider_key', value })),
    ...toolSource.secrets().map((value) => ({ name: 'server_secret', value })),
  ];
}

export function equip(
  services: ChatServices,
  chat: () => ChatSummary,
  seen: ToolContext['seen'],
  guides: () => readonly string[],
): Equipment {
  const { userData, environment, settingsFiles, store, terminals } = services;
  const { id: chatId, workspace: root } = chat();
  const settings = (): Settings => settingsFiles.read(root);
  const outputs = join(userData, 'outputs', chatId);
  const places = { root, userData, outputs, guides, ownConfiguration: settingsFiles.ownConfiguration(root) };
  const shell = new ChatShell({
    chatId,
    root,
    outputs,
    terminals,
    settings,
    ...sandboxFor(services, chat),
    title: () => chat().title,
  });
  const envFiles = new EnvFiles(root);
  const secrets = async (): Promise<Secret[]> => [...(await ownSecrets(services)), ...(await envFiles.secrets())];
  return {
    outputs,
    envFiles,
    secrets,
    context: {
      root,
      settings,
      environment,
      shell,
      terminals,
      languageServers: services.languageServers,
      codebase: services.codebase,
      web: services.web.of(chatId),
      seen,
      concealer: (base) => concealer(places, base),
    },
    gate: createGate({
      chatId,
      places,
      store,
      settings,
      secrets,
      saveUrls: (approval) => saveUrlRules(services, approval),
      sandbox: (signal) => containmentOf(shell, signal),
      level: () => chat().level,
      shell:
        (signal) =>
        ({ background = false }) =>
          shell.state(background, signal),
    }),
  };
}
