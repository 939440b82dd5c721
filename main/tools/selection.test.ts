import { expect, test } from 'vitest';
import { external, startWithTools } from '../../e2e/support/external-tools.ts';

const THRESHOLD = 'github.copilot.chat.virtualTools.threshold';
const many = (count, description = 'Lists records') =>
  Array.from({ length: count }, (_, n) =>
    external(`tool_${n}`, { origin: { id: `id${n % 40}`, name: `server-number-${n % 40}` }, description }),
  );
const weather = external('forecast', {
  description: 'Gives the weather for a city',
  inputSchema: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
});

test('just the ticked tools are sent, across a restart, and a call to another is refused', async () => {
  const started = await startWithTools([external('a'), external('b')]);
  const { model, call, newChat } = started;
  const { id } = newChat({ tools: { 'built-in:edit': false, create_file: true, 'server:s': false } }).summary;
  await started.restart();
  started.offer([external('a'), external('new')]);
  await started.backend.store.set('defaultTools', { grep_search: false, create_file: false });
  expect(await call(started.backend.chats.get(id), 'create_directory', { dirPath: 'x' })).toBe(
    'Error: create_directory is not enabled: the user turned it off.',
  );
  expect(model.requests[0].tools.filter((name) => /^mcp|create|replace|grep/.test(name))).toEqual(['create_file']);
});

test('a tool that is unticked while its card waits does not run', async () => {
  const { newChat, ask, allow } = await startWithTools([external('a')]);
  const chat = newChat();
  await ask(chat, 'mcp_s_a', {});
  chat.configure({ tools: { 'server:s:a': false } });
  expect(await allow(chat)).toContain('not enabled: the user turned it off');
});

test('among 2,000 tools the model finds one and calls it under its own name, with one small list', async () => {
  const { newChat, model, call, ask, allow, events } = await startWithTools([...many(1999), weather]);
  const chat = newChat({ tools: { 'server:server-number-3': false } });
  const found = await call(chat, 'search_tools', { query: 'will it rain in a city? weather' });
  expect(JSON.parse(found.split('\n')[0])).toMatchObject({ name: 'mcp_s_forecast', parameters: weather.inputSchema });

  expect(await call(chat, 'call_tool', { name: 'mcp_s_forecast', arguments: {} })).toMatch(/Invalid parameters.*city/);
  expect(await call(chat, 'call_tool', { arguments: {} })).toMatch(/Invalid parameters.*name/);
  expect(await call(chat, 'call_tool', { name: 'mcp_server-number-3_tool_3' })).toContain('the user turned it off');
  expect(await call(chat, 'search_tools', { query: 'server-number-3 tool_3' })).not.toContain('number-3_');
  const card = await ask(chat, 'call_tool', { name: 'mcp_s_forecast', arguments: '{"city":"Oslo"}' });
  expect(card.review.question).toBe('Call forecast on the server s?');
  expect(await allow(chat)).toBe('{"city":"Oslo"}');
  expect(events(chat).findLast(({ type }) => type === 'decision').label.subject).toBe('s/forecast');
  await ask(chat, 'mcp_s_forecast', { city: 'Rome' });

  const fixed = model.requests.map(({ body, system }) => JSON.stringify(body.tools) + system);
  expect(new Set(fixed).size).toBe(1);
  expect(Buffer.byteLength(fixed[0])).toBeLessThan(12_000);
});

test('a referenced virtual tool travels in the message', async () => {
  const { newChat, model, paused, told } = await startWithTools([...many(200), weather]);
  const chat = newChat();
  chat.send('#forecast Oslo');
  await paused(chat);
  expect(told()).toContain(JSON.stringify(weather.inputSchema));
  expect(model.requests[0].body.tool_choice).toBe('required');
  expect(model.requests[0].tools).not.toContain('mcp_s_forecast');
});

test.each([
  ['few tools', many(60), {}, false],
  ['long definitions', many(60, 'word '.repeat(600)), {}, true],
  ['a low threshold', [], { [THRESHOLD]: 5 }, true],
])('with %s', async (_name, tools, settings, virtual) => {
  const { newChat, model, call } = await startWithTools(tools, { settings });
  expect(await call(newChat(), 'manage_todo_list', { todoList: [] })).toContain('To-do list');
  expect(model.requests[0].tools.includes('search_tools')).toBe(virtual);
  expect(model.requests[0].tools.length).toBeLessThanOrEqual(settings[THRESHOLD] ?? 128);
});

test('with the threshold at 0, too many tools are named before anything is sent', async () => {
  const { newChat, model, paused, events } = await startWithTools(many(180), { settings: { [THRESHOLD]: 0 } });
  const chat = newChat();
  expect(await chat.excessOf('Hello')).toMatch(/^2\d\d tools are enabled, and a request holds at most 128/);
  chat.send('Hello');
  await paused(chat);
  expect(events(chat).at(-1).failure.kind).toBe('too-many-tools');
  expect(model.requests).toEqual([]);
});
