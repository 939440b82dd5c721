import { messageOf } from '../../preload/contract/errors.ts';
import { asSchema, isRecord, resolveReference, type Schema } from '../../preload/contract/json-schema.ts';
import { plainRoot, rules, type SchemaQuirks } from './schema-rules.ts';

const MAX_DEPTH = 20;
/** A few references can unfold into millions of schemas. */
const MAX_NODES = 10_000;
const MAX_LENGTH = 200_000;
const TOO_LARGE = 'its schema is too large';

/** A tool's schema in a form that the provider accepts. It may admit more than the original. Throws if there is none. */
export function normalise(root: Schema, quirks: SchemaQuirks): Schema {
  let nodes = 0;

  /** `open` holds the schemas that this one is inside of. One that recurs is left open. */
  function visit(value: unknown, open: readonly Schema[]): Schema {
    if (++nodes > MAX_NODES) throw new Error(TOO_LARGE);
    if (!isRecord(value)) return {};
    if (open.includes(value) || open.length > MAX_DEPTH) return value.type === 'object' ? { type: 'object' } : {};
    const child = (each: unknown): Schema => visit(each, [...open, value]);
    const schema = { ...value };
    for (const name of ['allOf', 'anyOf', 'oneOf', 'prefixItems', 'items']) {
      const list = schema[name];
      schema[name] = Array.isArray(list)
        ? list.map(child)
        : name === 'items' && isRecord(list)
          ? child(list)
          : undefined;
      if (schema[name] === undefined) delete schema[name];
    }
    if (isRecord(value.additionalProperties)) schema.additionalProperties = child(value.additionalProperties);
    if ('properties' in value) {
      const properties = Object.entries(asSchema(value.properties));
      schema.properties = Object.fromEntries(properties.map(([name, property]) => [name, child(property)]));
    }
    const target = resolveReference(value.$ref, root);
    if (target) schema.allOf = [child(target), schema.allOf ?? []].flat();
    return rules.reduce((result, rule) => rule(result, quirks), schema);
  }

  const json = JSON.stringify(plainRoot(visit(root, [])), (_key, value: unknown) =>
    typeof value === 'string' ? value.toWellFormed() : value,
  );
  if (json.length > MAX_LENGTH) throw new Error(TOO_LARGE);
  return JSON.parse(json) as Schema;
}

/** The schemas that one model is sent, each made once. */
export class WireSchemas {
  readonly #quirks: SchemaQuirks;
  readonly #known = new WeakMap<Schema, Schema | string>();

  constructor(quirks: SchemaQuirks) {
    this.#quirks = quirks;
  }

  /** The schema to send, or why there is none. */
  of(original: Schema): Schema | string {
    let known = this.#known.get(original);
    if (known) return known;
    try {
      known = normalise(original, this.#quirks);
    } catch (error) {
      known = messageOf(error);
    }
    this.#known.set(original, known);
    return known;
  }

  refuse(original: Schema): void {
    this.#known.set(original, 'the provider rejects its definition');
  }
}
