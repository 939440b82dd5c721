import { z } from 'zod';
import type { Content } from '../../../preload/contract/content.ts';
import { firstMistake } from '../../settings/first-mistake.ts';
import type { ExternalResult } from '../../tools/external.ts';

/** What every provider accepts. */
const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);
/** Indenting a longer result would cost the model many tokens. */
const MAX_INDENTED = 2000;

// These schemas are looser than the SDK's, which refuse a whole result over one null or one unknown part.
export const optionalText = z.string().optional().catch(undefined);
const resource = z.object({ uri: optionalText, mimeType: optionalText, text: optionalText, blob: optionalText });
const part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.enum(['image', 'audio']), data: z.string(), mimeType: optionalText }),
  z.object({ type: z.literal('resource'), resource }),
  z.object({
    type: z.literal('resource_link'),
    uri: z.string(),
    name: optionalText,
    description: optionalText,
    mimeType: optionalText,
  }),
]);
const envelope = z
  .object({
    type: optionalText,
    annotations: z
      .object({ audience: z.array(z.string()).optional() })
      .optional()
      .catch({}),
  })
  .catch({});

const toolResult = z.object({
  content: z.array(z.unknown()).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});
const promptResult = z.object({ messages: z.array(z.object({ role: optionalText, content: z.unknown() })) });
const resourceResult = z.object({ contents: z.array(resource) });

const text = (text: string): Content => ({ type: 'text', text });

export function parseAnswer<T>(schema: z.ZodType<T>, answer: unknown): T {
  const { data, error } = schema.safeParse(answer);
  if (error) throw new Error(`The server's answer is malformed: ${firstMistake(error)}`);
  return data;
}

function fromBinary(name: string, data: string, mediaType = 'unknown type'): Content {
  // A provider refuses the whole chat over one image that it cannot decode.
  if (IMAGE_TYPES.has(mediaType) && data && !/[^A-Za-z0-9+/=]/.test(data)) return { type: 'image', mediaType, data };
  return text(`[${name}: ${mediaType}, ${Buffer.byteLength(data, 'base64')} bytes, not shown]`);
}

function fromResource({ uri = 'Resource', mimeType, text: body, blob }: z.infer<typeof resource>): Content {
  if (blob === undefined) return text(body ?? '');
  const isText = /^text\/|[/+](json|xml|yaml)\b/.test(mimeType ?? '');
  return isText ? text(Buffer.from(blob, 'base64').toString()) : fromBinary(uri, blob, mimeType);
}

export function fromPart(raw: unknown): Content {
  const { data } = part.safeParse(raw);
  switch (data?.type) {
    case 'text':
      return data;
    case 'image':
    case 'audio':
      return fromBinary(data.type === 'image' ? 'Image' : 'Audio', data.data, data.mimeType);
    case 'resource': {
      const body = fromResource(data.resource);
      return body.type === 'text' ? text(`Resource ${data.resource.uri ?? ''}:\n${body.text}`) : body;
    }
    case 'resource_link': {
      const facts = [data.name, data.mimeType, data.description].filter(Boolean).join(', ');
      return text(`Resource link: ${data.uri}${facts && ` (${facts})`}`);
    }
    default:
      return text(`[A part of type "${envelope.parse(raw).type ?? 'unknown'}" that could not be read]`);
  }
}

function asJson(value: unknown): string {
  const compact = JSON.stringify(value);
  return compact.length > MAX_INDENTED ? compact : JSON.stringify(value, null, 2);
}

export function fromToolResult(answer: unknown): ExternalResult {
  const { content: parts, structuredContent, isError } = parseAnswer(toolResult, answer);
  const isStructured = structuredContent !== undefined && structuredContent !== null;
  const content = isStructured ? [text(asJson(structuredContent))] : [];
  const forUser: Content[] = [];
  for (const raw of parts ?? []) {
    const { type, annotations } = envelope.parse(raw);
    const audience = annotations?.audience ?? [];
    if (audience.includes('user') && !audience.includes('assistant')) forUser.push(fromPart(raw));
    // The text of an error is its explanation, and no copy of the structure.
    else if (type !== 'text' || !isStructured || isError) content.push(fromPart(raw));
  }
  return { content, ...(forUser.length > 0 && { forUser }), isError: isError ?? false };
}

/** A prompt becomes one message of the user's, so the assistant's parts in it are labelled. */
export function fromPrompt(answer: unknown): Content[] {
  const { messages } = parseAnswer(promptResult, answer);
  const isDialogue = messages.some(({ role }) => role === 'assistant');
  return messages.flatMap(({ role, content }) => [
    ...(isDialogue ? [text(role === 'assistant' ? 'Assistant:' : 'User:')] : []),
    ...[content].flat().map(fromPart),
  ]);
}

export function fromResources(answer: unknown): Content[] {
  return parseAnswer(resourceResult, answer).contents.map(fromResource);
}
