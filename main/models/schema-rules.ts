import { asList, asSchema, isRecord, mergeSchemas, type Schema } from '../../preload/contract/json-schema.ts';

/** What a provider cannot take in a tool's schema, besides what none can. */
export interface SchemaQuirks {
  /** It compiles schemas to a grammar, as llama.cpp does, and fails on most patterns and on large bounds. */
  grammar?: true;
  /** Its schemas have no `const`, and `enum` only for strings. */
  stringEnums?: true;
  /** What the name of a property must match. */
  propertyNames?: RegExp;
}

/** Changes one schema, whose children have been through all the rules. */
type Rule = (schema: Schema, quirks: SchemaQuirks) => Schema;

const TYPES = new Set<unknown>(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const MAX_GRAMMAR_BOUND = 100;
const BOUNDS = ['minLength', 'maxLength', 'minItems', 'maxItems'];

const isText = (value: unknown): value is string => typeof value === 'string';
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
const isFilled = (value: unknown): boolean => asList(value).length > 0;

/** The keywords that are sent, with the values that they may have. */
const keywords = new Map<string, (value: unknown) => boolean>([
  ...['title', 'description', 'format', 'pattern'].map((name) => [name, isText] as const),
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'].map((name) => [name, Number.isFinite] as const),
  ...BOUNDS.map((name) => [name, isCount] as const),
  ...['enum', 'anyOf', 'required'].map((name) => [name, isFilled] as const),
  ...['properties', 'items'].map((name) => [name, isRecord] as const),
  ...['type', 'default'].map((name) => [name, (value: unknown) => value !== undefined] as const),
  ['additionalProperties', (value) => typeof value === 'boolean' || isRecord(value)],
]);

function without(schema: Schema, names: readonly string[]): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([name]) => !names.includes(name)));
}

/** The call is checked against the original, so the model should still hear of what is taken out. */
function described(schema: Schema, sentence: string): Schema {
  return { ...schema, description: [schema.description, sentence].filter(isText).join(' ') };
}

function intoDescription(schema: Schema, names: readonly string[]): Schema {
  const said = names.filter((name) => name in schema).map((name) => `${name}: ${JSON.stringify(schema[name])}`);
  return said.length > 0 ? described(without(schema, names), `(${said.join(', ')})`) : schema;
}

function hasType({ type }: Schema, name: string): boolean {
  return [type].flat().includes(name);
}

function isPortablePattern(pattern: unknown): boolean {
  try {
    // Providers check patterns with engines that lack look-around, back-references and Unicode classes.
    return !/\(\?[=!<]|\\[1-9pPk]/.test(new RegExp(String(pattern), 'u').source);
  } catch {
    return false;
  }
}

const mergeAllOf: Rule = ({ allOf, ...rest }) => mergeSchemas([...asList(allOf).map(asSchema), rest]);

const oneOfAsAnyOf: Rule = (schema) => (schema.oneOf ? { anyOf: schema.oneOf, ...schema } : schema);

const constAsEnum: Rule = (schema) => ('const' in schema ? { ...schema, enum: [schema.const] } : schema);

const tupleAsList: Rule = (schema) => {
  const members = asList(schema.prefixItems ?? schema.items);
  return members.length > 0 ? { ...schema, items: { anyOf: members } } : schema;
};

const knownTypes: Rule = (schema) => {
  const given = [schema.type].flat().map((type) => (isText(type) ? type.toLowerCase() : type));
  const types = [...new Set(given.filter((type) => TYPES.has(type)))];
  const implied = isRecord(schema.properties) ? 'object' : isRecord(schema.items) ? 'array' : undefined;
  return { ...schema, type: types.length > 1 ? types : (types[0] ?? implied) };
};

const knownKeywords: Rule = (schema) =>
  Object.fromEntries(Object.entries(schema).filter(([name, value]) => keywords.get(name)?.(value)));

const arraysHaveItems: Rule = (schema) =>
  hasType(schema, 'array') ? { ...schema, items: schema.items ?? {} } : schema;

const portablePatterns: Rule = (schema) =>
  'pattern' in schema && !isPortablePattern(schema.pattern) ? intoDescription(schema, ['pattern']) : schema;

const fitForGrammar: Rule = (schema, { grammar }) =>
  grammar
    ? intoDescription(schema, [
        'pattern',
        'format',
        ...BOUNDS.filter((name) => Number(schema[name]) > MAX_GRAMMAR_BOUND),
      ])
    : schema;

const onlyStringEnums: Rule = (schema, { stringEnums }) =>
  stringEnums && !asList(schema.enum).every((value) => isText(value) && value)
    ? intoDescription(schema, ['enum'])
    : schema;

const legalPropertyNames: Rule = (schema, { propertyNames }) => {
  const properties = asSchema(schema.properties);
  const odd = Object.keys(properties).filter((name) => propertyNames && !propertyNames.test(name));
  if (odd.length === 0) return schema;
  const lines = odd.map((name) => {
    const need = asList(schema.required).includes(name) ? 'needs' : 'takes';
    return `It also ${need} the property ${JSON.stringify(name)}: ${JSON.stringify(properties[name])}.`;
  });
  return described({ ...schema, properties: without(properties, odd), additionalProperties: true }, lines.join(' '));
};

const requiredExist: Rule = (schema) => {
  const properties = asSchema(schema.properties);
  const required = [...new Set(asList(schema.required))].filter(
    (name) => isText(name) && Object.hasOwn(properties, name),
  );
  return required.length > 0 ? { ...schema, required } : without(schema, ['required']);
};

/** For every schema within a tool's, in this order. */
export const rules: Rule[] = [
  mergeAllOf,
  oneOfAsAnyOf,
  constAsEnum,
  tupleAsList,
  knownTypes,
  knownKeywords,
  arraysHaveItems,
  portablePatterns,
  fitForGrammar,
  onlyStringEnums,
  legalPropertyNames,
  requiredExist,
];

/** The root must be a plain object. Of alternatives, it gets every property, and requires those that all require. */
export function plainRoot(schema: Schema): Schema {
  if (schema.type !== undefined && !hasType(schema, 'object')) throw new Error('its input is not an object');
  const alternatives = asList(schema.anyOf).map(asSchema).map(flatten);
  const variants = Map.groupBy(
    alternatives.flatMap(({ properties }) => Object.entries(asSchema(properties))),
    ([name]) => name,
  );
  const properties = Object.fromEntries(
    [...variants].map(([name, entries]) => {
      const distinct = [...new Map(entries.map(([, each]) => [JSON.stringify(each), each])).values()];
      return [name, distinct.length === 1 ? distinct[0] : { anyOf: distinct }];
    }),
  );
  const required = asList(alternatives[0]?.required).filter((name) =>
    alternatives.every((each) => asList(each.required).includes(name)),
  );
  const merged = mergeSchemas([{ type: 'object', properties, required }, without(schema, ['type', 'anyOf', 'enum'])]);
  return requiredExist(merged, {});
}

function flatten(alternative: Schema): Schema {
  return alternative.anyOf ? plainRoot(without(alternative, ['type'])) : alternative;
}
