import { expect, test } from 'vitest';
import { failureOf, KEY, setUp, types } from '../../e2e/support/providers/harness.ts';

test.each(types)('%s lists the models of every page', async (type) => {
  const ids = ['a', 'b', 'c', 'd', 'e'];
  const { models, server } = await setUp({ models: ids });
  expect(await models.list({ name: 'new', type, baseUrl: server.url, key: KEY })).toEqual(ids);
});

test.each([
  ['openai', ['gpt-5', 'dall-e-3', 'whisper-1', 'gpt-4o-mini-tts', 'text-embedding-3-small']],
  ['gemini', ['gemini-2.5-pro', 'gemini-embedding-001', 'gemini-2.5-flash-preview-tts']],
  ['openai-compatible', ['qwen-instruct', 'nomic-embed-text']],
] as const)('%s lists chat models only', async (type, ids) => {
  const { models, server } = await setUp({ models: [...ids] });
  expect(await models.list({ name: 'new', type, baseUrl: server.url, key: KEY })).toEqual([ids[0]]);
});

test.each(types)('%s tells a wrong key from a wrong address', async (type) => {
  const { models, server } = await setUp();
  const draft = { name: 'new', type, baseUrl: server.url, key: 'wrong' };
  expect((await failureOf(models.list(draft))).kind).toBe('key');
  expect((await failureOf(models.list({ ...draft, baseUrl: `${server.url}/x` }))).nextStep).toContain('address');
});

test('only the local servers that answer as model servers are offered', async () => {
  const { models, server } = await setUp();
  const gone = (await setUp()).server;
  await gone.close();
  const found = await models.findLocalServers({ 'LM Studio': server.url, Gone: gone.url, Other: `${server.url}/x` });
  expect(found).toEqual([{ name: 'lm-studio', label: 'LM Studio', type: 'openai-compatible', baseUrl: server.url }]);
});
