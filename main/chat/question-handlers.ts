import type { RequestOf } from '../../preload/contract/bridge.ts';
import type { Chats } from './chats.ts';

export function questionHandlers({ chats }: { chats: Chats }): {
  'inquiry.reply': (request: RequestOf<'inquiry.reply'>) => Promise<void>;
} {
  return { 'inquiry.reply': ({ chatId, id, reply }) => chats.get(chatId).live.reply(id, reply) };
}
