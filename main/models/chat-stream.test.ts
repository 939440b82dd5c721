import { expect, test, vi } from 'vitest';
import { answered, failureOf, setUp, user } from '../../e2e/support/providers/harness.ts';
import { streamFetch } from './transport.ts';

const type = 'openai-compatible';
const delta = (content: object, finish_reason?: string) => ({ choices: [{ delta: content, finish_reason }] });
const call = (id: string | undefined, name: string | undefined, input: string) =>
  delta({ tool_calls: [{ id, function: { name, arguments: input } }] });

/** A server that always sends these events, a byte at a time. */
function streaming(events: (object | string)[], end = '\r\n\r\n') {
  const text = events.map((data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}`).join('\r\n\r\n');
  const bytes = [...Buffer.from(text + end)].map((byte) => Uint8Array.of(byte));
  const start = (controller: ReadableStreamDefaultController) => {
    for (const byte of bytes) controller.enqueue(byte);
    controller.close();
  };
  return setUp({ fetch: async () => new Response(new ReadableStream({ start })) });
}

test('chunks without choices cost neither the text, the finish reason nor the usage', async () => {
  const usage = { prompt_tokens: 3, completion_tokens: 2 };
  const { ask } = await streaming([{}, { id: 'a' }, delta({ content: 'é' }, 'length'), { choices: null, usage }]);
  expect(await ask(type)).toEqual({
    parts: [{ type: 'text', text: 'é' }],
    cut: 'length',
    usage: { input: 3, cached: 0, output: 2 },
  });
});

test.each(['\n\n', '\n', ''])('[DONE] and %j end a reply that has no finish reason', async (end) => {
  const { ask } = await streaming([delta({ content: 'Hi' }), '[DONE]'], end);
  expect((await ask(type)).parts).toEqual([{ type: 'text', text: 'Hi' }]);
});

test.each(['\n\n', '\n\ndata: {"choi'])('a stream that just ends with %j is a dropped connection', async (end) => {
  const { ask } = await streaming([delta({ content: 'Hi' })], end);
  expect((await failureOf(ask(type))).kind).toBe('dropped');
});

test('calls count without an index, and whatever the finish reason', async () => {
  const { ask } = await streaming([
    call('a', 'read_file', '{"path":'),
    call(undefined, undefined, '"x"}'),
    call('b', 'list_dir', ''),
    delta({}, 'stop'),
  ]);
  expect((await ask(type)).parts).toEqual([
    { type: 'call', id: 'a', name: 'read_file', input: '{"path":"x"}' },
    { type: 'call', id: 'b', name: 'list_dir', input: '{}' },
  ]);
});

test('a call id that the chat already holds, or that some provider rejects, is replaced', async () => {
  const { ask } = await streaming([call('call_0', 'list_dir', '{}'), call('functions.x:1', 'x', '{}'), '[DONE]']);
  const first = await ask(type);
  const second = await ask(type, { messages: [user('Hello'), ...answered(type, first)] });
  const made = expect.stringMatching(/^call_\w{32}$/);
  expect(first.parts).toMatchObject([{ id: 'call_0' }, { id: made, providerId: 'functions.x:1' }]);
  expect(second.parts[0]).toMatchObject({ id: made, providerId: 'call_0' });
});

test.each([
  [{ error: 'Out of memory' }, 'busy'],
  [{ error: { code: 400, message: 'Out of memory' } }, 'rejected'],
  [{ object: 'error', code: 400, message: 'Out of memory' }, 'rejected'],
])("the error event %j keeps the server's words", async (event, kind) => {
  const { ask } = await streaming([event, '[DONE]']);
  expect(await failureOf(ask(type))).toMatchObject({ kind, message: expect.stringMatching(/: Out of memory$/) });
});

test.each([
  ['\n<think>a < b</think>\n\nUse <think>', ['reasoning: a < b', 'text: Use <think>']],
  ['<think>cut off </th', ['reasoning: cut off </th']],
  ['<thinker> and <think>x</think>', ['text: <thinker> and <think>x</think>']],
  ['<thi', ['text: <thi']],
])('only think tags at the start of %j make reasoning, however it is split', async (text, expected) => {
  for (const pieces of [[text], text.split('')]) {
    const { ask } = await streaming([...pieces.map((content) => delta({ content })), '[DONE]']);
    const streamed = { reasoning: '', text: '' };
    const { parts } = await ask(type, { onText: (kind, more) => void (streamed[kind] += more) });
    expect(parts.map((part) => 'text' in part && `${part.type}: ${part.text}`)).toEqual(expected);
    expect(Object.entries(streamed).flatMap(([kind, all]) => (all ? `${kind}: ${all}` : []))).toEqual(expected);
  }
});

test('Stop hangs up also when fetch no longer heeds its signal', async () => {
  const [stop, cancel] = [new AbortController(), vi.fn()];
  const deaf = streamFetch(async () => new Response(new ReadableStream({ cancel })));
  const response = await deaf('https://models.example/v1', { signal: stop.signal });
  stop.abort();
  await expect(response.text()).rejects.toThrow(/abort/);
  await expect.poll(() => cancel).toHaveBeenCalled();
});
