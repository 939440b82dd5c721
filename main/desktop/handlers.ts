import { homedir } from 'node:os';
import { clipboard, dialog, shell } from 'electron';
import { trustDomain } from '../approvals/url-lists.ts';
import type { Backend } from '../chat/backend.ts';
import { changeHandlers } from '../chat/change-handlers.ts';
import { importHandlers } from '../chat/import/handlers.ts';
import { questionHandlers } from '../chat/question-handlers.ts';
import { sandboxHandlers } from '../chat/sandbox-handlers.ts';
import { settingsHandlers } from '../chat/settings-handlers.ts';
import { toolHandlers } from '../chat/tool-handlers.ts';
import { toolSetHandlers } from '../chat/tool-set-handlers.ts';
import { ModelError } from '../models/request.ts';
import { absolutePath } from '../workspace/paths.ts';
import { activityHandlers } from './activity-handlers.ts';
import { archiveHandlers } from './archive-handlers.ts';
import { openInEditor } from './editor.ts';
import { extensionHandlers } from './extension-handlers.ts';
import { loadImage } from './image.ts';
import type { Handlers } from './ipc.ts';
import { performRole } from './menu.ts';
import { modelHandlers } from './model-handlers.ts';
import { hasKeychain } from './platform.ts';
import { serverHandlers } from './server-handlers.ts';
import type { View } from './view.ts';

/** What each request of the window does. */
export function createHandlers(backend: Backend, view: View): Handlers {
  const { chats, database, models, settingsFiles, store, terminals } = backend;
  return {
    'app.state': () => view.greet(),
    'app.acknowledge': (what) => store.set('acknowledged', [...new Set([...store.get('acknowledged'), what])]),
    'app.hasKeychain': hasKeychain,
    'app.copy': (text) => clipboard.writeText(text),
    'app.paste': () => view.window.webContents.paste(),
    'app.openLink': (url) => shell.openExternal(url),
    'app.loadImage': loadImage,
    'app.openFile': ({ path, line }) =>
      openInEditor(absolutePath(path, view.workspace), line, view.settings['chat.editor'].value),
    'window.perform': (role) => performRole(view.window, role),

    'workspace.choose': async () => {
      const [folder] = (await dialog.showOpenDialog(view.window, { properties: ['openDirectory', 'createDirectory'] }))
        .filePaths;
      if (folder) view.open(folder);
    },
    'workspace.reopen': (folder) => {
      if (folder !== null && !store.get('recentFolders').includes(folder))
        throw new Error('That folder is not a recent one.');
      view.open(folder);
    },

    'settings.open': async () => {
      await settingsFiles.ensureUserFile();
      const failure = await shell.openPath(settingsFiles.userFile);
      if (failure) throw new Error(`No program opened ${settingsFiles.userFile}: ${failure}`);
    },
    'settings.accept': async (shown) => {
      if (view.workspace) await settingsFiles.accept(view.workspace, shown);
    },
    ...settingsHandlers(backend, view),
    'trustedDomains.add': (pattern) => trustDomain(store, pattern),

    'models.offers': async () => ({ offers: await models.offers(), hasKeychain: hasKeychain() }),
    'models.findLocal': () => {
      const addresses = [...view.settings['chat.localServers']].flatMap(([label, { value }]) =>
        value ? [[label, value] as const] : [],
      );
      return models.findLocalServers(Object.fromEntries(addresses));
    },
    'models.list': (draft) =>
      models.list(draft).catch((error: unknown) => {
        throw error instanceof ModelError ? new Error(`${error.message}\n${error.failure.nextStep}`) : error;
      }),
    'models.save': async ({ draft, models: listed, chosen }) => {
      await settingsFiles.update([
        [['chat.providers', draft.name], await models.adopt(draft, listed)],
        [['chat.model'], `${draft.name}/${chosen}`],
      ]);
      view.showSettings();
    },

    'chat.watch': (chatId) => view.watchChat(chatId),
    'chat.earlier': ({ chatId, before }) => database.page(chatId, before),
    'chat.detail': ({ chatId, seq }) => database.detail(chatId, seq),
    'chat.create': (options) => chats.create(view.workspace, options).summary,
    'chat.send': async ({ chatId, text, attachments }) => {
      const tooManyTools = await chats.get(chatId).excessOf(text);
      if (!tooManyTools) chats.get(chatId).send(text, attachments);
      return { tooManyTools };
    },
    'chat.keepUnsent': ({ chatId, text }) => view.keepUnsent(chatId, text),
    'chat.withdraw': ({ chatId, id }) => chats.get(chatId).withdraw(id),
    'chat.resume': ({ chatId }) => chats.get(chatId).resume(),
    'chat.stop': ({ chatId }) => chats.get(chatId).stop(),
    'chat.background': ({ chatId }) => chats.get(chatId).sendToBackground(),
    'chat.configure': ({ chatId, options }) => chats.get(chatId).configure(options),
    'chat.rename': ({ chatId, title }) => {
      chats.get(chatId).configure({ title });
      terminals.changed();
    },
    'chat.delete': async ({ chatId }) => {
      await chats.delete(chatId);
      view.keepUnsent(chatId, '');
      view.showChats();
    },

    'confirmation.review': ({ chatId, id, input }) => chats.get(chatId).live.review(id, input),
    'confirmation.answer': ({ chatId, id, answer }) => chats.get(chatId).live.respond(answer, id),
    ...questionHandlers(backend),
    ...changeHandlers(backend),
    ...activityHandlers(backend, view),
    ...sandboxHandlers(backend, view),
    ...archiveHandlers(backend, view),
    ...toolHandlers(backend, view),
    ...toolSetHandlers(backend, view),
    'tools.watch': () => view.watchCustomizations(),

    ...modelHandlers(backend, view),
    ...serverHandlers(backend, view),
    ...extensionHandlers(backend, view),
    ...importHandlers(backend, { home: homedir(), platform: process.platform, variables: process.env }),

    'terminal.create': async () => (await terminals.openForUser(view.workspace ?? homedir(), view.settings)).id,
    'terminal.attach': ({ id, callId, ...size }) => {
      terminals.get(id)?.resize(size);
      terminals.get(id)?.screen.attach(
        {
          screen: (data, line) => view.send({ type: 'terminal', output: { id, type: 'screen', data, line } }),
          data: (data) => view.send({ type: 'terminal', output: { id, type: 'data', data } }),
        },
        callId,
      );
    },
    'terminal.detach': ({ id }) => terminals.get(id)?.screen.detach(),
    'terminal.drawn': ({ id }) => terminals.get(id)?.screen.drawn(),
    'terminal.input': ({ id, data }) => terminals.input(id, data),
    'terminal.resize': ({ id, ...size }) => terminals.get(id)?.resize(size),
    'terminal.select': ({ id, text }) => terminals.select(id, text),
    'terminal.kill': ({ id }) => terminals.close(id),
  };
}
