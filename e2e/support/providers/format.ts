import { createHash, randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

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

export function checkTools(tools: { name: string; schema: Schema }[], checkName = checkToolName): void {
  demand(tools.length <= 128, `Too many tools: at most 128 are allowed, but got ${tools.length}`);
  demand(new Set(tools.map((tool) => tool.name)).size === tools.length, 'Tool names must be unique');
  for (const { name, schema } of tools) {
    checkName(name);
    demand(schema.type === 'object' && schema.properties, `${name}: the schema root must be an object with properties`);
    demand(!(schema.oneOf ?? schema.anyOf ?? schema.allOf), `${name}: no oneOf, anyOf or allOf at the schema root`);
    checkSchema(name, schema);
  }
}

function checkSchema(tool: string, schema: Schema): void {
  const { type, items, properties = {}, required = [], oneOf = [], anyOf = [], allOf = [] } = schema;
  demand(type !== 'array' || items, `${tool}: array schema missing items`);
  for (const name of required) demand(name in properties, `${tool}: required property '${name}' is not defined`);
  for (const child of [...Object.values(properties), ...oneOf, ...anyOf, ...allOf, ...(items ? [items] : [])]) {
    checkSchema(tool, child);
  }
}

/** `calls` are those of one reply, and `results` those that directly follow it. */
export function checkAnswered(calls: unknown[], results: unknown[]): void {
  for (const id of results) demand(calls.includes(id), `The tool result ${String(id)} has no call before it`);
  for (const id of calls) demand(results.includes(id), `The tool call ${String(id)} has no result after it`);
  demand(calls.length === results.length, 'Each tool call must have a single result');
}
