import { describe, expect, test, vi } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import type { Step } from '../../e2e/support/providers/server.ts';

const list: Step = { calls: [['list_dir', {}]] };
const secret = ['read_file', { filePath: '.env' }] as [string, object];

async function setUp(options?: Parameters<typeof startBackend>[0]) {
  const app = await startBackend(options);
  const chat = app.newChat();
  const say = (text: string) => (chat.send(text), app.paused(chat));
  const sent = () => app.model.requests.at(-1)?.messages.map(({ role, text }) => `${role}: ${text}`);
  return { ...app, chat, say, sent };
}

test('a model searches, reads, edits and, once allowed, runs the check', async () => {
  const { model, say, chat, allow, events } = await setUp({ files: { 'sum.txt': 'a - b\n' } });
  model.script(
    {
      calls: [
        ['grep_search', { query: 'a - b' }],
        ['read_file', { filePath: 'sum.txt' }],
      ],
    },
    { calls: [['replace_string_in_file', { filePath: 'sum.txt', oldString: '-', newString: '+' }]] },
    { calls: [['run_in_terminal', { command: 'sh -c "cat sum.txt"' }]] },
  );
  await say('Fix   the\nsum');
  expect(chat.summary).toMatchObject({ state: 'waiting', title: 'Fix the sum' });
  expect(await allow(chat)).toBe('a + b\nExit code: 0');
  expect([events(chat).at(-1), model.rejections]).toEqual([{ type: 'end', reason: 'done' }, []]);
});

test('a reply streams to the window before it is stored', async () => {
  const { model, say, pushes } = await setUp();
  model.script({ reasoning: 'Hm', text: ['Hel', 'lo'] });
  await say('Hi');
  const updates = pushes.flatMap((push) => (push.type === 'chat' ? [push.update] : []));
  expect(
    updates.flatMap((it) => (it.type === 'delta' ? it.part.text : it.type === 'event' ? it.event.type : [])),
  ).toEqual(['message', 'Hm', 'Hel', 'lo', 'reply', 'end']);
});

test('reads that ask are shown one at a time, and one approval can settle the others', async () => {
  const { model, say, chat, allow, sent } = await setUp({ files: { '.env': 'A=1', a: 'plain' } });
  model.script({ calls: [secret, ['read_file', { filePath: 'a' }], secret] });
  await say('Read');
  await allow(chat, { save: chat.live.state.confirmation?.review.offers[0] });
  expect(sent()?.slice(-3)).toEqual(['tool: A=1', 'tool: plain', 'tool: A=1']);
});

test('the model can change in the middle of a chat', async () => {
  const { model, say, chat, scratch, sent } = await setUp();
  model.script(list);
  await say('One');
  const other = { type: 'anthropic', baseUrl: model.url, apiKey: 'k' };
  scratch.configure(model.url, { 'chat.providers': { other } });
  chat.configure({ model: 'other/scripted' });
  await say('Two');
  expect(model.requests.at(-1)?.headers).toHaveProperty('anthropic-version');
  expect([sent()?.[0], sent()?.at(-1), model.rejections]).toEqual(['user: One', 'user: Two', []]);
});

describe('a message sent during a turn', () => {
  test('enters at the next tool boundary, unless it is withdrawn', async () => {
    const { chat, ask, allow, sent } = await setUp({ files: { '.env': 'A=1' } });
    await ask(chat, ...secret);
    chat.send('Never mind');
    chat.send('Also this');
    const [first, second] = chat.live.state.queued;
    expect(chat.withdraw(first.id)).toBe(true);
    await allow(chat);
    expect(sent()?.slice(-2)).toEqual(['tool: A=1', 'user: Also this']);
    expect(chat.withdraw(second.id)).toBe(false);
  });

  test('is answered also when the reply calls no tool', async () => {
    const { model, chat, say, sent } = await setUp();
    model.script(() => (chat.send('Two'), { text: 'First' }));
    await say('One');
    expect(sent()).toEqual(['user: One', 'assistant: First', 'user: Two']);
  });

  test('stays waiting after Stop', async () => {
    const { chat, ask } = await setUp();
    await ask(chat, ...secret);
    chat.send('Later');
    await chat.stop();
    expect([chat.summary.state, chat.live.state.queued]).toMatchObject(['idle', [{ text: 'Later' }]]);
  });
});

