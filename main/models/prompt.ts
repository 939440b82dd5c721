import type {
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4ReasoningPart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCallPart,
  LanguageModelV4ToolResultPart,
} from '@ai-sdk/provider';
import type { Image } from '../../preload/contract/content.ts';
import type { ReplyPart } from '../../preload/contract/models.ts';
import type { Provider } from './providers.ts';
import type { Message, ModelRequest } from './request.ts';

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
const textOf = once((message: MessageOf<'user' | 'tool'>) => sendable(message.text));

type Takes = (image: Image) => boolean;

/** A message's text and the images that the model takes. The text tells of any others. */
function contentOf(
  message: MessageOf<'user' | 'tool'>,
  takes: Takes,
): [text: string, files: LanguageModelV4FilePart[]] {
  const { images = [] } = message;
  const files = images
    .filter(takes)
    .map(({ mediaType, data }): LanguageModelV4FilePart => ({ type: 'file', mediaType, data: { type: 'data', data } }));
  const note = files.length < images.length ? '\n[Images that you cannot take were left out.]' : '';
  return [textOf(message) + note, files];
}

/** Adds a turn's results, in call order. */
function addResults(
  prompt: LanguageModelV4Message[],
  { calls }: Turn,
  find: (callId: string) => MessageOf<'tool'> | undefined,
  { takes, textResults }: { takes: Takes; textResults?: true },
): void {
  const following: LanguageModelV4FilePart[] = [];
  const outputOf = (message: MessageOf<'tool'> | undefined): LanguageModelV4ToolResultPart['output'] => {
    if (!message) return { type: 'error-text', value: 'No result was recorded.' };
    const [text, files] = contentOf(message, takes);
    if (files.length > 0 && !textResults) return { type: 'content', value: [{ type: 'text', text }, ...files] };
    following.push(...files);
    return { type: message.isError ? 'error-text' : 'text', value: text };
  };
  const content = calls.map(([id, { toolCallId, toolName }]): LanguageModelV4ToolResultPart => {
    return { type: 'tool-result', toolCallId, toolName, output: outputOf(find(id)) };
  });
  prompt.push({ role: 'tool', content });
  if (following.length > 0) addUser(prompt, 'These images are data from the tool results above.', following);
}

function findResult(callId: string, messages: readonly Message[], start: number): MessageOf<'tool'> | undefined {
  let index = start;
  let message = messages[index];
  while (message?.role === 'tool' && message.callId !== callId) message = messages[++index];
  return message?.role === 'tool' ? message : undefined;
}

// Neighbours with one role are joined, because Gemini and the chat templates of local models want roles to alternate.
function addUser(prompt: LanguageModelV4Message[], text: string, files: LanguageModelV4FilePart[] = []): void {
  const previous = prompt.at(-1);
  if (previous?.role !== 'user') return void prompt.push({ role: 'user', content: [{ type: 'text', text }, ...files] });
  const earlier = previous.content.at(-1);
  if (earlier?.type === 'text') earlier.text += `\n\n${text}`;
  else previous.content.push({ type: 'text', text });
  previous.content.push(...files);
}

function addAssistant(prompt: LanguageModelV4Message[], content: Part[]): void {
  const previous = prompt.at(-1);
  if (previous?.role === 'assistant') previous.content = [...previous.content, ...content];
  else if (content.length > 0) prompt.push({ role: 'assistant', content });
}

/** The chat as `model` may see it, in a form that every provider accepts. */
export function toPrompt(
  { model, system, messages }: Pick<ModelRequest, 'model' | 'system' | 'messages'>,
  { cacheBreakpoint, textResults }: Pick<Provider, 'cacheBreakpoint' | 'textResults'>,
  takes: Takes,
): LanguageModelV4Message[] {
  const prompt: LanguageModelV4Message[] = [];
  // Tools come before the system prompt, so this breakpoint covers both.
  if (system.trim()) prompt.push({ role: 'system', content: system.toWellFormed(), providerOptions: cacheBreakpoint });
  messages.forEach((message, index) => {
    if (message.role === 'user') addUser(prompt, ...contentOf(message, takes));
    if (message.role !== 'assistant') return;
    const turn = message.model === model ? ownTurn(message) : foreignTurn(message);
    addAssistant(prompt, turn.content);
    if (turn.calls.length > 0)
      addResults(prompt, turn, (id) => findResult(id, messages, index + 1), { takes, textResults });
  });
  // A retry after Stop ends on half a reply, which newer models refuse to complete.
  if (prompt.at(-1)?.role === 'assistant') addUser(prompt, 'Continue.');
  // Anthropic looks for a cached prefix only 20 blocks back, so the end of the request before this one is marked too.
  const previousEnd = prompt[prompt.findLastIndex(({ role }) => role === 'assistant') - 1];
  for (const end of [previousEnd, prompt.at(-1)]) if (end) end.providerOptions = cacheBreakpoint;
  return prompt;
}
