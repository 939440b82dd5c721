import { describe, expect, onTestFinished, test } from 'vitest';
import { startModelServer } from '../../e2e/support/providers/server.ts';

// The other tests here prove something only if the server in e2e/support/providers really rejects bad requests.

interface Wire {
  path: string;
  body(history: object[], tools: { name: string; schema: object }[]): object;
  user(text: string): object;
  call(id: string, name?: string): object;
  result(id: string): object;
}

const model = 'gemini-3';
const wires = {
  chat: {
    path: 'chat/completions',
    body: (messages, tools) => ({
      messages,
      tools: tools.map(({ name, schema }) => ({ function: { name, parameters: schema } })),
    }),
    user: (content) => ({ role: 'user', content }),
    call: (id, name = 'a') => ({ role: 'assistant', tool_calls: [{ id, function: { name, arguments: '{}' } }] }),
    result: (id) => ({ role: 'tool', tool_call_id: id, content: 'ok' }),
  },
  responses: {
    path: 'responses',
    body: (input, tools) => ({
      input,
      store: false,
      tools: tools.map(({ name, schema }) => ({ name, parameters: schema })),
    }),
    user: (content) => ({ role: 'user', content }),
    call: (id, name = 'a') => ({ type: 'function_call', call_id: id, name }),
    result: (id) => ({ type: 'function_call_output', call_id: id, output: 'ok' }),
  },
  anthropic: {
    path: 'messages',
    body: (messages, tools) => ({
      messages,
      max_tokens: 1,
      tools: tools.map(({ name, schema }) => ({ name, input_schema: schema })),
    }),
    user: (text) => ({ role: 'user', content: [{ type: 'text', text }] }),
    call: (id, name = 'a') => ({ role: 'assistant', content: [{ type: 'tool_use', id, name, input: {} }] }),
    result: (id) => ({ role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: 'ok' }] }),
  },
  gemini: {
    path: `models/${model}:streamGenerateContent`,
    body: (contents, tools) => ({
      contents,
      tools: [{ functionDeclarations: tools.map(({ name, schema }) => ({ name, parametersJsonSchema: schema })) }],
    }),
    user: (text) => ({ role: 'user', parts: [{ text }] }),
    call: (_id, name = 'a') => ({
      role: 'model',
      parts: [{ functionCall: { name }, thoughtSignature: 'skip_thought_signature_validator' }],
    }),
    result: () => ({ role: 'user', parts: [{ functionResponse: { name: 'a', response: {} } }] }),
  },
} satisfies Record<string, Wire>;

const schema = { type: 'object', properties: {} };

async function rejection(wire: Wire, history: object[], tools = [{ name: 'a', schema: schema as object }]) {
  const server = await startModelServer({ models: [model] });
  onTestFinished(() => server.close());
  const body = JSON.stringify({ model, ...wire.body([wire.user('Hi'), ...history], tools) });
  const response = await fetch(`${server.url}/${wire.path}`, { method: 'POST', body });
  await response.text();
  return [response.status, ...server.rejections].join(' ');
}

const exchange = (wire: Wire, id: string) => [wire.call(id), wire.result(id)];

describe.each<[string, Wire]>(Object.entries(wires))('%s', (_name, wire) => {
  test('accepts a call with its result', async () => {
    expect(await rejection(wire, exchange(wire, 'x'))).toBe('200');
  });

  test.each([
    ['Invalid tool name', [{ name: 'a b', schema }]],
    ['Invalid tool name', [{ name: 'a'.repeat(65), schema }]],
    ['Too many tools', Array.from({ length: 129 }, (_, index) => ({ name: `t${index}`, schema }))],
    ['root must be an object', [{ name: 'a', schema: { type: 'string' } }]],
    ['at the schema root', [{ name: 'a', schema: { ...schema, anyOf: [] } }]],
    ['missing items', [{ name: 'a', schema: { ...schema, properties: { list: { type: 'array' } } } }]],
    ['is not defined', [{ name: 'a', schema: { ...schema, required: ['b'] } }]],
  ])('rejects tools: %s', async (reason, tools) => {
    expect(await rejection(wire, [], tools)).toMatch(new RegExp(`^400 .*${reason}`));
  });

  test.each([
    ['has no result', [wire.call('x'), wire.user('Well?')]],
    ['has no call', [wire.result('x')]],
    ['Invalid tool name', [wire.call('x', 'a b'), wire.result('x')]],
  ])('rejects history: %s', async (reason, history) => {
    expect(await rejection(wire, history)).toContain(reason);
  });
});

const { chat, responses, anthropic, gemini } = wires;
const text = { type: 'text', text: 'a' };
const claudeSaid = (...content: object[]) => [{ role: 'assistant', content }, anthropic.user('On')];
const geminiSaid = (part: object) => [{ role: 'model', parts: [part] }, gemini.result()];
const gptSaid = { role: 'assistant', content: 'a' };

test.each<[keyof typeof wires, string, object[]]>([
  ['chat', 'maximum length is 40', exchange(chat, 'x'.repeat(41))],
  ['chat', 'must alternate', [chat.user('Again')]],
  ['chat', 'must have content', [{ role: 'assistant', content: '' }]],
  ['responses', 'maximum length is 64', exchange(responses, 'x'.repeat(65))],
  ['responses', 'not persisted', [{ type: 'item_reference', id: 'a' }]],
  ['responses', 'not persisted', [{ type: 'reasoning', id: 'a' }, gptSaid]],
  ['responses', 'could not be verified', [{ type: 'reasoning', encrypted_content: 'foreign' }, gptSaid]],
  ['responses', 'required following item', [{ type: 'reasoning', encrypted_content: 'a' }]],
  ['anthropic', 'Invalid tool_use id', exchange(anthropic, 'a.b')],
  ['anthropic', 'Invalid tool_use id', exchange(anthropic, 'x'.repeat(65))],
  ['anthropic', 'ids must be unique', [...exchange(anthropic, 'x'), ...exchange(anthropic, 'x')]],
  ['anthropic', 'non-whitespace', [anthropic.user(' ')]],
  ['anthropic', 'surrogate', [anthropic.user('\ud83d')]],
  ['anthropic', 'non-empty content', claudeSaid()],
  ['anthropic', 'should be an object', claudeSaid({ type: 'tool_use', id: 'x', name: 'a', input: [] })],
  ['anthropic', 'Invalid `signature`', claudeSaid({ type: 'thinking', thinking: 'a', signature: 'foreign' }, text)],
  ['anthropic', 'maximum of 4', claudeSaid(...Array.from({ length: 5 }, () => ({ ...text, cache_control: {} })))],
  ['anthropic', 'must end with a user', [{ role: 'assistant', content: [text] }]],
  ['gemini', 'empty text', [gemini.user('')]],
  ['gemini', 'missing a thought_signature', geminiSaid({ functionCall: { name: 'a' } })],
  ['gemini', 'Corrupted', geminiSaid({ functionCall: { name: 'a' }, thoughtSignature: 'foreign' })],
  ['gemini', 'should be an object', geminiSaid({ functionCall: { name: 'a', args: 'text' } })],
  ['gemini', 'immediately after', [{ role: 'model', parts: [text] }, ...exchange(gemini, 'x')]],
])('%s rejects: %s', async (name, reason, history) => {
  expect(await rejection(wires[name], history)).toContain(reason);
});
