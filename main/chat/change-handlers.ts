import type { changeRequests } from '../../preload/contract/changes.ts';
import type { Chats } from './chats.ts';
import type { HandlersOf } from './handlers.ts';

type ChangeHandlers = HandlersOf<keyof typeof changeRequests>;

export function changeHandlers({ chats }: { chats: Chats }): ChangeHandlers {
  return {
    'changes.list': ({ chatId }) => chats.get(chatId).changes.list(),
    'changes.diff': ({ chatId, file }) => chats.get(chatId).changes.diff(file),
    'changes.undo': ({ chatId, target, answer }) => chats.get(chatId).changes.undo(target, answer),
    'chat.edit': ({ chatId, seq, text }) => chats.get(chatId).edit(seq, text),
  };
}
