import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { modelOf, setUp, tool, types, user } from '../../e2e/support/providers/harness.ts';
import type { ProviderType, ReplyPart } from '../../preload/contract/models.ts';
import type { Message } from './request.ts';

const said = (type: ProviderType, ...parts: ReplyPart[]): Message => ({
  role: 'assistant',
  model: modelOf(type),
  parts,
});

test.each(types)('%s gets alternating roles after replies were stopped', async (type) => {
  const { server, ask } = await setUp();
  const messages = [
    user('One'),
    said(type, { type: 'reasoning', text: 'Hm' }, { type: 'text', text: '\n' }),
    user('Two'),
    said(type, { type: 'text', text: 'Half' }),
  ];
  await ask(type, { messages });
  await ask(type, { messages });
  expect(server.requests[1]?.messages).toEqual([
    { role: 'user', text: 'One\n\nTwo' },
    { role: 'assistant', text: 'Half' },
    { role: 'user', text: 'Continue.' },
  ]);
});

test.each(types)('%s still sees the broken arguments that it wrote', async (type) => {
  const { server, ask } = await setUp();
  const call = said(type, { type: 'call', id: 'a', name: 'read file!', input: '{broken' });
  await ask(type, { messages: [user('Go'), call, { role: 'tool', callId: 'a', text: '', isError: true }] });
  expect(JSON.stringify(server.requests[0]?.body)).toMatch(/read_file_.*invalid_arguments.*\{broken/);
});

const text = fc.oneof(fc.constantFrom('', ' ', '\n\n', 'cut \ud83d'), fc.string({ unit: 'grapheme' }));
const name = fc.oneof(fc.constantFrom('read_file', 'gone', 'a.b c', '9', 'x'.repeat(80)), fc.string({ minLength: 1 }));
const input = fc.oneof(
  fc.constantFrom('{"path":"a"}', '{"path":', '', '[]', 'null', '"a"'),
  fc.json({ maxDepth: 1, stringUnit: 'grapheme-ascii' }),
);
const writer = fc.constantFrom(...types);
const happening = fc.oneof(
  fc.record({ typed: text }),
  fc.record({ writer, stopped: fc.array(fc.record({ type: fc.constantFrom('text', 'reasoning'), text })) }),
  fc.record({
    writer,
    reasoning: fc.option(text, { nil: undefined, freq: 3 }),
    text: fc.option(text, { nil: undefined, freq: 3 }),
    calls: fc.array(fc.record({ name, input, result: text, isError: fc.boolean() }), { maxLength: 3 }),
  }),
);

test('every provider accepts any history that the four have written together', async () => {
  const { server, ask } = await setUp();
  const property = fc.asyncProperty(text, fc.array(happening), fc.boolean(), async (first, happenings, hasTools) => {
    const messages = [user(first)];
    for (const next of happenings) {
      if ('typed' in next) messages.push(user(next.typed));
      else if ('stopped' in next) messages.push(said(next.writer, ...next.stopped));
      else {
        // The server writes the reply, so that its signatures and ids are real.
        server.script({ ...next, calls: next.calls.map((call) => [call.name.trim() || 'blank', {}]) });
        const { parts } = await ask(next.writer, { messages });
        const results = parts
          .filter((part) => part.type === 'call')
          .map((part, index): Message => {
            const { input, result, isError } = next.calls.at(index)!;
            part.input = input;
            return { role: 'tool', callId: part.id, text: result, isError };
          });
        messages.push(said(next.writer, ...parts), ...results.toReversed());
      }
    }
    for (const type of types) await ask(type, { messages, tools: hasTools ? [tool('read_file')] : [] });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(server.rejections).toEqual([]);
});
