import type { Message, ModelRequest, ToolDefinition } from '../../models/request.ts';

/** A message of the model's history, with what compaction must know of it. */
export interface Item {
  /**
   * A `request` is the user's word in the last turn, and `said` in an earlier one. `output` is what a tool gave,
   * whatever its role. `notes` is a summary, and an `aside` is a remark of Belay's.
   */
  kind: 'request' | 'said' | 'reply' | 'output' | 'guidance' | 'notes' | 'aside';
  message: Message;
  /** The files that count as read because of it. */
  paths?: string[];
}

const BYTES_PER_TOKEN = 4;
const PER_MESSAGE = 8;
const PER_IMAGE = 1500;

/** By bytes, since other scripts take more tokens for each character. */
export function tokensOf(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

const weights = new WeakMap<object, number>();

function remembered(key: object, weigh: () => number): number {
  const weight = weights.get(key) ?? weigh();
  weights.set(key, weight);
  return weight;
}

export function sum<Each>(list: readonly Each[], count: (each: Each) => number): number {
  return list.reduce((total, each) => total + count(each), 0);
}

export function weightOf({ message }: Item): number {
  return remembered(message, () =>
    message.role === 'assistant'
      ? sum(message.parts, (part) => PER_MESSAGE + tokensOf(part.type === 'call' ? part.name + part.input : part.text))
      : PER_MESSAGE + tokensOf(message.text) + (message.images?.length ?? 0) * PER_IMAGE,
  );
}

/** Of what a request holds besides its messages. */
export function overheadOf({ system, tools }: Pick<ModelRequest, 'system' | 'tools'>): number {
  const ofTool = (tool: ToolDefinition): number =>
    remembered(tool, () => PER_MESSAGE + tokensOf(tool.name + tool.description + JSON.stringify(tool.inputSchema)));
  return tokensOf(system) + sum(tools, ofTool);
}

/** Keeps both ends, where errors and closing tags are, and puts `gap` between them. */
export function clip(text: string, tokens: number, gap = ' […] '): string {
  const whole = tokensOf(text);
  if (whole <= tokens) return text;
  const bytes = Buffer.from(text);
  const half = Math.max(0, Math.floor((tokens * BYTES_PER_TOKEN - Buffer.byteLength(gap)) / 2));
  const start = bytes.toString('utf8', 0, half).replace(/\uFFFD$/, '');
  return start + gap + bytes.toString('utf8', bytes.length - half).replace(/^\uFFFD{1,3}/, '');
}

export function aside(text: string): Item {
  return { kind: 'aside', message: { role: 'user', text } };
}

/** What the model wrote for the user. */
export function textOf(message: Message): string {
  if (message.role !== 'assistant') return message.text;
  return message.parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
}
