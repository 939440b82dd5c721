import { isRecord } from '../../../preload/contract/json-schema.ts';

const MAX_NODES = 300;
const MAX_LENGTH = 2000;
/** Keywords that hold a schema or a list of schemas. */
const NESTING = ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf'];
/** Keywords that hold schemas by name. */
const NAMING = ['properties', '$defs', 'definitions'];

/** The names, descriptions and allowed values in a schema. Outer parameters come first, so a limit cuts inner ones. */
export function textOfSchema(schema: unknown): string {
  let text = '';
  const queue = [schema];
  const say = (value: unknown): void => {
    if (typeof value === 'string' && text.length < MAX_LENGTH)
      text += `${value.slice(0, MAX_LENGTH - text.length - 1)} `;
  };
  const visit = (values: readonly unknown[]): number => queue.push(...values.slice(0, MAX_NODES - queue.length));
  for (const node of queue) {
    if (text.length >= MAX_LENGTH) break;
    if (Array.isArray(node)) visit(node);
    else if (!isRecord(node)) say(node);
    else {
      say(node.description);
      say(node.const);
      if (Array.isArray(node.enum)) visit([node.enum]);
      for (const keyword of NESTING) if (node[keyword]) visit([node[keyword]]);
      for (const keyword of NAMING) {
        const members = node[keyword];
        if (!isRecord(members)) continue;
        const names = Object.keys(members).slice(0, MAX_NODES);
        names.forEach(say);
        visit(names.map((name) => members[name]));
      }
    }
  }
  return text;
}
