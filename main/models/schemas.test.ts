import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PNG } from '../../e2e/support/external-tools.ts';
import { answered, failureOf, setUp, tool, types, user } from '../../e2e/support/providers/harness.ts';
import type { Image } from '../../preload/contract/content.ts';
import { normalise } from './schemas.ts';

const names = fc.constantFrom('a', 'b', 'type', '$filter', '名', 'constructor');
const { schema: anySchema } = fc.letrec((tie) => {
  const child = fc.oneof(
    { maxDepth: 2, depthIdentifier: 'schema' },
    fc.constantFrom({}, true, null, 'string'),
    tie('schema'),
  );
  const children = fc.array(child, { maxLength: 2 });
  const named = fc.dictionary(names, child, { maxKeys: 3 });
  const junk = fc.constantFrom(null, true, -1, 0.5, 1e6, '', 'x', [], [1, 1], {});
  const keywords = {
    type: fc.constantFrom('object', 'array', 'String', 'any', ['array', 'null'], ['object', 'object'], 1),
    properties: fc.oneof(named, junk),
    $defs: named,
    $ref: fc.constantFrom('#', '#/$defs/a', '#/properties/b', '#/%', 'other.json'),
    required: fc.oneof(fc.array(names), junk),
    items: fc.oneof(child, children),
    pattern: fc.constantFrom('\\d+', '^(?!a)', '(', '^a$'),
    ...Object.fromEntries(['anyOf', 'oneOf', 'allOf', 'prefixItems'].map((name) => [name, children])),
    ...Object.fromEntries(
      ['enum', 'const', 'maxLength', 'exclusiveMinimum', 'description'].map((name) => [name, junk]),
    ),
    additionalProperties: child,
  };
  return { schema: fc.record(keywords, { requiredKeys: [] }) };
});

test('references are inlined, alternatives at the root are joined, and what is taken out is described', () => {
  const $defs = { id: { type: 'string', pattern: '\\d' } };
  const oneOf = ['a', 'b'].map((kind) => ({
    properties: { id: { $ref: '#/$defs/id' }, kind: { const: kind }, [kind]: { type: 'array' } },
    required: ['id', kind],
  }));
  const list = { type: 'array', items: {} };
  expect(normalise({ $defs, oneOf }, { grammar: true })).toEqual({
    type: 'object',
    required: ['id'],
    properties: {
      id: { type: 'string', description: '(pattern: "\\\\d")' },
      kind: { anyOf: [{ enum: ['a'] }, { enum: ['b'] }] },
      a: list,
      b: list,
    },
  });
});

test('references that unfold without measure are given up on', () => {
  const levels = Array.from({ length: 9 }, (_, at) => ({
    anyOf: Array.from({ length: 9 }, () => ({ $ref: `#/levels/${at + 1}` })),
  }));
  expect(() => normalise({ levels, properties: { a: levels[0] } }, {})).toThrow(/too large/);
});

describe.each(types)('%s', (type) => {
  test('accepts whatever schema a tool has', async () => {
    const { ask, server } = await setUp();
    const property = fc.asyncProperty(fc.array(anySchema, { minLength: 10, maxLength: 10 }), async (schemas) => {
      const tools = schemas.map((schema, at) => ({
        ...tool(`t${at}`),
        inputSchema: { ...(schema as object), type: 'object' },
      }));
      await ask(type, { tools });
      expect(server.requests.at(-1)?.tools).toHaveLength(10);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  const image = (data: string, mediaType = 'image/png'): Image => ({ type: 'image', mediaType, data });

  test('takes images in messages and results', async () => {
    const { ask, server } = await setUp();
    server.script({
      calls: [
        ['read_file', {}],
        ['list_dir', {}],
      ],
    });
    const images = [image(PNG), image(btoa('GIF89a......'), 'image/gif')];
    const history = [user('Look'), ...answered(type, await ask(type)), user('And?')];
    await ask(type, {
      messages: history.map((message) => (message.role === 'assistant' ? message : { ...message, images })),
    });
    expect(JSON.stringify(server.requests[1].body).split(PNG)).toHaveLength(5);
  });

  test('goes on without images that it rejects, but not when they were not the cause', async () => {
    const { ask, server } = await setUp();
    const notices: string[] = [];
    const look = () =>
      ask(type, {
        messages: [{ role: 'user', text: 'Look', images: [image(PNG)] }],
        onNotice: (text) => notices.push(text),
      });
    server.script({ status: 400 }, { status: 400 }, { status: 500, message: 'image input is not supported' });
    await failureOf(look());
    await look();
    await look();
    expect(server.requests.map(({ body }) => JSON.stringify(body).includes(PNG))).toEqual([
      true,
      false,
      true,
      false,
      false,
    ]);
    expect(server.requests[4].messages[0].text).toMatch(/left out/);
    expect(notices).toHaveLength(1);
  });
});

test.each([
  "Invalid schema for function 'b': no",
  'tools.1.custom.input_schema: no',
  'GenerateContentRequest.tools[0].function_declarations[1].parameters: no',
])('a tool that the provider blames costs only itself: %s', async (message) => {
  const { ask, server } = await setUp();
  const notices: string[] = [];
  server.script({ status: 400, message });
  await ask('openai', {
    tools: ['a', 'b'].map((name) => ({ ...tool(name), external: {} })),
    onNotice: (text) => notices.push(text),
  });
  expect([server.requests[1].tools, notices]).toEqual([['a'], [expect.stringContaining('not offered b')]]);
});
