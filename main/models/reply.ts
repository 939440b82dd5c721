import type { LanguageModelV4StreamPart, SharedV4ProviderMetadata } from '@ai-sdk/provider';
import type { Prose, ProviderData, ReplyPart, ToolCall } from '../../preload/contract/models.ts';
import { newCallId } from './call-id.ts';
import type { Message, ModelRequest, Reply } from './request.ts';

type Finish = Extract<LanguageModelV4StreamPart, { type: 'finish' }>;

/** Anthropic limits the characters, and OpenAI's Chat Completions the length. */
const PORTABLE_ID = /^[\w-]{1,40}$/;

const cuts: Partial<Record<Finish['finishReason']['unified'], Reply['cut']>> = {
  length: 'length',
  'content-filter': 'filter',
};

function hasCall(parts: ReplyPart[], id: string): boolean {
  return parts.some((part) => part.type === 'call' && part.id === id);
}

function callIds(id: string, parts: ReplyPart[], messages: readonly Message[]): Pick<ToolCall, 'id' | 'providerId'> {
  const isTaken =
    hasCall(parts, id) || messages.some((message) => message.role === 'assistant' && hasCall(message.parts, id));
  if (PORTABLE_ID.test(id) && !isTaken) return { id };
  return { id: newCallId(), ...(id && { providerId: id }) };
}

/** A part's data comes in pieces: an item id at its start, say, and a signature at its end. */
function addData(part: ReplyPart, metadata: SharedV4ProviderMetadata | undefined): void {
  if (!metadata) return;
  for (const [provider, data] of Object.entries(metadata as ProviderData)) {
    part.providerData = { ...part.providerData, [provider]: { ...part.providerData?.[provider], ...data } };
  }
}

function toReply(parts: ReplyPart[], finish: Finish | undefined): Reply {
  if (!finish || finish.finishReason.unified === 'interrupted') throw new Error('The reply ended early.');
  const { unified, raw } = finish.finishReason;
  const reply: Reply = { parts: parts.filter((part) => part.type === 'call' || part.text || part.providerData) };
  // Gemini's MALFORMED_FUNCTION_CALL would otherwise be a silent, empty reply. Another attempt usually works.
  if (unified === 'error' && !parts.some((part) => part.type === 'call')) {
    throw Object.assign(new Error(`The model stopped with ${raw ?? 'an error'}.`), { statusCode: 500 });
  }
  const { inputTokens, outputTokens } = finish.usage;
  if (inputTokens.total !== undefined) {
    reply.usage = { input: inputTokens.total, cached: inputTokens.cacheRead ?? 0, output: outputTokens.total ?? 0 };
  }
  if (cuts[unified]) reply.cut = cuts[unified];
  return reply;
}

/** Collects a streamed reply and reports its progress. Throws on an error event or an early end. */
export async function readReply(
  stream: AsyncIterable<LanguageModelV4StreamPart>,
  request: ModelRequest,
): Promise<Reply> {
  const parts: ReplyPart[] = [];
  const open: Record<Prose['type'], Map<string, Prose>> = { text: new Map(), reasoning: new Map() };
  let finish: Finish | undefined;

  function prose(type: Prose['type'], id: string): Prose {
    let part = open[type].get(id);
    if (!part) {
      part = { type, text: '' };
      open[type].set(id, part);
      parts.push(part);
    }
    return part;
  }

  for await (const event of stream) {
    request.signal.throwIfAborted();
    switch (event.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const part = prose(event.type.startsWith('text') ? 'text' : 'reasoning', event.id);
        addData(part, event.providerMetadata);
        if ('delta' in event && event.delta) {
          part.text += event.delta;
          request.onText(part.type, event.delta);
        }
        // Ids are reused once a part has ended.
        if (event.type.endsWith('end')) open[part.type].delete(event.id);
        break;
      }
      case 'tool-input-start':
        request.onCallStart(event.toolName);
        break;
      case 'tool-call': {
        const ids = callIds(event.toolCallId, parts, request.messages);
        // A call without arguments may come with no text at all.
        const call: ToolCall = { type: 'call', ...ids, name: event.toolName, input: event.input.trim() || '{}' };
        addData(call, event.providerMetadata);
        parts.push(call);
        break;
      }
      case 'raw':
        // The SDK's own models send these only when asked to.
        request.onStatus?.((event.rawValue as { status?: string }).status);
        break;
      case 'finish':
        finish = event;
        break;
      case 'error':
        throw event.error;
      default:
    }
  }
  return toReply(parts, finish);
}
