import { describe, expect, test, vi } from 'vitest';
import { answered, setUp, types, user } from '../../e2e/support/providers/harness.ts';

describe.each(types)('%s', (type) => {
  test('streams a reply, with its reasoning and usage', async () => {
    const { server, ask } = await setUp();
    server.script({ reasoning: 'Hm.', text: ['Hi ', 'thére'] });
    const onText = vi.fn();
    const reply = await ask(type, { onText });
    expect(onText.mock.calls).toEqual([
      ['reasoning', 'Hm.'],
      ['text', 'Hi '],
      ['text', 'thére'],
    ]);
    expect(reply.parts).toMatchObject([
      { type: 'reasoning', text: 'Hm.' },
      { type: 'text', text: 'Hi thére' },
    ]);
    expect(reply.usage).toEqual({ input: 100, cached: 70, output: 5 });
    expect(server.requests[0]).toMatchObject({ system: 'Be brief.', tools: ['list_dir', 'read_file'] });
  });

  test('carries tool calls through several steps, with results in call order and its own reasoning', async () => {
    const { server, ask } = await setUp();
    server.script(
      {
        reasoning: 'Look first.',
        text: 'Looking.',
        calls: [
          ['read_file', { path: 'a' }],
          ['list_dir', {}],
        ],
      },
      { calls: [['read_file', { path: 'b' }]] },
    );
    const onCallStart = vi.fn();
    const messages = [user('Fix it')];
    const first = await ask(type, { messages, onCallStart });
    messages.push(...answered(type, first));
    messages.push(...answered(type, await ask(type, { messages })));
    await ask(type, { messages });

    expect(onCallStart.mock.calls).toEqual([['read_file'], ['list_dir']]);
    expect(first.parts[2]).toMatchObject({ type: 'call', name: 'read_file', input: '{"path":"a"}' });
    expect(server.requests[2]?.messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
      'user: Fix it',
      'assistant: Looking.',
      'tool: ran read_file',
      'tool: ran list_dir',
      'assistant: ',
      'tool: ran read_file',
    ]);
    const sent = JSON.stringify(server.requests[2]?.body);
    expect(sent).toContain('Look first.');
    expect(sent).not.toContain('skip_thought_signature');
  });

  test.each(types.filter((other) => other !== type))('hands a chat to %s mid-turn and takes it back', async (other) => {
    const { server, ask } = await setUp();
    const messages = [user('Fix it')];
    for (const writer of [type, other, type]) {
      server.script({ reasoning: `[${writer} thinks]`, calls: [['read_file', { path: 'a' }]] });
      messages.push(...answered(writer, await ask(writer, { messages })));
    }
    const [, second, third] = server.requests.map(({ body }) => JSON.stringify(body));
    expect(second).not.toContain('thinks]');
    expect(third).toContain(`[${type} thinks]`);
    expect(third).not.toContain(`[${other} thinks]`);
  });

  test('says when the output limit cut the reply', async () => {
    const { server, ask } = await setUp();
    server.script({ text: 'Half', end: 'length' });
    expect(await ask(type)).toMatchObject({ parts: [{ text: 'Half' }], cut: 'length' });
  });

  test('hangs up on Stop and throws its reason', async () => {
    const { server, ask } = await setUp();
    server.script({ text: 'Half', end: 'hang' });
    const stop = new AbortController();
    await expect(ask(type, { signal: stop.signal, onText: () => stop.abort('stopped') })).rejects.toBe('stopped');
    await expect.poll(() => server.requests[0]?.closed).toBe(true);
  });
});

test('OpenAI stores nothing, and gets back its encrypted reasoning and its own long call id', async () => {
  const { server, ask } = await setUp();
  server.script({ reasoning: 'Hm.', calls: [['list_dir', {}]] });
  const reply = await ask('openai');
  await ask('openai', { messages: [user('Hello'), ...answered('openai', reply)] });
  const call = reply.parts.find((part) => part.type === 'call');
  expect(call?.id).toMatch(/^\w{1,40}$/);
  expect(server.requests[1]?.body).toMatchObject({
    store: false,
    reasoning: { summary: 'auto' },
    input: [{}, {}, { encrypted_content: expect.any(String) }, { call_id: call?.providerId }, {}],
  });
});

test.each([
  ['openai', 'Your organization must be verified to generate reasoning summaries.', 'summary'],
  ['gemini', 'Thinking_config.include_thoughts is only enabled when thinking is enabled.', 'includeThoughts'],
] as const)('%s is no longer asked for its thoughts once it has refused them', async (type, message, option) => {
  const { server, ask, retries } = await setUp();
  server.script({ status: 400, message });
  await ask(type);
  await ask(type);
  expect(server.requests.map(({ body }) => JSON.stringify(body).includes(option))).toEqual([true, false, false]);
  expect(retries).toEqual([]);
});

test('Anthropic gets cache breakpoints on the system prompt and at the ends of this request and the one before', async () => {
  const { server, ask } = await setUp();
  const messages = [user('Hello')];
  for (let step = 0; step < 3; step++) {
    server.script({ calls: [['list_dir', {}]] });
    messages.push(...answered('anthropic', await ask('anthropic', { messages })));
  }
  const body = server.requests[2]?.body;
  const marked = [{ cache_control: { type: 'ephemeral' } }];
  expect(body).toMatchObject({ system: marked, messages: [{}, {}, { content: marked }, {}, { content: marked }] });
  expect(JSON.stringify(body).match(/cache_control/g)).toHaveLength(3);
});

test.each(types)('%s: each request starts with the whole of the one before it', async (type) => {
  const { server, ask } = await setUp();
  const messages = [user('Hello')];
  for (let step = 0; step < 4; step++) {
    server.script({ reasoning: 'Hm.', text: 'So.', calls: step === 1 ? [] : [['list_dir', { path: `${step}` }]] });
    messages.push(...answered(type, await ask(type, { messages })));
    if (step === 1) messages.push(user('Go on'));
  }
  const sent = server.requests.map(({ body: { messages: chat, input, contents, ...head } }) =>
    JSON.stringify([head, chat ?? input ?? contents], (key, value) => (key === 'cache_control' ? undefined : value)),
  );
  for (const [index, text] of sent.slice(1).entries()) expect(text).toContain(sent[index]?.slice(0, -2));
});

test('an unknown model behind the Anthropic API may write more than a page', async () => {
  const { server, ask } = await setUp({ models: ['other'] });
  await ask('anthropic', { model: 'anthropic/other' });
  expect(server.requests[0]?.body.max_tokens).toBe(32_000);
});
