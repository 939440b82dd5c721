import { z } from 'zod';
import type { CallDetail, CallLabel, CallProgress, CallStatus, CallSummary } from '../../preload/contract/chat.ts';
import type { Effect, Parameter, Preview, ToolInput, Verdict } from '../../preload/contract/permissions.ts';
import type { Environment } from '../processes/environment.ts';
import { onFirstUse } from '../processes/first-use.ts';
import type { Settings } from '../settings/resolve.ts';
import type { ChatShell } from '../terminal/chat-shell.ts';
import type { Terminals } from '../terminal/terminals.ts';
import type { ChatWeb } from '../web/web.ts';
import type { Codebase } from '../workspace/codebase/codebase.ts';
import type { LanguageServers } from '../workspace/language/language-servers.ts';
import type { ExternalRun, Origin } from './external.ts';
import { parametersOf } from './parameters.ts';

/** What a tool may know of the chat that calls it. */
export interface ToolContext {
  root: string | null;
  settings: () => Settings;
  environment: Environment;
  shell: ChatShell;
  terminals: Pick<Terminals, 'lastUsed' | 'selection'>;
  languageServers: LanguageServers;
  codebase: Pick<Codebase, 'ask'>;
  web: ChatWeb;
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
  /** Has a subagent carry out a task, and gives its answer. */
  delegate: (prompt: string) => Promise<ToolResult>;
  /** Runs a job during which a server or an extension may report to the chat, and ask of it. */
  serve: <Value>(origin: Origin, job: (chat: Omit<ExternalRun, 'signal'>) => Promise<Value>) => Promise<Value>;
}

/** What a tool gets once its call has passed the gate. */
export interface AllowedRun extends Run {
  /** Where the recorded decision says that its command runs. */
  runs: Verdict['runs'];
  /** Has effects that came to light during the run judged and, if need be, confirmed. */
  permit: (more: FurtherStep) => Promise<Permission>;
}

interface FurtherStep extends Pick<PreparedCall, 'question' | 'preview'> {
  /** One whose subject the user has confirmed in this call does not ask again. */
  effects: Extract<Effect, { subject: string }>[];
}

interface Permission {
  /** The subjects of the effects that must not happen. */
  refused: string[];
  /** What the user wants in their place. */
  instead?: string;
}

export interface ToolResult extends CallDetail {
  /** `ok` unless it says otherwise. */
  status?: CallStatus;
  summary?: CallSummary;
  /** Passages that a page hid from human readers. They are for the response card, and are not logged. */
  hidden?: string[];
}

export type CallResult = ToolResult & { status: CallStatus };

/** As much of an error as its row shows. */
export function firstLine(message: string): string | undefined {
  return message.split('\n', 1)[0]?.slice(0, 300);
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
  run: (run: AllowedRun) => Promise<ToolResult>;
  /**
   * What passing its result or its error to the model amounts to. It is asked after the run, and unless the gate allows
   * these effects, the user reviews the response.
   */
  responseEffects?: () => Effect[];
  /** Text beyond so many characters goes to a file in the chat's outputs. */
  cutAt?: number;
  /** Where the effects take time to find out: gives the call that is judged and run in place of this one. */
  complete?: (signal: AbortSignal, serve: Run['serve']) => Promise<PreparedCall>;
}

export interface Tool {
  /** What the model calls it. */
  name: string;
  /** What users' files call it: `set/name`, then any older names. */
  references: string[];
  description: string;
  readOnly: boolean;
  inputSchema: Record<string, unknown>;
  /** Of a tool that is not built in. It gets its input as the model wrote it, with nulls and unknown parameters. */
  external?: { origin: Origin; tags?: string[]; definition: () => string };
  parameters: () => Parameter[];
  /** Rejects an input that does not fit the schema, where `prepare` cannot tell at once. */
  check?: (input: ToolInput) => Promise<void>;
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

function jsonSchemaOf(schema: z.ZodObject): Tool['inputSchema'] {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(schema, {
    io: 'input',
    // Bounds cost tokens, and some servers cannot compile them. The call is checked against them all the same.
    override: ({ jsonSchema }) => {
      for (const keyword of ['minimum', 'maximum', 'minLength', 'maxLength']) delete jsonSchema[keyword];
    },
  });
  return inputSchema;
}

export function defineTool<Shape extends z.ZodRawShape>({ input, prepare, ...traits }: Definition<Shape>): Tool {
  const schema = z.object(input);
  const inputSchema = onFirstUse(() => jsonSchemaOf(schema));
  return {
    ...traits,
    get inputSchema() {
      return inputSchema();
    },
    parameters: onFirstUse(() => parametersOf(inputSchema())),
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
  const short = references.map((reference) => reference.slice(reference.lastIndexOf('/') + 1));
  return [name, ...references, ...short.filter((each) => each !== '*')];
}
