import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';

const create = (filePath: string) => ({ filePath, content: 'new\n' });

test.for(['ask', 'all'] as const)('at the level %s, a step that only reads asks nothing of undo', async (level) => {
  const { newChat, call, backend } = await startBackend({ files: { a: 'old' } });
  const asked = vi.spyOn(backend.undo, 'ask');
  const chat = newChat({ level });
  await call(chat, 'read_file', { filePath: 'a' });
  await call(chat, 'run_in_terminal', { command: 'echo hi && cat a | wc -l' });
  expect(asked.mock.calls.map(([method]) => method)).toEqual(['checkpoint', 'checkpoint']);
  await call(chat, 'run_in_terminal', { command: 'echo hi > b' });
  expect((await chat.changes.list()).turns).toMatchObject([{ files: [{ path: 'b', how: 'created' }] }]);
});

test('a changing call waits visibly for the checkpoint, and Stop ends the wait', async () => {
  const { newChat, model, backend, scratch, events } = await startBackend();
  vi.spyOn(backend.undo, 'ask').mockReturnValue(new Promise(() => {}));
  const chat = newChat();
  model.script({ calls: [['create_file', create('a')]] });
  chat.send('Go');
  await expect.poll(() => chat.live.state.changes?.saving).toBe(true);
  await expect(chat.changes.undo({ since: 0 })).rejects.toThrow('The chat is running');
  await chat.stop();
  expect(existsSync(join(scratch.root, 'a'))).toBe(false);
  expect(events(chat)).toContainEqual(expect.objectContaining({ type: 'result', status: 'interrupted' }));
});

test('a broken store is reported, and the chat goes on', async () => {
  const { newChat, call, scratch, pushes } = await startBackend({ files: { '../../data/undo/store.db': 'damaged' } });
  await call(newChat(), 'create_file', create('a'));
  expect(scratch.read('a')).toBe('new\n');
  expect(pushes).toContainEqual({ type: 'error', message: expect.stringContaining('cannot be saved for undo') });
});

test('what a background command changes after its turn is listed, and marked', async () => {
  const { newChat, call, scratch } = await startBackend();
  const chat = newChat({ level: 'all' });
  const command = 'echo ready; until [ -e ../go ]; do sleep 0.02; done; echo late > a';
  await call(chat, 'run_in_terminal', { command, isBackground: true });
  await chat.changes.list();
  scratch.write({ '../go': '' });
  await expect
    .poll(() => chat.changes.list())
    .toMatchObject({ turns: [{ files: [{ path: 'a', mark: 'meanwhile' }] }] });
});

test('after an edit the model hears of earlier undos and of kept files, and of nothing else that followed', async () => {
  const { newChat, call, backend, model, paused } = await startBackend();
  const chat = newChat();
  await call(chat, 'create_file', create('first'));
  await call(chat, 'create_file', create('second'));
  const [second, first] = (await chat.changes.list()).turns;
  await chat.changes.undo({ turn: first.id });
  await chat.edit(second.seq, 'Instead');
  await paused(chat);
  const told = model.requests.at(-1)!.messages.map(({ text }) => text);
  expect(told.join('\n')).toMatch(/Created first.*undid .* to: first\..*still have its changes: second.*Instead$/s);
  expect(told.join('\n')).not.toContain('Created second');
  await expect(chat.edit(second.seq, 'Again')).rejects.toThrow('no longer in the chat');
  await backend.chats.delete(chat.summary.id);
  expect((await chat.changes.list()).turns).toEqual([]);
});
