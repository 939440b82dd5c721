import type { DatabaseSync } from 'node:sqlite';
import type { ChatEvent } from '../../../preload/contract/chat.ts';
import type { ReplyPart } from '../../../preload/contract/models.ts';

interface LastReply {
  seq: number;
  event: Extract<ChatEvent, { type: 'reply' }>;
  /** The ids of its calls that have no result so far. */
  open: Set<string>;
}

/**
 * Providers reject a call without a result, and a result without a call. In a log with gaps, the first becomes a
 * sentence and the second goes. Calls that are open at the end are closed as after a crash.
 */
export function pairCalls(database: DatabaseSync): void {
  const update = database.prepare('UPDATE events SET event = ? WHERE seq = ?');
  const remove = database.prepare('DELETE FROM events WHERE seq = ?');
  const select = database.prepare('SELECT seq, event FROM events WHERE chat = ? ORDER BY seq');
  const close = ({ seq, event, open }: LastReply): void => {
    const parts = event.parts.map((part): ReplyPart =>
      part.type === 'call' && open.has(part.id)
        ? { type: 'text', text: `\n\n(The result of a call to ${part.name} was lost. The call may have run.)` }
        : part,
    );
    if (open.size > 0) update.run(JSON.stringify({ ...event, parts }), seq);
  };
  for (const { id } of database.prepare('SELECT id FROM chats').all()) {
    let last: LastReply | undefined;
    for (const row of select.all(String(id))) {
      const [seq, event] = [Number(row.seq), JSON.parse(String(row.event)) as ChatEvent];
      if (event.type === 'message' || event.type === 'reply' || event.type === 'end') {
        if (last) close(last);
        last = undefined;
      }
      if (event.type === 'reply') {
        last = { seq, event, open: new Set(event.parts.flatMap((part) => (part.type === 'call' ? part.id : []))) };
      } else if (event.type === 'decision' || event.type === 'result' || event.type === 'nested') {
        if (!last?.open.has(event.type === 'nested' ? event.parent : event.callId)) remove.run(seq);
        else if (event.type === 'result') last.open.delete(event.callId);
      }
    }
  }
}
