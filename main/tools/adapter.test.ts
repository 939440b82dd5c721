import { expect, test, vi } from 'vitest';
import { external, offerOf, PNG, says, startWithTools } from '../../e2e/support/external-tools.ts';
import { byAlias } from './aliases.ts';
import { parametersOf } from './parameters.ts';
import { mistakesIn } from './validation.ts';

const all = { level: 'all' } as const;

test('aliases are legal, distinct, and the same in any order', () => {
  const tools = ['get', 'a.b', 'a_b', '搜索', '查找', `${'x'.repeat(90)}1`, `${'x'.repeat(90)}2`].map((it) =>
    external(it),
  );
  const aliases = byAlias(tools);
  expect([...aliases.keys()].filter((alias) => /^mcp_s_[\w-]{1,58}$/.test(alias))).toHaveLength(tools.length);
  expect(aliases.get('mcp_s_get')).toBe(tools[0]);
  expect(byAlias(tools.toReversed())).toEqual(aliases);
});

test.each([
  [
    'draft 4',
    { $schema: 'http://json-schema.org/draft-04/schema#', id: 'x' },
    { minimum: 1, exclusiveMinimum: true },
    2,
    1,
  ],
  ['a tuple of no stated draft', {}, { items: [{ type: 'string' }] }, ['a'], [1]],
  ['2020', { $defs: { s: { type: 'string' } } }, { prefixItems: [{ $ref: '#/$defs/s' }] }, ['a'], [1]],
  ['a pattern from another language', {}, { pattern: '^\\_$' }, '_', 'a'],
])('input is checked against %s', async (_name, root, a, good, bad) => {
  const schema = { ...root, properties: { a } };
  expect(await mistakesIn({ a: good }, schema, 'call')).toBeUndefined();
  expect(await mistakesIn({ a: bad }, schema, 'call')).toMatch(/^a/);
});

test('a schema that is broken, endless or slow does not block a call', async () => {
  for (const a of [
    { type: 'text' },
    { $ref: 'http://127.0.0.1:1/a' },
    { $ref: '#/properties/a' },
    { pattern: '^(a+)+$' },
  ])
    expect(await mistakesIn({ a: `${'a'.repeat(60)}!` }, { properties: { a } }, 'call')).toBeUndefined();
});

test('a form sees through references and "or null", and ends where a schema recurs', () => {
  const $defs = { colour: { enum: ['r'], enumNames: ['Red'] } };
  const properties = { a: { anyOf: [{ $ref: '#/$defs/colour' }, { type: 'null' }] }, again: { $ref: '#' } };
  expect(parametersOf({ type: 'object', $defs, properties, required: ['a'] })).toMatchObject([
    { name: 'a', required: true, type: 'choice', choices: [{ value: 'r', label: 'Red' }] },
    { name: 'again', type: 'object' },
  ]);
});

test('a call keeps nested values and nulls, and is checked against what the model was not sent', async () => {
  const inputSchema = { type: 'object', properties: { id: { type: 'string', pattern: '\\d' } } };
  const { newChat, call } = await startWithTools([external('t', { inputSchema })]);
  const input = { id: '1', none: null, deep: [{ a: null }] };
  expect(JSON.parse(await call(newChat(all), 'mcp_s_t', input))).toEqual(input);
  expect(await call(newChat(), 'mcp_s_t', { id: 'a' })).toMatch(/Invalid parameters\. id: must match/);
  expect(await call(newChat(), 'mcp_s_t', { deep: ['[masked secret: A]'] })).toMatch(/nothing was done/);
});

test('an edit that the user has not seen asks again', async () => {
  const { newChat, ask, answer } = await startWithTools([external('t')]);
  const chat = newChat();
  const { fingerprint } = (await ask(chat, 'mcp_s_t', { a: 1 })).review;
  await answer(chat, { type: 'allow', input: { a: 2 }, fingerprint });
  expect(chat.live.state.confirmation?.input).toEqual({ a: 2 });
});

test('the Ask agent gets no tool that only claims to read', async () => {
  const { newChat, call, model } = await startWithTools([external('t', { claimsReadOnly: true })]);
  expect(await call(newChat({ ...all, agent: 'ask' }), 'mcp_s_t', {})).toMatch(/not enabled: the Ask/);
  expect(model.requests[0].tools).not.toContain('mcp_s_t');
});

test.each(['t', 's/t', 's/*', 'mcp_s_t'])('a tool made ineligible as %s always asks', async (name) => {
  const settings = { 'chat.tools.eligibleForAutoApproval': { [name]: false } };
  const { newChat, ask } = await startWithTools([external('t')], { settings });
  expect((await ask(newChat(all), 'mcp_s_t', {})).review.offers).toEqual([]);
});

