import { createHash, randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Ajv2020 } from 'ajv/dist/2020.js';

/** What a request says, in the same shape for every wire format. */
export interface Conversation {
  system: string;
  tools: string[];
  messages: { role: 'user' | 'assistant' | 'tool'; text: string }[];
}

/** Writes one reply. Each function returns the server-sent events for its piece. */
export interface Writer {
  start(): string;
  reasoning(text: string): string;
  text(delta: string): string;
  call(name: string, input: string): string;
  finish(cut: boolean): string;
  overloaded(): string;
}

/** One provider's API. `Body` is what a correct client sends; `check` and `read` throw on anything else. */
export interface Format<Body = unknown> {
  key(headers: IncomingHttpHeaders): unknown;
  wrongKey(key: string): Rejection;
  error(status: number, message: string): object;
  list(models: string[], query: URLSearchParams): object;
  read(body: Body): Conversation;
  check(body: Body, model: string): void;
  writer(body: Body, model: string): Writer;
}

export interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  enum?: unknown[];
  pattern?: string;
  maxLength?: number;
  $ref?: string;
  additionalProperties?: boolean | Schema;
}

export class Rejection extends Error {
  readonly status: number;

  constructor(message: string, status = 400) {
    super(message);
    this.status = status;
  }
}

/** What every reply reports as its usage. */
export const tokens = { fresh: 30, cached: 70, output: 5 };

/** Small, so that a client that ignores paging misses models. */
export const pageSize = 2;

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Rejection(message);
}

export function event(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

export function namedEvent(type: string, data: object = {}): string {
  return `event: ${type}\n${event({ type, ...data })}`;
}

export function newId(prefix: string): string {
  return prefix + randomBytes(12).toString('hex');
}

/** Derived rather than remembered, so that a chat stays valid across a restart of the server. */
export function sign(model: string, content: string): string {
  return createHash('sha256').update(`${model}\n${content}`).digest('hex');
}

export function halves(text: string): string[] {
  const middle = Math.ceil(text.length / 2);
  return [text.slice(0, middle), text.slice(middle)];
}

export function textOf(content: string | { text?: string }[] | null | undefined): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');
}

export function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function checkToolName(name: string): void {
  demand(/^[\w-]{1,64}$/.test(name), `Invalid tool name '${name}': it must match ^[a-zA-Z0-9_-]{1,64}$`);
}

interface ToolChecks {
  name?: (name: string) => void;
  /** For each schema within a tool's. */
  schema?: (schema: Schema) => void;
}

const ajv = new Ajv2020();
/** The same tools come with every request, and the benchmarks time those. */
const validSchemas = new Set<string>();

export function checkTools(tools: { name: string; schema: Schema }[], checks: ToolChecks = {}): void {
  demand(tools.length <= 128, `Too many tools: at most 128 are allowed, but got ${tools.length}`);
  demand(new Set(tools.map((tool) => tool.name)).size === tools.length, 'Tool names must be unique');
  for (const { name, schema } of tools) {
    (checks.name ?? checkToolName)(name);
    demand(schema.type === 'object' && schema.properties, `${name}: the schema root must be an object with properties`);
    const combined = schema.oneOf ?? schema.anyOf ?? schema.allOf ?? schema.enum;
    demand(!combined, `${name}: no oneOf, anyOf, allOf or enum at the schema root`);
    checkSchema(name, schema, checks);
    const json = JSON.stringify(schema);
    if (!validSchemas.has(json)) {
      const { $schema: _dialect, ...rest } = schema as Record<string, unknown>;
      demand(ajv.validateSchema(rest), `${name}: the schema must match JSON Schema draft 2020-12`);
      validSchemas.add(json);
    }
  }
}

function checkSchema(tool: string, schema: Schema, checks: ToolChecks): void {
  const { type, items, properties = {}, required = [], oneOf = [], anyOf = [], allOf = [] } = schema;
  demand(![type].flat().includes('array') || items, `${tool}: array schema missing items`);
  demand(typeof schema.$ref !== 'string', `${tool}: reference to an undefined schema`);
  demand(!/\(\?<?[=!]/.test(schema.pattern ?? ''), `${tool}: regex lookaround is not supported`);
  for (const name of required) demand(name in properties, `${tool}: required property '${name}' is not defined`);
  checks.schema?.(schema);
  for (const child of [
    ...Object.values(properties),
    ...oneOf,
    ...anyOf,
    ...allOf,
    items,
    schema.additionalProperties,
  ]) {
    if (typeof child === 'object') checkSchema(tool, child, checks);
  }
}

/** `url` is a data URL. */
export function checkImage(url: string, types = ['png', 'jpeg', 'gif', 'webp']): void {
  const [head = '', data = ''] = url.split(',');
  const type = /^data:image\/(\w+);base64$/.exec(head)?.[1] ?? '';
  demand(types.includes(type), `Unsupported image type in ${head}`);
  demand(data.length <= 5 * 2 ** 20, 'The image exceeds 5 MB');
  const mark = { png: 'PNG', jpeg: '\xff\xd8', gif: 'GIF', webp: 'WEBP' }[type] ?? '';
  demand(atob(data.slice(0, 16)).includes(mark), 'The image does not match its media type');
}

/** `calls` are those of one reply, and `results` those that directly follow it. */
export function checkAnswered(calls: unknown[], results: unknown[]): void {
  for (const id of results) demand(calls.includes(id), `The tool result ${String(id)} has no call before it`);
  for (const id of calls) demand(results.includes(id), `The tool call ${String(id)} has no result after it`);
  demand(calls.length === results.length, 'Each tool call must have a single result');
}
