import { Ajv } from 'ajv';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asList, asSchema, type Schema } from '../../../preload/contract/json-schema.ts';
import { normalise } from '../schemas.ts';
import { toGrammar, withoutGaps } from './grammar.ts';
import { toHistory } from './history.ts';

const { object: schemas } = fc.letrec<{ any: Schema; object: Schema }>((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom<Schema>(
      {},
      { type: 'string' },
      { type: ['integer', 'null'] },
      { type: 'string', enum: ['a', 'b'] },
      { type: 'object' },
      { type: 'object', additionalProperties: { type: 'boolean' } },
    ),
    tie('any').map((items) => ({ type: 'array', items })),
    tie('object').map((object) => ({ anyOf: [{ type: 'string' }, object] })),
    tie('object'),
  ),
  object: fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.tuple(tie('any'), fc.boolean())).map((fields) => ({
    type: 'object',
    properties: Object.fromEntries(Object.entries(fields).map(([name, [schema]]) => [name, schema])),
    required: Object.keys(fields).filter((name) => fields[name]?.[1]),
  })),
}));

/** What node-llama-cpp lets a model write. */
function written(grammar: Schema): fc.Arbitrary<unknown> {
  const { oneOf, enum: values, type, items, properties } = grammar;
  if (oneOf) return fc.oneof(...asList(oneOf).map(asSchema).map(written));
  if (values) return fc.constantFrom(...asList(values));
  if (type === 'array') return fc.array(written(asSchema(items)), { maxLength: 2 });
  if (type === 'object') {
    const fields = Object.entries(asSchema(properties)).map(([name, each]) => [name, written(asSchema(each))]);
    return fc.record(Object.fromEntries(fields));
  }
  const samples: Record<string, unknown> = { string: 'x', number: 1.5, integer: 1, boolean: true };
  return fc.constantFrom(...[type].flat().map((each) => samples[String(each)] ?? null));
}

test('whatever the grammar lets a model write fits the tool’s own schema', async () => {
  const ajv = new Ajv({ strict: false });
  const cases = schemas.chain((original) => {
    const wire = normalise(original, { grammar: true });
    return written(toGrammar(wire)).map((value) => [original, withoutGaps(value, wire)] as const);
  });
  await fc.assert(
    fc.property(cases, ([original, value]) => {
      expect(ajv.validate(original, value)).toBe(true);
    }),
    { seed: 1, numRuns: 80 },
  );
});

test('an optional property can be left out, and a required null stays', () => {
  const schema = { type: 'object', properties: { a: { type: 'null' }, b: { type: 'string' } }, required: ['a'] };
  expect(toGrammar(schema).properties).toEqual({
    a: { type: 'null' },
    b: { oneOf: [{ type: 'null' }, { type: 'string' }] },
  });
  expect(withoutGaps({ a: null, b: null }, schema)).toEqual({ a: null });
});

test('the steps of a turn become one response, whose calls hold their results', () => {
  const call = (toolCallId: string) => ({ type: 'tool-call', toolCallId, toolName: 'read', input: {} }) as const;
  const result = (id: string) => ({ ...call(id), type: 'tool-result', output: { type: 'text', value: id } }) as const;
  const history = toHistory([
    { role: 'user', content: [{ type: 'text', text: 'Go' }] },
    { role: 'assistant', content: [{ type: 'text', text: 'So.' }, call('a'), call('b')] },
    { role: 'tool', content: [result('a'), result('b')] },
    { role: 'assistant', content: [call('c')] },
    { role: 'tool', content: [result('c')] },
  ]);
  const calls = [true, false, true].map((startsNewChunk, index) => ({ result: 'abc'[index], startsNewChunk }));
  expect(history).toMatchObject([{ text: 'Go' }, { type: 'model', response: ['So.', ...calls] }]);
});