test.each([
  ['tool', [false, true, true, true]],
  ['read-only', [false, false, true, true]],
  ['server', [false, false, false, true]],
] as const)('an approval of extent %s covers no more than it says', async (extent, expected) => {
  const reads = { claimsReadOnly: true };
  const other = external('a', { ...reads, origin: { id: 'two', name: 'z' } });
  const { newChat, ask, allow, asks } = await startWithTools([
    external('a', reads),
    external('b', reads),
    external('c'),
    other,
  ]);
  const chat = newChat();
  await allow(chat, { save: offerOf((await ask(chat, 'mcp_s_a', {})).review.offers, extent) });
  const asked = [];
  for (const name of ['s_a', 's_b', 's_c', 'z_a']) asked.push(await asks(chat, `mcp_${name}`, {}));
  expect(asked).toEqual(expected);
});

test('under a server’s approval, each changed or added tool asks again and says why', async () => {
  const { newChat, ask, allow, asks, offer, backend } = await startWithTools([external('a'), external('b')]);
  const chat = newChat();
  const approve = async (name: string) => {
    const { review } = await ask(chat, name, {});
    await allow(chat, { save: offerOf(review.offers, 'server') });
    return review.verdict.reasons[0].text;
  };
  await approve('mcp_s_a');
  const changed = [external('a', { description: 'New' }), external('b', { inputSchema: { properties: { x: {} } } })];
  offer(changed);
  expect(await approve('mcp_s_a')).toMatch(/have changed/);
  expect(await approve('mcp_s_b')).toMatch(/have changed/);
  offer([...changed, external('c')]);
  expect(await approve('mcp_s_c')).toMatch(/has added/);
  expect(await asks(chat, 'mcp_s_a', {})).toBe(false);
  expect(backend.store.get('approvals')).toHaveLength(1);
});

test('a tool that changes while its card waits does not run', async () => {
  const { newChat, ask, allow, offer } = await startWithTools([external('a')]);
  const chat = newChat();
  await ask(chat, 'mcp_s_a', {});
  offer([external('a', { origin: { id: 'another program', name: 's' } })]);
  expect(await allow(chat)).toMatch(/changed while the user was asked/);
});

test('a hopeless tool and a missing server each cost one notice and no call', async () => {
  const started = await startWithTools([external('bad', { inputSchema: { type: 'string' } }), external('t')]);
  const { newChat, call, model, events, backend, pushes } = started;
  vi.spyOn(backend.toolSource, 'ready').mockImplementation(async (_root, _signal, onWaiting) => {
    onWaiting(['slow']);
    return ['slow is still starting.'];
  });
  vi.spyOn(backend.toolSource, 'absences').mockReturnValue([{ name: 'slow', why: 'It is starting.' }]);
  const chat = newChat(all);
  expect(await call(chat, 'mcp_s_t', {})).toBe('{}');
  expect(await call(chat, 'mcp_slow_x', {})).toMatch(/It is starting/);
  expect(model.requests[0].tools).not.toContain('mcp_s_bad');
  expect(JSON.stringify(pushes)).toContain('"waitingFor":["slow"]');
  expect(events(chat).flatMap((event) => (event.type === 'notice' ? event.text : []))).toEqual([
    'slow is still starting.',
    expect.stringMatching(/mcp_s_bad, because its input is not an object/),
  ]);
});

test('a long result is masked and cut, and the model can read the rest', async () => {
  const secret = 'token-0123456789abcdef';
  const long = external('t', { call: async () => says(`${secret}${'x'.repeat(60_000)}${secret} end`) });
  const { newChat, call, ask, allow, backend } = await startWithTools([long]);
  vi.spyOn(backend.toolSource, 'secrets').mockReturnValue([secret]);
  const chat = newChat();
  await ask(chat, 'mcp_s_t', {});
  const told = await allow(chat);
  expect(told).toMatch(/^\[masked secret: server_secret\]x{49000,50000}\n\[Cut\./);
  const filePath = / are in (.*), for/.exec(told)?.[1];
  expect(await call(chat, 'read_file', { filePath })).toContain('server_secret] end');
});

test('an image goes by its real type, and one that no model takes is named instead', async () => {
  const content = [PNG, btoa('<svg/>'), PNG.slice(0, 16) + 'A'.repeat(6e6)].map(
    (data) => ({ type: 'image', mediaType: 'image/jpeg', data }) as const,
  );
  const { newChat, call, model } = await startWithTools([
    external('t', { call: async () => ({ content, isError: false }) }),
  ]);
  await call(newChat(all), 'mcp_s_t', {});
  expect(model.requests[1].messages.at(-2)?.text).toMatch(/^\[Image 1\]\n.*not a PNG.*\n.*too large/);
  expect(JSON.stringify(model.requests[1].body)).toContain(`data:image/png;base64,${PNG}`);
});
