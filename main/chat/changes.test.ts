import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test, vi } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { filesystem } from '../../e2e/support/mcp/servers.ts';
import { treeOf } from '../../e2e/support/trees.ts';
import { CLOCK_LAG_MS } from '../workspace/undo/attribution.ts';

const calling = (name: string, input: object) => ({ calls: [[name, input]] as [string, object][] });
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
  const message = expect.stringMatching(/cannot be saved for undo.*damaged.*Quit Belay and delete .*undo/);
  expect(pushes).toContainEqual({ type: 'error', message });
});

test('a damaged copy is never put in the place of a file', async () => {
  const { newChat, call, scratch } = await startBackend({ files: { a: 'old a', b: 'old b' } });
  const chat = newChat();
  for (const filePath of ['a', 'b'])
    await call(chat, 'replace_string_in_file', { filePath, oldString: 'old', newString: 'new' });
  await chat.changes.list();
  const store = new DatabaseSync(join(scratch.userData, 'undo/store.db'), { timeout: 5000 });
  store.prepare('UPDATE contents SET bytes = ? WHERE bytes = ?').run(Buffer.from('noise'), Buffer.from('old a'));
  store.close();
  const outcome = await chat.changes.undo({ since: 0 });
  expect([scratch.read('a'), scratch.read('b')]).toEqual(['new a', 'old b']);
  expect(outcome).toMatchObject({ restored: ['b'], failed: [{ path: 'a', why: 'Its copy is damaged' }] });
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

test('a to-do list, a subagent that reads and a language server that starts ask nothing of undo', async () => {
  const { newChat, model, paused, backend, events } = await startBackend({ files: { 'a.ts': 'export {};' } });
  const asked = vi.spyOn(backend.undo, 'ask');
  const chat = newChat({ level: 'all' });
  model.script(
    calling('manage_todo_list', { todoList: [{ id: 1, title: 'Look', status: 'in-progress' }] }),
    calling('get_errors', { filePaths: ['a.ts'] }),
    calling('runSubagent', { prompt: 'Look' }),
    calling('read_file', { filePath: 'a.ts' }),
  );
  chat.send('Go');
  await paused(chat);
  expect(events(chat).flatMap((event) => (event.type === 'result' ? event.status : []))).toEqual(['ok', 'ok', 'ok']);
  expect(asked.mock.calls.map(([method]) => method)).toEqual(['checkpoint']);
});

test('a subagent’s edits are undone with the turn, and what the user saves while it thinks is kept', async () => {
  const { newChat, model, paused, scratch } = await startBackend({ files: { a: 'one', b: 'one', c: 'one' } });
  const chat = newChat({ level: 'all' });
  const replacements = ['a', 'b'].map((filePath) => ({ filePath, oldString: 'one', newString: 'two' }));
  let before = {};
  model.script(
    calling('runSubagent', { prompt: 'Work' }),
    async () => {
      await chat.changes.list();
      scratch.write({ a: 'one, says the user', mine: '' });
      before = treeOf(scratch.root);
      const saved = Date.now();
      await vi.waitUntil(() => Date.now() > saved + 2 * CLOCK_LAG_MS);
      return calling('multi_replace_string_in_file', { replacements });
    },
    calling('create_directory', { dirPath: 'x/y' }),
    calling('run_in_terminal', { command: 'rm c' }),
  );
  chat.send('Go');
  await paused(chat);
  const [turn] = (await chat.changes.list()).turns;
  expect(turn.files.flatMap(({ path, mark }) => (mark ? [] : path))).toEqual(['a', 'b', 'c', 'x/y']);
  const outcome = await chat.changes.undo({ turn: turn.id });
  if ('fingerprint' in outcome) await chat.changes.undo({ turn: turn.id }, { ...outcome, includeMarked: false });
  expect(treeOf(scratch.root)).toEqual(before);
});

test('what a server’s tool writes is undone', async () => {
  const { newChat, call, scratch } = await startBackend({ files: { a: 'old' }, servers: { fs: filesystem('.') } });
  const chat = newChat({ level: 'all' });
  await call(chat, 'mcp_fs_write_file', { path: join(scratch.root, 'a'), content: 'new' });
  expect(scratch.read('a')).toBe('new');
  const outcome = await chat.changes.undo({ since: 0 });
  if ('fingerprint' in outcome) await chat.changes.undo({ since: 0 }, { ...outcome, includeMarked: true });
  expect(scratch.read('a')).toBe('old');
});

test('the whole workspace is scanned while the model thinks after a command', async () => {
  const { newChat, model, paused, backend } = await startBackend();
  const asked = vi.spyOn(backend.undo, 'ask');
  const methods = () => asked.mock.calls.map(([method]) => method);
  const chat = newChat({ level: 'all' });
  model.script(calling('run_in_terminal', { command: 'touch a' }), async () => {
    await vi.waitUntil(() => methods().includes('audit'), 10_000);
    return { text: 'Done.' };
  });
  chat.send('Go');
  await paused(chat);
  expect(methods()).toEqual(['checkpoint', 'before', 'after', 'audit', 'finish']);
});

test.for(['a later turn', 'an undo'])('a background command is still followed after %s', async (what) => {
  const { newChat, call, scratch } = await startBackend();
  const chat = newChat({ level: 'all' });
  const command = 'echo ready; until [ -e ../go ]; do sleep 0.02; done; echo late > a';
  await call(chat, 'create_file', create('b'));
  await call(chat, 'run_in_terminal', { command, isBackground: true });
  if (what === 'an undo') expect(await chat.changes.undo({ since: 0 })).toMatchObject({ restored: ['b'] });
  else await call(chat, 'create_file', create('c'));
  await chat.changes.list();
  scratch.write({ '../go': '' });
  await expect
    .poll(async () => (await chat.changes.list()).turns[0]?.files.map(({ path, mark }) => [path, mark]))
    .toEqual([['a', 'meanwhile'], ...(what === 'an undo' ? [] : [['c', undefined]])]);
});

test('quitting closes the turn of a background command, so that later work is not listed with it', async () => {
  const app = await startBackend();
  const chat = app.newChat({ level: 'all' });
  await app.call(chat, 'create_file', create('b'));
  await app.call(chat, 'run_in_terminal', { command: 'echo ready; read; touch a', isBackground: true });
  await app.restart();
  app.scratch.write({ mine: '' });
  const { turns } = await app.backend.chats.get(chat.summary.id).changes.list();
  expect(turns).toMatchObject([{ files: [{ path: 'b' }] }]);
});
