import type { Chats } from './chats.ts';
import type { HandlersOf } from './handlers.ts';

export function questionHandlers({ chats }: { chats: Chats }): HandlersOf<'inquiry.reply'> {
  return { 'inquiry.reply': ({ chatId, id, reply }) => chats.get(chatId).live.reply(id, reply) };
}
