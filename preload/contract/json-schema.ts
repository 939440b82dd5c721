/** A JSON Schema from outside, in which any keyword may hold anything. */
export type Schema = Record<string, unknown>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asSchema(value: unknown): Schema {
  return isRecord(value) ? value : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** What a `$ref` points to within its own schema. Nothing is ever fetched. */
export function resolveReference(reference: unknown, root: Schema): Schema | undefined {
  if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
  let found: unknown = root;
  try {
    for (const step of decodeURIComponent(reference).split('/').slice(1)) {
      const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
      found = Object.getOwnPropertyDescriptor(found, key)?.value;
    }
  } catch {
    return undefined;
  }
  return isRecord(found) ? found : undefined;
}

/** One schema with the keywords and properties of all. Where they differ, the last counts. */
export function mergeSchemas(schemas: readonly Schema[]): Schema {
  const merged: Schema = Object.fromEntries(schemas.flatMap((schema) => Object.entries(schema)));
  if (merged.properties)
    merged.properties = Object.fromEntries(schemas.flatMap(({ properties }) => Object.entries(asSchema(properties))));
  if (merged.required) merged.required = [...new Set(schemas.flatMap(({ required }) => asList(required)))];
  return merged;
}
