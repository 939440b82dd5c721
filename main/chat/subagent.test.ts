import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import type { ChatOptions } from '../../preload/contract/chat.ts';

const calling = (name: string, input: object) => ({ calls: [[name, input]] as [string, object][] });
const delegation = calling('runSubagent', { prompt: 'Look around', description: 'Survey' });
const protectedWrite = calling('create_file', { filePath: 'AGENTS.md', content: 'new' });

async function setUp(settings?: object, options?: Partial<ChatOptions>) {
  const app = await startBackend({ files: { a: 'content of a' }, settings });
  const { id } = app.newChat(options).summary;
  const chat = () => app.backend.chats.get(id);
  return {
    app,
    chat,
    play: async (...steps: Parameters<typeof app.model.script>) => {
      app.model.script(...steps);
      chat().send('Go');
      await app.paused(chat());
    },
    /** The statuses of results in the order of the log, with those of a subagent marked. */
    results: () =>
      app.events(chat()).flatMap((event) => {
        if (event.type === 'nested' && event.event.type === 'result') return `nested ${event.event.status}`;
        return event.type === 'result' ? event.status : [];
      }),
  };
}

test('a subagent sees only its prompt, and its parent only its last message, also after a restart', async () => {
  const { app, play } = await setUp();
  await play(delegation, { text: 'Aside', ...calling('read_file', { filePath: 'a' }) }, { text: 'Found it' });
  const [parent, first, second] = app.model.requests;
  expect(first?.messages).toEqual([{ role: 'user', text: 'Look around' }]);
  expect(first?.tools).toEqual(parent?.tools.filter((name) => name !== 'runSubagent'));
  expect(second?.messages.at(-1)?.text).toBe('content of a');
  expect(app.told()).toBe('Found it');
  const streamed = app.pushes.filter((push) => push.type === 'chat' && push.update.type === 'delta');
  expect(JSON.stringify(streamed)).not.toMatch(/Aside|Found/);
  await app.restart();
  await play();
  expect(JSON.stringify(app.model.requests.at(-1)?.body)).not.toMatch(/Aside|content of a/);
  expect(app.model.rejections).toEqual([]);
});

test('its calls ask at the chat’s level, and it cannot start a subagent', async () => {
  const { app, chat, play, results } = await setUp();
  await play(delegation, protectedWrite, delegation);
  expect(chat().live.state.confirmation?.input.filePath).toBe('AGENTS.md');
  chat().configure({ level: 'all' });
  await app.paused(chat());
  expect(results()).toEqual(['nested ok', 'nested error', 'ok']);
  expect(app.scratch.read('AGENTS.md')).toBe('new');
});

test('what one of them has read does not let the other replace a file', async () => {
  const { app, play, results } = await setUp();
  const read = calling('read_file', { filePath: 'a' });
  const replace = (content: string) => calling('create_file', { filePath: 'a', content });
  await play(read, delegation, replace('blind'), read, replace('child'), { text: 'Over' }, replace('parent'));
  expect(results()).toEqual(['ok', 'nested error', 'nested ok', 'nested ok', 'ok', 'error']);
  expect(app.scratch.read('a')).toBe('child');
});

test('it has a request limit of its own, and its parent goes on after it', async () => {
  const { app, chat, play } = await setUp({ 'chat.agent.maxRequests': 2 });
  await play(delegation, calling('list_dir', {}), calling('list_dir', {}));
  expect(app.told()).toContain('limit of 2 requests');
  expect(app.events(chat()).at(-1)).toEqual({ type: 'end', reason: 'done' });
});

test('a failure of its model is an error for the parent', async () => {
  const { app, play } = await setUp();
  await play(delegation, { status: 401 });
  expect(app.told()).toMatch(/^Error: The subagent gave no answer/);
});

test.each(['stop', 'crash'])('after a %s, each call has one result and the chat goes on', async (how) => {
  const { app, chat, play, results } = await setUp();
  await play(delegation, calling('list_dir', {}), protectedWrite);
  await (how === 'stop' ? chat().stop() : app.crash());
  await play();
  expect(results()).toEqual(['nested ok', 'nested interrupted', 'interrupted']);
  expect([app.model.requests.length, app.model.rejections]).toEqual([4, []]);
});

test('a setting can make starting one ask', async () => {
  const { chat, play } = await setUp({ 'chat.tools.eligibleForAutoApproval': { runSubagent: false } });
  await play(delegation);
  expect(chat().live.state.confirmation?.review.question).toBe('Start a subagent?');
});
