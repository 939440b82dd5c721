import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf, modelOf, setUp, user } from '../../e2e/support/providers/harness.ts';

const COMPATIBLE = 'openai-compatible';
const LOCAL = modelOf(COMPATIBLE);
const id = 'org/local-model';
const { signal } = new AbortController();
const llama = (n_ctx: number, supports_tool_calls = true) => ({
  default_generation_settings: { n_ctx },
  chat_template_caps: { supports_tool_calls },
});

test.each([
  [
    COMPATIBLE,
    '/v1/models',
    {
      data: [
        { id: 'other', context_length: 1 },
        { id, context_length: 64_000 },
      ],
    },
    64_000,
  ],
  [COMPATIBLE, '/v1/models', { data: [{ id, max_model_len: 9000, context_length: null }] }, 9000],
  [COMPATIBLE, '/props', llama(8192), 8192],
  [COMPATIBLE, '/api/v0/models', { data: [{ id, state: 'loaded', loaded_context_length: 4096 }] }, 4096],
  [COMPATIBLE, '/api/v0/models', { data: [{ id, state: 'not-loaded', max_context_length: 131_072 }] }, undefined],
  [COMPATIBLE, '/props', { unrelated: true }, undefined],
  ['anthropic', '/v1/models/claude-sonnet-4-5', { max_input_tokens: 1_000_000 }, 1_000_000],
  ['anthropic', '/props', {}, 200_000],
  ['gemini', '/v1/models/gemini-3-pro-preview', { inputTokenLimit: 32_768 }, 32_768],
  ['openai', '/props', {}, 272_000],
] as const)('%s with %s saying %j holds %s', async (type, path, report, size) => {
  const { server, models } = await setUp();
  server.reports[path] = report;
  await models.learnContextSize(modelOf(type), signal);
  expect(models.contextSize(modelOf(type))).toBe(size);
});

test('the setting replaces a family’s size, and lowers but never raises a server’s', async () => {
  const { server, models, configs } = await setUp();
  server.reports['/props'] = llama(8192);
  const sizeWith = async (type: 'anthropic' | typeof COMPATIBLE, contextSize: number) => {
    configs[type] = { type, models: [], ...configs[type], contextSize };
    await models.learnContextSize(modelOf(type), signal);
    return models.contextSize(modelOf(type));
  };
  expect(await sizeWith('anthropic', 500_000)).toBe(500_000);
  expect(await sizeWith(COMPATIBLE, 2048)).toBe(2048);
  expect(await sizeWith(COMPATIBLE, 99_999)).toBe(8192);
  expect(models.contextSize('nobody/claude')).toBeUndefined();
});

test('an answer is kept, a server that was down is asked again, and a restarted one is noticed', async () => {
  const spy = vi.fn(fetch).mockRejectedValueOnce(new Error('ECONNREFUSED'));
  const { server, models } = await setUp({ fetch: spy });
  server.reports['/props'] = llama(8192);
  const learn = () => models.learnContextSize(LOCAL, signal).then(() => models.contextSize(LOCAL));
  expect([await learn(), await learn()]).toEqual([undefined, 8192]);
  server.reports['/props'] = llama(16_384);
  expect(await learn()).toBe(8192);
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await learn()).toBe(16_384);
});

test('Stop ends the wait for a silent server', async () => {
  const { models } = await setUp({ fetch: () => new Promise(() => {}) });
  const stop = new AbortController();
  const learning = models.learnContextSize(LOCAL, stop.signal);
  stop.abort(new Error('Stopped'));
  await expect(learning).rejects.toThrow('Stopped');
});

test.each([
  "This model's maximum context length is 16384 tokens. However, you requested 20000 tokens",
  'Input tokens exceed the configured limit of 16384 tokens. Your messages resulted in 20000 tokens.',
  'prompt is too long: 20000 tokens > 16384 maximum',
  'The input token count (20000) exceeds the maximum number of tokens allowed (16384).',
  'request (20000 tokens) exceeds the available context size (16384 tokens), try increasing it',
  'Trying to keep the first 20000 tokens. However, the model is loaded with context length of only 16,384 tokens',
])('the limit is learnt from: %s', async (message) => {
  const { server, models, ask } = await setUp();
  server.script({ status: 400, message });
  expect(await failureOf(ask(COMPATIBLE))).toMatchObject({ kind: 'too-long', limit: 16_384 });
  expect(models.contextSize(LOCAL)).toBe(16_384);
});

test('LM Studio is never sent a chat that plainly exceeds the size that it has loaded', async () => {
  const { server, ask } = await setUp();
  server.reports['/api/v0/models'] = { data: [{ id, state: 'loaded', loaded_context_length: 1024 }] };
  const failure = await failureOf(ask(COMPATIBLE, { messages: [user('word '.repeat(1000))] }));
  expect(failure).toMatchObject({ kind: 'too-long', limit: 1024 });
  await ask(COMPATIBLE);
  expect(server.requests).toHaveLength(1);
});

test('a model that cannot call tools is said to be so, and still answers', async () => {
  const { server, ask } = await setUp();
  const onNotice = vi.fn();
  server.reports['/props'] = llama(8192, false);
  await ask(COMPATIBLE, { onNotice });
  expect(onNotice).toHaveBeenLastCalledWith(expect.stringContaining('was not made to call tools'));
  server.script({ status: 404, message: 'No endpoints found that support tool use.' });
  await ask(COMPATIBLE, { onNotice });
  expect(onNotice).toHaveBeenLastCalledWith(expect.stringContaining('cannot call tools'));
  expect(server.requests.map(({ tools }) => tools.length)).toEqual([2, 2, 0]);
});

test('only Claude behind OpenRouter is asked to cache', async () => {
  const ids = ['anthropic/claude-sonnet-4.5', 'openai/gpt-5'];
  const { server, ask } = await setUp({ models: ids });
  const data = ids.map((each) => ({ id: each, context_length: 9000, supported_parameters: ['tools'] }));
  server.reports['/v1/models'] = { data };
  for (const each of ids) await ask(COMPATIBLE, { model: `${COMPATIBLE}/${each}` });
  expect(server.requests.map(({ body }) => body.cache_control)).toEqual([{ type: 'ephemeral' }, undefined]);
});
