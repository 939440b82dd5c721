import { z } from 'zod';
import type { CallDetail, CallLabel, CallProgress, CallStatus, CallSummary } from '../../preload/contract/chat.ts';
import type { Effect, Parameter, Preview, ToolInput } from '../../preload/contract/permissions.ts';
import type { Settings } from '../settings/resolve.ts';
import type { ChatShell } from '../terminal/chat-shell.ts';
import type { Terminals } from '../terminal/terminals.ts';

/** What a tool may know of the chat that calls it. */
export interface ToolContext {
  root: string | null;
  settings: () => Settings;
  shell: ChatShell;
  terminals: Pick<Terminals, 'lastUsed' | 'selection'>;
  /** Tells which files a search of a folder must leave out. */
  concealer: (base: string) => (realPath: string) => boolean;
  /** The hash of a file's content when this chat last read or wrote it. */
  seen: (realPath: string) => string | undefined;
}

export interface Run {
  callId: string;
  signal: AbortSignal;
  /** Fires when the user sends the call to the background. */
  background: AbortSignal;
  onProgress: (progress: Omit<CallProgress, 'callId'>) => void;
}

export interface ToolResult extends CallDetail {
  /** `ok` unless it says otherwise. */
  status?: CallStatus;
  summary?: CallSummary;
}

/** A call that has said what it would do, and has done nothing yet. */
export interface PreparedCall {
  effects: Effect[];
  label: CallLabel;
  /** The card's title. */
  question: string;
  explanation?: string;
  /** Stands for what the preview rests on besides the effects. If it changes while the card waits, Belay asks again. */
  basis?: () => string;
  /** Made only when the user is asked. It throws if the call is bound to fail. */
  preview: () => Preview | Promise<Preview>;
  run: (run: Run) => Promise<ToolResult>;
}

export interface Tool {
  /** What the model calls it. */
  name: string;
  /** What users' files call it: `set/name`, then any older names. */
  references: string[];
  description: string;
  readOnly: boolean;
  inputSchema: Record<string, unknown>;
  parameters: Parameter[];
  /** Throws if the input does not fit the schema. */
  prepare: (input: ToolInput, context: ToolContext) => PreparedCall;
}

interface Definition<Shape extends z.ZodRawShape> extends Pick<
  Tool,
  'name' | 'references' | 'description' | 'readOnly'
> {
  input: Shape;
  prepare: (input: z.infer<z.ZodObject<Shape>>, context: ToolContext) => PreparedCall;
}

export function defineTool<Shape extends z.ZodRawShape>({ input, prepare, ...traits }: Definition<Shape>): Tool {
  const schema = z.object(input);
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(schema, {
    io: 'input',
    // Bounds cost tokens, and some servers cannot compile them. The call is checked against them all the same.
    override: ({ jsonSchema }) => {
      for (const keyword of ['minimum', 'maximum', 'minLength', 'maxLength']) delete jsonSchema[keyword];
    },
  });
  const types: Record<string, Parameter['type']> = { integer: 'number', number: 'number', boolean: 'boolean' };
  const parameters = Object.entries(inputSchema.properties ?? {}).map(([name, property]) => ({
    name,
    type: (typeof property === 'object' && types[String(property.type)]) || 'string',
    required: inputSchema.required?.includes(name) ?? false,
  }));
  return {
    ...traits,
    inputSchema,
    parameters,
    prepare: (given, context) => {
      const { data, error } = schema.safeParse(given);
      if (data) return prepare(data, context);
      throw new Error(
        `Invalid parameters. ${error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ')}`,
      );
    },
  };
}

/** Every name by which a setting may refer to a tool. */
export function namesOf({ name, references }: Tool): string[] {
  return [name, ...references.flatMap((reference) => [reference, reference.slice(reference.indexOf('/') + 1)])];
}
