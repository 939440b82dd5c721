import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../../e2e/support/scratch.ts';
import type { ChatEvent } from '../../../preload/contract/chat.ts';
import { ChatDatabase } from '../database.ts';
import { ActivityReader } from './reader.ts';

const move = fc.record({
  kind: fc.constantFrom('call', 'call', 'end', 'end', 'look', 'gap'),
  chat: fc.constantFrom('a', 'b'),
  id: fc.constantFrom('x', 'y'),
  limit: fc.integer({ min: 1, max: 4 }),
});

test('results find their calls, whenever the reader looks and however ids repeat', async () => {
  const scratch = createScratch();
  const file = join(scratch.userData, 'chats.db');
  const database = new ChatDatabase(file);
  const readers: ActivityReader[] = [];
  onTestFinished(() => {
    for (const each of [...readers, database]) each.close();
    scratch.remove();
  });
  const options = { agent: 'agent', model: '', level: 'ask', tools: null, state: 'idle', workspace: null } as const;
  const property = fc.property(fc.array(move, { minLength: 10, maxLength: 30 }), (moves) => {
    for (const id of ['a', 'b']) {
      database.delete(id);
      database.save({ ...options, id, title: id, updated: 0 });
    }
    const expected: { key: string; tool: string; note?: string }[] = [];
    let reader: ActivityReader | undefined;
    const look = (limit: number) => {
      if (!reader) readers.push((reader = new ActivityReader(file)));
      const found = reader
        .find({}, limit)
        .map((call) => [call.outcome, reader?.entryOf(call)?.tool, reader?.entryOf(call)?.note]);
      expect(found).toEqual(expected.slice(0, limit).map(({ tool, note }) => [note ? 'done' : 'open', tool, note]));
    };
    for (const [index, { kind, chat, id, limit }] of moves.entries()) {
      const append = (event: ChatEvent) => database.append(chat, { event });
      const open = expected.find(({ key, note }) => key === chat + id && !note);
      if (kind === 'look') look(limit);
      else if (kind === 'gap') {
        database.transaction(() => Array.from({ length: limit * 150 }, () => append({ type: 'notice', text: '' })));
      } else if (open) {
        open.note = `end ${index}`;
        append({ type: 'result', callId: id, status: 'ok', summary: { note: open.note } });
      } else if (kind === 'call') {
        expected.unshift({ key: chat + id, tool: `tool${index}` });
        append({ type: 'reply', model: 'm', parts: [{ type: 'call', id, name: `tool${index}`, input: '{}' }] });
      }
    }
    look(Infinity);
  });
  await fc.assert(property, { seed: 9, numRuns: 30 });
});
