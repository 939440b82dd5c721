import { expect, test } from 'vitest';
import { textOf } from '../../../e2e/support/mcp/harness.ts';
import { fromPart, fromPrompt, fromToolResult } from './content.ts';

const text = (text, audience) => ({ type: 'text', text, annotations: audience && { audience } });
const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' };

test.each([
  [{ ...image, mimeType: 'image/svg+xml' }, '[Image: image/svg+xml, 3 bytes, not shown]'],
  [{ ...image, data: 'data:,' }, expect.stringContaining('not shown')],
  [{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }, '[Audio: audio/wav, 3 bytes, not shown]'],
  [{ type: 'resource', resource: { uri: 'a:b', text: 'Hi', mimeType: null } }, 'Resource a:b:\nHi'],
  [{ type: 'resource', resource: { uri: 'a:b', blob: 'SGk=', mimeType: 'text/csv' } }, 'Resource a:b:\nHi'],
  [{ type: 'resource', resource: { uri: 'a:b', blob: 'SGk=' } }, expect.stringContaining('2 bytes, not shown')],
  [{ type: 'resource_link', uri: 'a:b', name: 'B', description: 'Bee' }, 'Resource link: a:b (B, Bee)'],
  [{ type: 'video' }, '[A part of type "video" that could not be read]'],
])('%j becomes text', (part, expected) => {
  expect(fromPart(part)).toEqual({ type: 'text', text: expected });
});

test('structured content replaces text, but neither images nor the explanation of an error', () => {
  const result = { content: [text('One'), image], structuredContent: { n: 1 } };
  expect(textOf(fromToolResult(result))).toBe('{\n  "n": 1\n}\n<image/png>');
  expect(textOf(fromToolResult({ ...result, isError: true }))).toContain('One');
});

test('parts for the user alone are kept from the model', () => {
  const result = fromToolResult({ content: [text('a', ['user']), text('b', ['user', 'assistant']), text('c')] });
  expect([textOf(result), textOf({ content: result.forUser })]).toEqual(['b\nc', 'a']);
});

test('a prompt names its speakers only when it has two', () => {
  const messages = ['user', 'assistant'].map((role) => ({ role, content: text('Hi') }));
  expect(textOf({ content: fromPrompt({ messages }) })).toBe('User:\nHi\nAssistant:\nHi');
  expect(textOf({ content: fromPrompt({ messages: messages.slice(0, 1) }) })).toBe('Hi');
});

test('long structured content is not indented', () => {
  expect(textOf(fromToolResult({ structuredContent: { list: Array(2000).fill(1) } }))).not.toContain('\n');
});
