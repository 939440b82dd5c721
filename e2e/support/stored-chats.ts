import { join } from 'node:path';
import { ChatDatabase } from '../../main/chat/database.ts';
import type { Scratch } from './scratch.ts';

/** Stores chats by their titles. The texts of each are the user's and the model's in turn. */
export function storeChats({ userData, root }: Scratch, chats: Iterable<[string, string[]]>, workspace = root): void {
  const database = new ChatDatabase(join(userData, 'chats.db'));
  const options = { agent: 'agent', model: '', level: 'ask', tools: null, state: 'idle', workspace } as const;
  database.transaction(() => {
    for (const [title, texts] of chats) {
      database.save({ ...options, id: title, title, updated: Date.now() });
      for (const [index, text] of texts.entries()) {
        database.append(title, {
          event:
            index % 2
              ? { type: 'reply', model: 'local/scripted', parts: [{ type: 'text', text }] }
              : { type: 'message', text },
        });
      }
    }
  });
  database.close();
}
