import { join } from 'node:path';
import type { Push } from '../../preload/contract/bridge.ts';
import type { ChatSummary } from '../../preload/contract/chat.ts';
import { concealer } from '../approvals/facts.ts';
import { createGate, type Gate } from '../approvals/gate.ts';
import type { Models } from '../models/models.ts';
import type { Settings } from '../settings/resolve.ts';
import type { SettingsFiles } from '../settings/settings-files.ts';
import type { Store } from '../settings/store.ts';
import { ChatShell } from '../terminal/chat-shell.ts';
import type { Terminals } from '../terminal/terminals.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { ChatDatabase } from './database.ts';

/** What all chats share. */
export interface ChatServices {
  /** Belay's data folder, with links resolved. */
  userData: string;
  database: ChatDatabase;
  models: Pick<Models, 'request'>;
  settingsFiles: SettingsFiles;
  store: Store;
  terminals: Terminals;
  publish: (push: Push) => void;
}

/** What one chat's tools work with. */
export interface Equipment {
  context: ToolContext;
  gate: Gate;
  outputs: string;
}

export function equip(services: ChatServices, chat: () => ChatSummary, seen: ToolContext['seen']): Equipment {
  const { userData, settingsFiles, store, terminals } = services;
  const { id: chatId, workspace: root } = chat();
  const settings = (): Settings => settingsFiles.read(root);
  const outputs = join(userData, 'outputs', chatId);
  const places = { root, userData, outputs, ownConfiguration: settingsFiles.ownConfiguration(root) };
  const shell = new ChatShell({ chatId, root, outputs, terminals, settings, title: () => chat().title });
  return {
    outputs,
    context: { root, settings, shell, terminals, seen, conceal: concealer(places) },
    gate: createGate({ chatId, places, store, settings, level: () => chat().level }),
  };
}
