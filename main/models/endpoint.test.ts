import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf, KEY, setUp } from '../../e2e/support/providers/harness.ts';

test('a pasted key goes to the keychain, and only to the address it was pasted for', async () => {
  const { ask, configs, models, server } = await setUp();
  configs.openai = await models.adopt({ name: 'openai', type: 'openai', baseUrl: `${server.url}/`, key: KEY }, ['m']);
  expect(configs.openai).toEqual({ type: 'openai', baseUrl: server.url, models: ['m'] });
  await ask('openai');

  const other = (await setUp()).server;
  configs.openai.baseUrl = other.url;
  expect((await failureOf(ask('openai'))).message).toBe('There is no key for openai.');
  expect([...other.requests, ...other.rejections]).toEqual([]);
});

test('set-up keeps the key in the settings unless the address changes', async () => {
  const { models, server } = await setUp();
  const draft = { name: 'openai', type: 'openai', baseUrl: server.url, key: '' } as const;
  expect((await models.adopt(draft, [])).apiKey).toBe(KEY);
  expect(await models.adopt({ ...draft, baseUrl: 'https://api.openai.com/v1' }, [])).toEqual({
    type: 'openai',
    models: [],
  });
});

test('${env:NAME} is saved as written, read on each request, and named when unset', async () => {
  const { ask, configs, models, server, secrets, variables } = await setUp();
  configs.gemini = await models.adopt({ name: 'gemini', type: 'gemini', baseUrl: server.url, key: '${env:MINE}' }, []);
  expect(secrets.size).toBe(0);
  expect((await failureOf(ask('gemini'))).message).toContain('MINE, which is not set');
  variables.set('MINE', 'stale');
  expect((await failureOf(ask('gemini'))).kind).toBe('key');
  variables.set('MINE', `${KEY}\n`);
  expect((await ask('gemini')).parts).toHaveLength(1);
  expect(models.keyVariables()).toEqual(['MINE']);
});

test("the type's usual variable comes after the keychain", async () => {
  const { ask, configs, models, server, variables } = await setUp();
  configs.anthropic = { type: 'anthropic', baseUrl: server.url, models: [] };
  variables.set('ANTHROPIC_API_KEY', KEY);
  await ask('anthropic');
  await models.adopt({ name: 'anthropic', type: 'anthropic', baseUrl: server.url, key: 'pasted' }, []);
  expect((await failureOf(ask('anthropic'))).kind).toBe('key');
  expect(models.keyVariables()).toEqual(['ANTHROPIC_API_KEY']);
});

test('a compatible server gets no key from the environment', async () => {
  const fetch = vi.fn<typeof globalThis.fetch>(async () => new Response('data: [DONE]\n\n'));
  const { ask, configs, server, variable } = await setUp({ fetch });
  configs['openai-compatible'] = { type: 'openai-compatible', baseUrl: server.url, models: [] };
  await ask('openai-compatible');
  expect(fetch.mock.calls[0]?.[1]?.headers).not.toHaveProperty('authorization');
  expect(variable).not.toHaveBeenCalled();
});

test.each(['openai', 'anthropic'] as const)('the %s SDK takes no address or key from process.env', async (type) => {
  vi.stubEnv(`${type.toUpperCase()}_BASE_URL`, 'https://elsewhere.invalid');
  vi.stubEnv(`${type.toUpperCase()}_API_KEY`, 'other');
  onTestFinished(() => void vi.unstubAllEnvs());
  const fetch = vi.fn<typeof globalThis.fetch>(async () => new Response('', { status: 400 }));
  const { ask, configs } = await setUp({ fetch });
  configs[type] = { type, models: [] };
  expect((await failureOf(ask(type))).kind).toBe('key');
  configs[type] = { type, apiKey: KEY, models: [] };
  await failureOf(ask(type));
  expect(fetch.mock.calls.map(([url]) => url)).toEqual([expect.stringContaining(`https://api.${type}.com/v1/`)]);
});

test('a key that cannot be a header is refused without being shown or stored', async () => {
  const { models, server, secrets } = await setUp();
  const draft = { name: 'openai', type: 'openai', baseUrl: server.url, key: 'sk-a\u200Bb' } as const;
  for (const { message } of [await failureOf(models.list(draft)), await failureOf(models.adopt(draft, []))]) {
    expect(message).toContain('cannot be sent');
    expect(message).not.toContain('sk-a');
  }
  expect(secrets.size).toBe(0);
});

test('offers name the variable that holds a key, never the key', async () => {
  const { models, variables } = await setUp();
  variables.set('GOOGLE_API_KEY', KEY);
  variables.set('OPENROUTER_API_KEY', KEY);
  const offers = await models.offers();
  expect(offers.map(({ label, keyVariable }) => [label, keyVariable])).toEqual([
    ['OpenAI', undefined],
    ['Anthropic', undefined],
    ['Gemini', 'GOOGLE_API_KEY'],
    ['OpenRouter', 'OPENROUTER_API_KEY'],
    ['Azure OpenAI', undefined],
  ]);
  expect(JSON.stringify(offers)).not.toContain(KEY);
});
