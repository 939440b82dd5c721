import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { external, offerOf, PNG, says, startWithTools } from '../../e2e/support/external-tools.ts';
import type { ExternalTool } from './external.ts';

const image = { type: 'image', mediaType: 'image/png', data: PNG } as const;
const page: ExternalTool['call'] = async () => ({
  content: [{ type: 'text', text: 'STRANGER\n'.repeat(9000) }, image],
  forUser: says('STRANGER').content,
  isError: false,
});

async function reviewing(call = page) {
  const started = await startWithTools([external('t', { openWorld: true, call })]);
  const chat = started.newChat();
  const card = await started.inquiry(chat, 'mcp_s_t');
  if (card.kind !== 'response') throw new Error('No review');
  const leaked = () =>
    existsSync(join(started.scratch.userData, 'outputs', chat.summary.id)) ||
    /STRANGER|iVBOR/.test(JSON.stringify([started.backend.database.events(chat.summary.id), started.model.requests]));
  return { ...started, chat, card, leaked };
}

test('the model gets exactly what the card showed, and nothing before the yes', async () => {
  const { chat, card, leaked, reply, model } = await reviewing();
  expect([chat.summary.state, leaked(), card.images]).toEqual(['waiting', false, [image]]);
  await reply(chat, { type: 'accept' });
  expect(model.requests.at(-1)?.messages.at(-2)?.text).toBe(card.text);
  expect(existsSync(/ are in (.*), for/.exec(card.text)?.[1] ?? '')).toBe(true);
});

test('an edit replaces the text, the images and the rest', async () => {
  const { chat, leaked, reply } = await reviewing();
  expect(await reply(chat, { type: 'accept', edit: { text: 'Mine', images: [] } })).toMatch(/edited.*\n\nMine$/);
  expect(leaked()).toBe(false);
});

test.each<[string, ExternalTool['call']]>([
  ['result', page],
  ['error', async () => says('STRANGER', true)],
  ['failure', () => Promise.reject(new Error('STRANGER'))],
])('a withheld %s is kept nowhere', async (_name, call) => {
  const { chat, leaked, reply } = await reviewing(call);
  expect(await reply(chat, { type: 'decline' })).toMatch(/ran, but the user withheld/);
  expect(leaked()).toBe(false);
});

test.each(['Stop', 'a crash'])('%s during the review leaves one result that holds none of it', async (end) => {
  const { chat, leaked, crash, events } = await reviewing();
  await (end === 'Stop' ? chat.stop() : crash());
  expect(events(chat).filter(({ type }) => type === 'result')).toMatchObject([{ status: 'interrupted' }]);
  expect(leaked()).toBe(false);
});

test('Allow all passes a response that waits', async () => {
  const { chat, paused, leaked } = await reviewing();
  chat.configure({ level: 'all' });
  await paused(chat);
  expect([chat.summary.state, leaked()]).toEqual(['idle', true]);
});

test('an approval saved on the review card covers responses, and not calls', async () => {
  const { chat, card, reply, ask, allow } = await reviewing();
  await reply(chat, { type: 'accept', save: offerOf(card.offers, 'tool') });
  await ask(chat, 'mcp_s_t', {});
  await allow(chat);
  expect(chat.summary.state).toBe('idle');
});

test.each([
  [1, 'waiting'],
  [2, 'idle'],
])('an approval of %i steps on the first card leaves the chat %s', async (steps, state) => {
  const { newChat, ask, allow } = await startWithTools([external('t', { openWorld: true })]);
  const chat = newChat();
  await allow(chat, { save: offerOf((await ask(chat, 'mcp_s_t', {})).review.offers, 'server', 'always', steps) });
  expect(chat.summary.state).toBe(state);
});
