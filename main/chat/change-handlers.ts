import type { RequestOf, ResponseOf } from '../../preload/contract/bridge.ts';
import type { changeRequests } from '../../preload/contract/changes.ts';
import type { Chats } from './chats.ts';

type ChangeHandlers = {
  [Name in keyof typeof changeRequests]: (request: RequestOf<Name>) => Promise<ResponseOf<Name>>;
};

export function changeHandlers({ chats }: { chats: Chats }): ChangeHandlers {
  return {
    'changes.list': ({ chatId }) => chats.get(chatId).changes.list(),
    'changes.diff': ({ chatId, file }) => chats.get(chatId).changes.diff(file),
    'changes.undo': ({ chatId, target, answer }) => chats.get(chatId).changes.undo(target, answer),
    'chat.edit': ({ chatId, seq, text }) => chats.get(chatId).edit(seq, text),
  };
}
