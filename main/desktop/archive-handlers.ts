import { dialog } from 'electron';
import type { archiveRequests } from '../../preload/contract/archive.ts';
import type { attachmentRequests } from '../../preload/contract/attachments.ts';
import type { Backend } from '../chat/backend.ts';
import { ownSecrets } from '../chat/services.ts';
import type { Handlers } from './ipc.ts';
import type { View } from './view.ts';

const FILTERS = { markdown: { name: 'Markdown', extensions: ['md'] }, json: { name: 'JSON', extensions: ['json'] } };

/** What goes into chats and comes out of them, besides messages. */
export function archiveHandlers(
  backend: Backend,
  view: View,
): Pick<Handlers, keyof typeof archiveRequests | keyof typeof attachmentRequests> {
  const { archive, chats, database } = backend;
  return {
    'attachments.read': async (file) =>
      (await import('../chat/attached-file.ts')).readAttachment(backend, view.workspace, file),
    'attachments.unsent': ({ chatId }) => database.unsent(chatId),
    'attachments.keep': ({ chatId, attachments }) => database.keepUnsent(chatId, attachments),

    'archive.prepare': () => archive.ask('prepare'),
    'archive.search': ({ query, limit }) => archive.ask('search', query, view.workspace, limit),
    'archive.find': ({ chatId, query, from, step }) => archive.ask('find', chatId, query, from, step),
    'archive.reveal': ({ chatId }) => {
      const { workspace } = chats.get(chatId).summary;
      if (workspace !== view.workspace) view.open(workspace);
      view.send({ type: 'reveal', chatId });
    },
    'archive.export': async ({ chatId, format }) => {
      // Not the title, which can hold a secret.
      const day = new Date(chats.get(chatId).summary.updated).toISOString().slice(0, 10);
      const { canceled, filePath } = await dialog.showSaveDialog(view.window, {
        defaultPath: `belay-chat-${day}.${FILTERS[format].extensions[0]}`,
        filters: [FILTERS[format]],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (!canceled) await archive.ask('save', chatId, format, filePath, await ownSecrets(backend));
    },
  };
}
