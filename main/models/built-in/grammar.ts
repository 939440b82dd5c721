import { asList, asSchema, isRecord, type Schema } from '../../../preload/contract/json-schema.ts';

const SCALARS = ['string', 'number', 'boolean', 'null'];
const ANYTHING: Schema = {
  oneOf: [{ type: SCALARS }, { type: 'array' }, { type: 'object', additionalProperties: true }],
};

function pick(schema: Schema, ...names: string[]): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([name]) => names.includes(name)));
}

function objectOf(schema: Schema): Schema {
  const { additionalProperties: more } = schema;
  const entries = Object.entries(asSchema(schema.properties)).map(([name, value]) => {
    const property = asSchema(value);
    if (asList(schema.required).includes(name)) return [name, toGrammar(property)];
    return [name, { oneOf: [{ type: 'null' }, shapeOf(property)], ...pick(property, 'description') }];
  });
  const isOpen = more === true || (more === undefined && !schema.properties);
  return {
    type: 'object',
    properties: Object.fromEntries(entries),
    ...(isRecord(more) ? { additionalProperties: toGrammar(more) } : isOpen && { additionalProperties: true }),
  };
}

function shapeOf(schema: Schema): Schema {
  const { type, anyOf, enum: values } = schema;
  if (Array.isArray(values) && values.every((value) => value === null || typeof value !== 'object'))
    return { enum: values };
  if (Array.isArray(anyOf) && !schema.properties) {
    const { anyOf: _alternatives, description: _said, ...shared } = schema;
    return { oneOf: anyOf.map((each) => toGrammar({ ...shared, ...asSchema(each) })) };
  }
  if (Array.isArray(type)) return { oneOf: type.map((each: unknown) => shapeOf({ ...schema, type: each })) };
  if (type === 'object') return objectOf(schema);
  if (type === 'array')
    return { ...pick(schema, 'type', 'minItems', 'maxItems'), items: toGrammar(asSchema(schema.items)) };
  return type === undefined ? ANYTHING : pick(schema, 'type', 'minLength', 'maxLength');
}

/**
 * A normalised schema in the dialect from which node-llama-cpp makes a grammar. That has no `anyOf`, takes a schema
 * without a type for null, and makes the model write every property, so an optional one may be null.
 */
export function toGrammar(schema: Schema): Schema {
  return { ...shapeOf(schema), ...pick(schema, 'description') };
}

function alternativesOf(schema: Schema): Schema[] {
  return [schema, ...asList(schema.anyOf).map(asSchema).flatMap(alternativesOf)];
}

/** Takes out the nulls that stand for properties left out. */
export function withoutGaps(value: unknown, schema: Schema): unknown {
  const shapes = alternativesOf(schema);
  if (Array.isArray(value)) {
    return value.map((item) => withoutGaps(item, { anyOf: shapes.map(({ items }) => items) }));
  }
  if (!isRecord(value)) return value;
  const names = Object.keys(value);
  const fits = ({ properties }: Schema): boolean =>
    isRecord(properties) && Object.keys(properties).every((name) => names.includes(name));
  const width = ({ properties }: Schema): number => Object.keys(asSchema(properties)).length;
  const shape = shapes.filter(fits).toSorted((a, b) => width(b) - width(a))[0] ?? schema;
  const properties = asSchema(shape.properties);
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, item]) => {
      if (!Object.hasOwn(properties, name)) return [[name, withoutGaps(item, asSchema(shape.additionalProperties))]];
      if (item === null && !asList(shape.required).includes(name)) return [];
      return [[name, withoutGaps(item, asSchema(properties[name]))]];
    }),
  );
}
