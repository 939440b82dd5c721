import { asList, asSchema, mergeSchemas, resolveReference, type Schema } from '../../preload/contract/json-schema.ts';
import type { Choice, Parameter } from '../../preload/contract/permissions.ts';

/** A schema can refer to itself. Past these bounds a value is edited as JSON. */
const MAX_DEPTH = 5;
const MAX_STEPS = 5000;

const plainTypes = new Map<unknown, 'string' | 'number' | 'boolean'>([
  ['string', 'string'],
  ['number', 'number'],
  ['integer', 'number'],
  ['boolean', 'boolean'],
]);

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function alternativesOf({ anyOf, oneOf }: Schema): Schema[] {
  return asList(anyOf ?? oneOf)
    .map(asSchema)
    .filter(({ type }) => type !== 'null');
}

function choicesOf(schema: Schema): Choice[] | undefined {
  const choice = (value: unknown, title: unknown): Choice => ({
    value,
    label: textOf(title) ?? textOf(value) ?? JSON.stringify(value),
  });
  if (Array.isArray(schema.enum)) return schema.enum.map((value, at) => choice(value, asList(schema.enumNames)[at]));
  const alternatives = 'const' in schema ? [schema] : alternativesOf(schema);
  if (alternatives.length === 0 || !alternatives.every((each) => 'const' in each)) return undefined;
  return alternatives.map((each) => choice(each.const, each.title));
}

/** The fields of a form for the input that a schema describes. */
export function parametersOf(root: Schema): Parameter[] {
  let steps = 0;

  /** Sees through references, `allOf`, and "this or null". */
  function unwrap(value: unknown, depth = 0): Schema {
    const schema = asSchema(value);
    if (++steps > MAX_STEPS || depth > MAX_DEPTH) return {};
    const alternatives = alternativesOf(schema);
    const parts = [resolveReference(schema.$ref, root), ...asList(schema.allOf)];
    if (alternatives.length === 1) parts.push(...alternatives);
    return mergeSchemas([...parts.filter(Boolean).map((part) => unwrap(part, depth + 1)), schema]);
  }

  function fieldsOf({ properties, required }: Schema, depth: number): Parameter[] {
    return Object.entries(asSchema(properties)).map(([name, property]) =>
      fieldOf(name, unwrap(property), asList(required).includes(name), depth),
    );
  }

  function fieldOf(name: string, schema: Schema, required: boolean, depth: number): Parameter {
    const [title, description, format] = [schema.title, schema.description, schema.format].map(textOf);
    const field = { name, required, title, description, format, default: schema.default };
    const choices = choicesOf(schema);
    if (choices) return { ...field, type: 'choice', choices };
    const types = [schema.type].flat().filter((type) => type !== 'null');
    const type = types.length === 1 && depth < MAX_DEPTH ? types[0] : undefined;
    if (type === 'array') {
      return { ...field, type: 'list', item: fieldOf(name, unwrap(schema.items), true, depth + 1) };
    }
    const fields = type === 'object' ? fieldsOf(schema, depth + 1) : [];
    return fields.length > 0
      ? { ...field, type: 'object', fields }
      : { ...field, type: plainTypes.get(type) ?? 'json' };
  }

  return fieldsOf(unwrap(root), 0);
}