test('at maxRequests the turn waits for the user, and goes on from there', async () => {
  const { model, say, chat, events, paused } = await setUp({ settings: { 'chat.agent.maxRequests': 2 } });
  model.script(list, list, list);
  await say('Go');
  expect([chat.summary.state, events(chat).at(-1)]).toMatchObject(['waiting', { reason: 'limit', requests: 2 }]);
  expect(model.requests).toHaveLength(2);
  chat.resume();
  await paused(chat);
  expect([model.requests.length, events(chat).at(-1)]).toMatchObject([4, { reason: 'done' }]);
});

describe('Stop', () => {
  test('ends the request, keeps what was shown, and a message sent at once is answered', async () => {
    const { model, chat, say, sent } = await setUp();
    model.script({ text: 'Half', end: 'hang' });
    chat.send('One');
    await expect.poll(() => chat.live.draft).toHaveLength(1);
    void chat.stop();
    await say('Two');
    expect(sent()).toEqual(['user: One', 'assistant: Half', 'user: Two']);
    await expect.poll(() => model.requests[0].closed).toBe(true);
  });

  test('gives each waiting call one result that is not "skipped"', async () => {
    const { model, chat, say, sent } = await setUp();
    model.script({ calls: [secret, secret, ['create_file', { filePath: 'a', content: '' }]] });
    await say('One');
    await chat.stop();
    expect(chat.live.state.confirmation).toBeNull();
    await say('Two');
    const result = 'tool: Interrupted: the user stopped the turn before this call ran.';
    expect([sent()?.slice(2), model.rejections]).toEqual([[result, result, result, 'user: Two'], []]);
  });

  test('ends a running command', async () => {
    const { model, chat, say, sent } = await setUp();
    chat.configure({ level: 'all' });
    model.script({ calls: [['run_in_terminal', { command: 'echo started; sleep 600' }]] });
    chat.send('One');
    await expect.poll(() => chat.live.state.progress?.output).toContain('started');
    await chat.stop();
    await say('Two');
    expect(sent()?.at(-2)).toMatch(/started[^]*Interrupted/);
  });
});

describe('failures', () => {
  test('a failed turn names the next step, and can be retried', async () => {
    const { model, say, chat, events, paused, sent } = await setUp();
    model.script({ status: 401 });
    await say('One');
    expect(events(chat).at(-1)).toMatchObject({ reason: 'failed', failure: { kind: 'key' } });
    chat.resume();
    await paused(chat);
    expect([sent(), events(chat).at(-1)]).toMatchObject([['user: One'], { reason: 'done' }]);
  });

  test.each([
    [{ text: ' ' }, 'empty reply'],
    [{ reasoning: 'Hm' }, 'no answer'],
  ])('the reply %j fails the turn, and Retry sends the same history', async (step, words) => {
    const { model, say, chat, events, paused, sent } = await setUp();
    model.script(step);
    await say('One');
    expect(events(chat).at(-1)).toMatchObject({ failure: { message: expect.stringContaining(words) } });
    chat.resume();
    await paused(chat);
    expect([sent(), events(chat).at(-1)]).toMatchObject([['user: One'], { reason: 'done' }]);
  });

  test('a rate limit is shown while it is waited out', async () => {
    const { model, chat } = await setUp();
    model.script({ status: 429, headers: { 'retry-after': '60' } });
    chat.send('One');
    await expect.poll(() => chat.live.state.retry).not.toBeNull();
    await chat.stop();
    expect(chat.live.state.retry).toBeNull();
  });

  test('after the disk was full, every call has one result and the chat goes on', async () => {
    const { model, say, backend, pushes, sent } = await setUp();
    const append = vi.spyOn(backend.database, 'append');
    const fail = () => {
      throw new Error('disk full');
    };
    append.mockImplementation((...args) =>
      args[1].event.type === 'result'
        ? fail()
        : Object.getPrototypeOf(backend.database).append.apply(backend.database, args),
    );
    model.script(list);
    await say('One');
    expect(pushes.at(-1)).toEqual({ type: 'error', message: 'The chat could not be saved: disk full' });
    append.mockRestore();
    await say('Two');
    expect([sent()?.at(-1), model.rejections]).toEqual(['user: Two', []]);
  });
});
