import { isUtf8 } from 'node:buffer';
import type * as vscode from 'vscode';
import type { Content } from '../../../preload/contract/content.ts';
import { splitContent } from '../../../preload/contract/images.ts';
import { asList, asSchema, isRecord } from '../../../preload/contract/json-schema.ts';
import type { ReplyPart } from '../../../preload/contract/models.ts';
import type { ModelAsk, ModelMessage } from '../protocol.ts';
import { Uri } from './basics.ts';
import {
  LanguageModelDataPart,
  LanguageModelPromptTsxPart,
  LanguageModelTextPart,
  LanguageModelToolCallPart,
  LanguageModelToolResult,
  LanguageModelToolResultPart,
  ROLES,
} from './parts.ts';

/** As `@vscode/prompt-tsx` numbers them. */
const TSX = { text: 2, image: 3 };

/** Flattens a prompt-tsx tree. As in that library, an element's first text starts a line unless text precedes it. */
function flatten(tree: unknown): Content[] {
  const images: Content[] = [];
  const pieces: string[] = [];
  const visit = (value: unknown, isFirst: boolean): void => {
    const { type, ctor, text, lineBreakBefore, props, children } = asSchema(value);
    if (type === TSX.text && typeof text === 'string') {
      if ((lineBreakBefore || isFirst) && pieces.at(-1)?.endsWith('\n') === false) pieces.push('\n');
      if (text) pieces.push(text);
    } else if (ctor === TSX.image) {
      const data = String(asSchema(props).src).replace(/^data:[^,]*,/, '');
      images.push({ type: 'image', mediaType: 'image/png', data });
    } else for (const [index, child] of asList(children).entries()) visit(child, index === 0);
  };
  visit(asSchema(tree).node, true);
  return [{ type: 'text', text: pieces.join('') }, ...images];
}

/** Parts go by their shape, since extensions also return plain objects. */
export function contentOf(parts: readonly unknown[]): Content[] {
  return parts.flatMap((part): Content[] => {
    const { value, data, mimeType } = asSchema(part);
    if (data instanceof Uint8Array) {
      const [bytes, mediaType] = [Buffer.from(data), String(mimeType)];
      if (mediaType.startsWith('image/') && !mediaType.includes('svg'))
        return [{ type: 'image', mediaType, data: bytes.toString('base64') }];
      // A marker for VS Code's own providers.
      if (mediaType === 'cache_control') return [];
      return [{ type: 'text', text: isUtf8(bytes) ? bytes.toString() : `[${bytes.length} bytes of ${mediaType}]` }];
    }
    if (isRecord(value) && isRecord(value.node)) return flatten(value);
    const said = value ?? part;
    return [{ type: 'text', text: typeof said === 'string' ? said : (JSON.stringify(said) ?? '') }];
  });
}

export function resultOf(content: Content[]): LanguageModelToolResult {
  return new LanguageModelToolResult(
    content.map((piece) =>
      piece.type === 'text'
        ? new LanguageModelTextPart(piece.text)
        : new LanguageModelDataPart(Buffer.from(piece.data, 'base64'), piece.mediaType),
    ),
  );
}

export function messagesOf(given: readonly vscode.LanguageModelChatMessage[]): Pick<ModelAsk, 'system' | 'messages'> {
  const system: string[] = [];
  const messages: ModelMessage[] = [];
  const split = (parts: unknown[]): Omit<ReturnType<typeof splitContent>, 'unfit'> => {
    const { text, images } = splitContent(contentOf(parts));
    return { text, images };
  };
  for (const { role, content } of given) {
    const calls: ReplyPart[] = [];
    const others: unknown[] = [];
    for (const part of [content].flat()) {
      if (part instanceof LanguageModelToolResultPart)
        messages.push({ role: 'tool', callId: part.callId, ...split(part.content), isError: false });
      else if (part instanceof LanguageModelToolCallPart)
        calls.push({ type: 'call', id: part.callId, name: part.name, input: JSON.stringify(part.input) });
      else others.push(part);
    }
    const { text, images } = split(others);
    const prose: ReplyPart[] = text.trim() ? [{ type: 'text', text }] : [];
    if (role === ROLES.system) system.push(text);
    else if (prose.length + calls.length === 0) continue;
    else if (role !== ROLES.assistant) messages.push({ role: 'user', text, images });
    // Extensions have no system role, so they open with their instructions in the assistant's, which providers refuse.
    else if (messages.length === 0 && calls.length === 0) system.push(text);
    else messages.push({ role: 'assistant', model: '', parts: [...prose, ...calls] });
  }
  if (messages.length === 0) return { system: '', messages: [{ role: 'user', text: system.join('\n\n') }] };
  return { system: system.join('\n\n'), messages };
}

const KEPT = {
  LanguageModelTextPart,
  LanguageModelPromptTsxPart,
  LanguageModelDataPart,
  LanguageModelToolCallPart,
  LanguageModelToolResultPart,
  LanguageModelToolResult,
};

/** JSON from which `thaw` restores the API's objects. Participants keep tool results in their history that way. */
export function freeze(whole: unknown): string {
  return JSON.stringify(whole, function (this: Record<string, unknown>, key, value: unknown) {
    const original = this[key];
    if (original instanceof Uint8Array) return { $bytes: Buffer.from(original).toString('base64') };
    if (original instanceof Uri) return { $uri: original.toString() };
    const $class = Object.entries(KEPT).find(([, kept]) => original instanceof kept)?.[0];
    return $class ? { ...asSchema(original), $class } : value;
  });
}

export function thaw(json: string): unknown {
  return JSON.parse(json, (_key, value: unknown) => {
    if (!isRecord(value)) return value;
    if (typeof value.$bytes === 'string') return Buffer.from(value.$bytes, 'base64');
    if (typeof value.$uri === 'string') return Uri.parse(value.$uri);
    const { $class, ...fields } = value;
    const kept = Object.entries(KEPT).find(([name]) => name === $class)?.[1];
    return kept ? Object.setPrototypeOf(fields, kept.prototype) : value;
  });
}
