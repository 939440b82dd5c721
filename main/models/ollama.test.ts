import { expect, test, vi } from 'vitest';
import { answered, failureOf, modelOf, setUp, user } from '../../e2e/support/providers/harness.ts';

const TYPE = 'openai-compatible';
const END = { done: true, done_reason: 'stop', prompt_eval_count: 19, eval_count: 2 };

/** A byte at a time, so that lines and characters arrive in pieces. */
function lines(...chunks: object[]): Response {
  const bytes = Buffer.from(chunks.map((chunk) => `${JSON.stringify(chunk)}\n`).join(''));
  const body = new ReadableStream({
    start(controller) {
      for (const byte of bytes) controller.enqueue(Uint8Array.of(byte));
      controller.close();
    },
  });
  return new Response(body, { headers: { 'content-type': 'application/x-ndjson' } });
}

async function ollama({ trained = 262_144, parameters = '', loaded = 4096 } = {}) {
  const replies: Response[] = [];
  const bodies: Record<string, unknown>[] = [];
  const running = { models: [{ name: 'org/local-model:latest', context_length: loaded }] };
  const harness = await setUp({
    fetch: async (url, init) => {
      const { pathname } = new URL(url as string);
      if (pathname === '/api/ps') return Response.json(running);
      if (pathname !== '/api/chat') return fetch(url, init);
      bodies.push(JSON.parse(init?.body as string));
      return replies.shift() ?? lines({ message: { content: 'Done.' } }, END);
    },
  });
  const model_info = { 'general.architecture': 'qwen3', 'qwen3.context_length': trained };
  harness.server.reports['/api/show'] = { model_info, parameters, capabilities: ['completion', 'tools'] };
  return { ...harness, replies, bodies };
}

test.each([
  [{}, undefined, 32_768],
  [{ trained: 8192 }, undefined, 8192],
  [{ loaded: 65_536 }, undefined, 65_536],
  [{ parameters: 'stop "a"\nnum_ctx    12000' }, undefined, 12_000],
  [{ parameters: 'num_ctx 12000' }, 100_000, 100_000],
])('with %j and the setting %s, it is asked for %i tokens and to drop none', async (facts, contextSize, num_ctx) => {
  const { ask, bodies, models, configs } = await ollama(facts);
  configs[TYPE] = { type: TYPE, models: [], ...configs[TYPE], contextSize };
  await ask(TYPE);
  expect(bodies).toMatchObject([{ truncate: false, shift: false, options: { num_ctx } }]);
  expect(models.contextSize(modelOf(TYPE))).toBe(num_ctx);
});

test('reasoning, text, calls and images make the round trip', async () => {
  const { ask, replies, bodies } = await ollama();
  const call = { function: { name: 'read_file', arguments: { path: 'a' } } };
  replies.push(lines({ message: { thinking: 'Hm.' } }, { message: { content: 'Thére', tool_calls: [call] } }, END));
  const first = { role: 'user' as const, text: 'Look', images: [{ mediaType: 'image/png' as const, data: 'AAAA' }] };
  const reply = await ask(TYPE, { messages: [first] });
  expect(reply.usage).toEqual({ input: 19, cached: 0, output: 2 });
  await ask(TYPE, { messages: [first, ...answered(TYPE, reply)] });
  expect(bodies[1]).toMatchObject({
    tools: [{ function: { name: 'list_dir' } }, { function: { name: 'read_file', parameters: { type: 'object' } } }],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Look', images: ['AAAA'] },
      { role: 'assistant', thinking: 'Hm.', content: 'Thére', tool_calls: [call] },
      { role: 'tool', tool_name: 'read_file', content: 'ran read_file' },
    ],
  });
});

test('an overlong chat fails, a broken reply is retried, and a model without tools still talks', async () => {
  const { ask, replies, bodies, retries } = await ollama();
  const refusal = (error: string) => Response.json({ error }, { status: 400 });
  replies.push(refusal('the input length exceeds the context length'));
  expect((await failureOf(ask(TYPE))).kind).toBe('too-long');

  replies.push(lines({ message: { content: 'Cut' } }), lines({ error: 'the runner crashed' }));
  await ask(TYPE);
  expect(retries.flatMap((retry) => retry?.message ?? [])).toEqual([
    expect.stringContaining('dropped'),
    expect.stringContaining('the runner crashed'),
  ]);

  const onNotice = vi.fn();
  replies.push(refusal('registry.ollama.ai/library/smol:latest does not support tools'));
  expect((await ask(TYPE, { onNotice, messages: [user('Hi')] })).parts).toEqual([{ type: 'text', text: 'Done.' }]);
  expect(bodies.at(-1)).not.toHaveProperty('tools');
  expect(onNotice).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('cannot call tools'));
});

test('a model that is pulled after a failed request is recognised at once', async () => {
  const { ask, server, bodies } = await ollama();
  const { '/api/show': shown = {} } = server.reports;
  delete server.reports['/api/show'];
  server.script({ status: 404, message: "model 'org/local-model' not found" });
  expect((await failureOf(ask(TYPE))).kind).toBe('setup');
  server.reports['/api/show'] = shown;
  await ask(TYPE);
  expect(bodies).toHaveLength(1);
});
