import type {
  LanguageModelV4FunctionTool,
  LanguageModelV4Message,
  LanguageModelV4ReasoningPart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCallPart,
  LanguageModelV4ToolResultPart,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { ReplyPart } from '../../preload/contract/models.ts';
import type { Message, ModelRequest, ToolDefinition } from './request.ts';

type MessageOf<Role> = Extract<Message, { role: Role }>;
type Part = LanguageModelV4TextPart | LanguageModelV4ReasoningPart | LanguageModelV4ToolCallPart;

interface Turn {
  content: Part[];
  /** Each call as it is sent, with its id in the chat. */
  calls: [id: string, sent: LanguageModelV4ToolCallPart][];
}

/** Converts each message once, since every step of a chat sends the whole history again. */
function once<Key extends Message, Value>(convert: (message: Key) => Value): (message: Key) => Value {
  const converted = new WeakMap<Key, Value>();
  return (message) => {
    let value = converted.get(message);
    if (value === undefined) converted.set(message, (value = convert(message)));
    return value;
  };
}

/** Providers reject blank text, and half of a surrogate pair such as clipping leaves. */
function sendable(text: string): string {
  return text.trim() ? text.toWellFormed() : '(empty)';
}

/** A model may invent any name, but history must hold only names that a tool could have. */
function legalName(name: string): string {
  const cleaned = name.replace(/[^\w-]/g, '_');
  return (/^[a-z]/i.test(cleaned) ? cleaned : `tool_${cleaned}`).slice(0, 64);
}

/** Providers accept only an object. Anything else is wrapped, so that the model still sees its mistake. */
function inputObject(input: string): object {
  try {
    const value: unknown = JSON.parse(input, (_key, item: unknown) =>
      typeof item === 'string' ? item.toWellFormed() : item,
    );
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  } catch {
    // Wrapped below.
  }
  return { invalid_arguments: input.toWellFormed() };
}

function forOthers(part: ReplyPart): ReplyPart[] {
  if (part.type === 'call') return [{ type: 'call', id: part.id, name: part.name, input: part.input }];
  return part.type === 'text' ? [{ type: 'text', text: part.text }] : [];
}

function toTurn(parts: ReplyPart[]): Turn {
  const turn: Turn = { content: [], calls: [] };
  const last = parts.findLastIndex((part) => part.type === 'call' || (part.type === 'text' && part.text.trim()));
  if (last < 0) return turn;
  for (const [index, part] of parts.entries()) {
    const providerOptions = part.providerData;
    if (part.type === 'call') {
      const sent: LanguageModelV4ToolCallPart = {
        type: 'tool-call',
        toolCallId: part.providerId ?? part.id,
        toolName: legalName(part.name),
        input: inputObject(part.input),
        providerOptions,
      };
      turn.content.push(sent);
      turn.calls.push([part.id, sent]);
    } else if (part.type === 'reasoning') {
      // Reasoning that leads to nothing is rejected by OpenAI and Anthropic.
      if (index < last) turn.content.push({ type: 'reasoning', text: part.text.toWellFormed(), providerOptions });
    } else if (part.text.trim() || providerOptions) {
      turn.content.push({ type: 'text', text: part.text.toWellFormed(), providerOptions });
    }
  }
  return turn;
}

const ownTurn = once((message: MessageOf<'assistant'>) => toTurn(message.parts));
const foreignTurn = once((message: MessageOf<'assistant'>) => toTurn(message.parts.flatMap(forOthers)));
const userText = once((message: MessageOf<'user'>) => sendable(message.text));
const toolOutput = once((message: MessageOf<'tool'>): LanguageModelV4ToolResultPart['output'] => ({
  type: message.isError ? 'error-text' : 'text',
  value: sendable(message.text),
}));

/** The results, in call order, from the tool messages that start at `start`. */
function resultsOf({ calls }: Turn, messages: readonly Message[], start: number): LanguageModelV4ToolResultPart[] {
  return calls.map(([id, { toolCallId, toolName }]) => {
    let index = start;
    let message = messages[index];
    while (message?.role === 'tool' && message.callId !== id) message = messages[++index];
    const output: LanguageModelV4ToolResultPart['output'] =
      message?.role === 'tool' ? toolOutput(message) : { type: 'error-text', value: 'No result was recorded.' };
    return { type: 'tool-result', toolCallId, toolName, output };
  });
}

// Neighbours with one role are joined, because Gemini and the chat templates of local models want roles to alternate.
function addUser(prompt: LanguageModelV4Message[], text: string): void {
  const previous = prompt.at(-1);
  const earlier = previous?.role === 'user' ? previous.content[0] : undefined;
  if (earlier?.type === 'text') earlier.text += `\n\n${text}`;
  else prompt.push({ role: 'user', content: [{ type: 'text', text }] });
}

function addAssistant(prompt: LanguageModelV4Message[], content: Part[]): void {
  const previous = prompt.at(-1);
  if (previous?.role === 'assistant') previous.content = [...previous.content, ...content];
  else if (content.length > 0) prompt.push({ role: 'assistant', content });
}

/** The chat as `model` may see it, in a form that every provider accepts. */
export function toPrompt(
  { model, system, messages }: Pick<ModelRequest, 'model' | 'system' | 'messages'>,
  cacheBreakpoint?: SharedV4ProviderOptions,
): LanguageModelV4Message[] {
  const prompt: LanguageModelV4Message[] = [];
  // Tools come before the system prompt, so this breakpoint covers both.
  if (system.trim()) prompt.push({ role: 'system', content: system.toWellFormed(), providerOptions: cacheBreakpoint });
  messages.forEach((message, index) => {
    if (message.role === 'user') addUser(prompt, userText(message));
    if (message.role !== 'assistant') return;
    const turn = message.model === model ? ownTurn(message) : foreignTurn(message);
    addAssistant(prompt, turn.content);
    if (turn.calls.length > 0) prompt.push({ role: 'tool', content: resultsOf(turn, messages, index + 1) });
  });
  // A retry after Stop ends on half a reply, which newer models refuse to complete.
  if (prompt.at(-1)?.role === 'assistant') addUser(prompt, 'Continue.');
  const last = prompt.at(-1);
  if (last) last.providerOptions = cacheBreakpoint;
  return prompt;
}

/** Sorted, because a prompt cache matches only an exact prefix. */
export function toTools(tools: readonly ToolDefinition[]): LanguageModelV4FunctionTool[] | undefined {
  if (tools.length === 0) return undefined;
  return tools
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, description, inputSchema }) => ({ type: 'function', name, description, inputSchema }));
}
