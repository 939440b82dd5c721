import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';

const manifest = { filePath: 'package.json', content: 'by the model' };

test('bad arguments go back to the model as an error', async () => {
  const { newChat, call, model } = await startBackend();
  const chat = newChat();
  const cases: [string, object | string, RegExp][] = [
    ['read_file', '{"filePath": "a', /must be one JSON object/],
    ['read_file', '[]', /must be one JSON object/],
    ['read_file', { path: 'a' }, /no parameter path[^]*Invalid parameters\. filePath/],
    ['read_file', { filePath: 'a', startLine: 'one' }, /startLine: .*expected number/],
    ['read_file', { filePath: 'a\0' }, /NUL/],
    ['read_file', { filePath: 'a', startLine: 5, endLine: 2 }, /endLine \(2\) is before/],
    ['delete_all', {}, /no tool called delete_all\. The tools are: read_file/],
  ];
  for (const [tool, input, message] of cases) expect(await call(chat, tool, input)).toMatch(message);
  expect(model.rejections).toEqual([]);
});

test('null and no arguments at all mean that parameters are left out', async () => {
  const { newChat, call } = await startBackend({ files: { a: '' } });
  for (const input of [{ path: null }, '', ' ']) expect(await call(newChat(), 'list_dir', input)).toBe('a');
});

test('Skip passes on what to do instead, and the turn goes on', async () => {
  const { newChat, ask, answer, events, scratch } = await startBackend();
  const chat = newChat();
  await ask(chat, 'create_file', manifest);
  expect(await answer(chat, { type: 'skip', instead: ' Use pnpm ' })).toMatch(/skipped.*instead: Use pnpm$/);
  expect(events(chat).slice(-3)).toMatchObject([{ status: 'skipped' }, { type: 'reply' }, { reason: 'done' }]);
  expect(existsSync(join(scratch.root, 'package.json'))).toBe(false);
});

test('edited parameters are what runs, and the model is told', async () => {
  const { newChat, ask, allow, scratch } = await startBackend();
  const chat = newChat();
  const card = await ask(chat, 'create_file', manifest);
  expect(card.parameters).toContainEqual(expect.objectContaining({ name: 'content', type: 'string', required: true }));
  expect(await allow(chat, { edit: { content: 'by me' } })).toMatch(/edited this call.*\ncontent: "by me"\n\nCreated/);
  expect(scratch.read('package.json')).toBe('by me');
});

test('an edit that the user has not seen judged asks again', async () => {
  const { newChat, ask, answer } = await startBackend();
  const chat = newChat();
  const { review } = await ask(chat, 'run_in_terminal', { command: 'make a' });
  await answer(chat, { type: 'allow', input: { command: 'make b' }, fingerprint: review.fingerprint });
  expect(chat.live.state.confirmation?.review.preview).toMatchObject({ commandLine: 'make b' });
});

test('an invalid edit goes back to the user, not to the model', async () => {
  const { newChat, ask, answer } = await startBackend();
  const chat = newChat();
  const { review } = await ask(chat, 'create_file', manifest);
  await answer(chat, { type: 'allow', input: { filePath: '' }, fingerprint: review.fingerprint });
  expect(chat.live.state.confirmation?.input).toEqual(manifest);
  expect(chat.live.state.confirmation?.review.explanation).toMatch(/not used.*filePath/);
});

test('a second click on one card does not answer the next', async () => {
  const { newChat, ask, allow } = await startBackend();
  const chat = newChat();
  const { id } = await ask(chat, 'read_file', { filePath: '.env' });
  await allow(chat);
  const next = await ask(chat, 'read_file', { filePath: '.env' });
  chat.live.respond({ type: 'allow', input: next.input, fingerprint: next.review.fingerprint }, id);
  expect(chat.live.state.confirmation).toBe(next);
});

test('an edit that is bound to fail does not ask, unless the failure would tell of a secret file', async () => {
  const { newChat, call, ask } = await startBackend({ files: { 'package.json': '{}', '.env': 'A=1' } });
  const edit = { oldString: 'A=2', newString: '' };
  expect(await call(newChat(), 'replace_string_in_file', { ...edit, filePath: 'package.json' })).toMatch(/not found/);
  const { review } = await ask(newChat(), 'replace_string_in_file', { ...edit, filePath: '.env' });
  expect(review.explanation).toMatch(/will fail/);
});

test('Ask has only tools that read, and refuses others with the true reason', async () => {
  const { newChat, call, model } = await startBackend();
  const told = await call(newChat({ agent: 'ask', level: 'all' }), 'create_file', manifest);
  expect(told).toMatch(/create_file is not enabled: the Ask agent/);
  expect(model.requests[0].tools).toContain('grep_search');
  expect(model.requests[0].tools.filter((name) => /create|replace|run|send|kill/.test(name))).toEqual([]);
});

test('a tool that policy turns off while its card waits does not run', async () => {
  const { newChat, ask, allow, scratch, policyFile } = await startBackend();
  const chat = newChat();
  await ask(chat, 'create_file', manifest);
  scratch.write({ [policyFile]: '{ "ChatAgentMode": false }' });
  expect(await allow(chat)).toMatch(/not enabled: chat\.agent\.enabled is off in the policy/);
  expect(existsSync(join(scratch.root, 'package.json'))).toBe(false);
});
