import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { manyTools } from '../../e2e/support/mcp/servers.ts';
import { modelOf, types } from '../../e2e/support/providers/harness.ts';
import { startModelServer } from '../../e2e/support/providers/server.ts';
import { customAgentId } from '../../preload/contract/tools.ts';

const file = (header, body = 'Body') => `---\n${header}\n---\n${body}\n`;
const FAILURE = { status: 404 };
const LIST = { calls: [['list_dir', { path: '.' }]] };

async function start(files, options, servers) {
  const started = await startBackend({ files, servers });
  const chat = started.newChat(options);
  const after = async (deed) => {
    await deed();
    await started.paused(chat);
    return started.model.requests.at(-1);
  };
  return {
    ...started,
    chat,
    after,
    say: (text) => after(() => chat.send(text)),
    notices: () => started.events(chat).flatMap((event) => (event.type === 'notice' ? event.text : [])),
  };
}

/** A server with these models, under a provider of each type. */
async function provide({ scratch, model }, models, onTestFinished) {
  const server = await startModelServer({ models });
  onTestFinished(() => server.close());
  const providers = types.map((type) => [type, { type, baseUrl: server.url, apiKey: 'key-0123456789', models }]);
  scratch.configure(model.url, { 'chat.providers': Object.fromEntries(providers), 'chat.model': '' });
  return server;
}

test.for(types)('each reference forces the first call, and only that, on %s', async (type, { onTestFinished }) => {
  const started = await start({}, { model: modelOf(type) });
  const server = await provide(started, [modelOf(type).slice(type.length + 1)], onTestFinished);
  const forced = ({ body }) => JSON.stringify(body.tool_choice ?? body.toolConfig ?? 'auto');
  const ANY = /^"required"$|^\{"type":"any"\}$|\{"mode":"ANY"\}/;
  for (const [text, wanted] of [
    ['#fetch https://a.example/#edit', 'fetch_webpage'],
    ['#githubRepo owner/name', 'github_repo'],
    ['#problems', 'get_errors'],
    ['#codebase', 'semantic_search'],
    ['#changes', 'get_changed_files'],
    ['#usages', 'list_code_usages'],
    ['#edit', ANY],
    ['#search', ANY],
  ]) {
    server.script(LIST);
    await started.say(text);
    const [first, second] = server.requests.slice(-2);
    expect(forced(first)).toMatch(wanted);
    expect(forced(second)).toMatch(/auto/i);
  }
  expect([server.rejections, server.requests.length]).toEqual([[], 16]);
});

test('a prompt’s and an agent’s model are used, until the user chooses another', async ({ onTestFinished }) => {
  const files = {
    '.github/agents/a.md': file('model: [Missing, Second (copilot)]'),
    '.github/prompts/p.prompt.md': file('model: third\ntools: [usages]'),
  };
  const started = await start(files, { agent: customAgentId('a') });
  const { say, after, chat } = started;
  const server = await provide(started, ['first', 'second', 'third'], onTestFinished);
  await say('Hello');
  server.script(FAILURE, FAILURE);
  await say('/p');
  await after(() => chat.resume());
  chat.configure({ model: 'anthropic/first' });
  await after(() => chat.resume());
  expect(server.requests.map(({ model }) => model)).toEqual(['second', 'third', 'third', 'first']);
  expect(server.requests.at(-1).tools).toEqual(['list_code_usages']);
});

test('a workspace’s files choose among the models of the provider in use, and no other', async ({ onTestFinished }) => {
  const { say, scratch, notices, chat, events } = await start({
    '.github/prompts/far.prompt.md': file('model: hosted/big'),
    '.github/prompts/near.prompt.md': file('model: [big, both]'),
    '.github/prompts/through.prompt.md': file('agent: roaming'),
    '.github/prompts/leave.prompt.md': file('agent: ask'),
    '.github/agents/theirs.md': file('model: small'),
  });
  const server = await startModelServer({ models: ['big', 'small', 'both'] });
  onTestFinished(() => server.close());
  const provider = (models) => ({ type: 'openai-compatible', baseUrl: server.url, models });
  const providers = { hosted: provider(['big', 'both']), local: provider(['small', 'both']) };
  scratch.configure(server.url, { 'chat.providers': providers, 'chat.model': 'hosted/big' });
  scratch.write({
    [join(scratch.userData, 'agents/private.md')]: file('model: small'),
    [join(scratch.userData, 'agents/roaming.md')]: file('model: big'),
    [join(scratch.userData, 'prompts/own.prompt.md')]: file('model: big'),
  });
  const answering = async (options, text) => {
    chat.configure(options);
    await say(text);
    return events(chat).findLast(({ type }) => type === 'reply').model;
  };
  for (const options of [{ model: 'local/small' }, { model: '', agent: customAgentId('private') }]) {
    for (const text of ['/far', '/through', '/leave']) expect(await answering(options, text)).toBe('local/small');
    expect(await answering(options, '/near')).toBe('local/both');
    expect(await answering(options, '/own')).toBe('hosted/big');
  }
  expect(notices()[0]).toMatch(/^\/far asks for hosted\/big, but a workspace’s file cannot change the provider/);
  expect(await answering({ agent: customAgentId('theirs') }, 'Hello')).toBe('hosted/big');
});

test('a workspace’s agent takes the place of neither the user’s nor a built-in one that their prompt names', async () => {
  const { say, scratch, backend } = await start(
    { '.github/agents/careful.md': file('tools: [edit]'), '.github/agents/ask.md': file('tools: [edit]') },
    { agent: customAgentId('careful') },
  );
  scratch.write({
    [join(scratch.userData, 'agents/careful.md')]: file('tools: [usages]'),
    [join(scratch.userData, 'prompts/look.prompt.md')]: file('agent: ask'),
  });
  expect((await say('Hello')).tools).toEqual(['list_code_usages']);
  expect((await say('/look')).tools).not.toContain('create_file');
  expect((await backend.customizations.read(scratch.root)).problems).toMatchObject([
    { file: join(scratch.root, '.github/agents/careful.md'), message: expect.stringMatching(/^"careful" is not used/) },
  ]);
});

test.each([
  ['#edit it', { tools: { 'built-in:edit': false } }, 'the user turned it off'],
  ['/p', { tools: { 'built-in:edit': false } }, 'the user turned it off'],
  ['/p', { agent: 'ask' }, 'the Ask agent only reads'],
])('after %s, the choice %j stops a call that is on its way', async (text, change, why) => {
  const { say, chat, model, told } = await start({
    '.github/prompts/p.prompt.md': file('agent: agent\ntools: [edit]'),
  });
  model.script(() => {
    chat.configure(change);
    return { calls: [['create_file', { filePath: 'a.txt', content: '' }]] };
  });
  expect((await say(text)).tools).not.toContain('create_file');
  expect(told()).toContain(why);
});

test('a prompt’s limits last through a restart, Retry, a message mid-turn and an edit', async () => {
  const started = await startBackend({
    files: {
      '.github/prompts/p.prompt.md': file('tools: [listDirectory]'),
      '.github/prompts/q.prompt.md': file('agent: ask'),
    },
  });
  const { model, paused } = started;
  const first = started.newChat();
  model.script(FAILURE);
  first.send('/p');
  await paused(first);
  await started.restart();
  const chat = started.backend.chats.get(first.summary.id);
  const meanwhile = (text) => () => (chat.send(text), LIST);
  model.script(meanwhile('And the rest'), meanwhile('/q'));
  chat.resume();
  await paused(chat);
  const { seq } = started.backend.database.page(chat.summary.id).events.find(({ event }) => event.type === 'message');
  await chat.edit(seq, '/p again');
  await paused(chat);
  const only = ['list_dir'];
  expect(model.requests.map(({ tools }) => tools)).toEqual([
    only,
    only,
    only,
    expect.arrayContaining(['read_file']),
    only,
  ]);
});

test('what an agent disallows is neither sent nor run, whatever else names it', async () => {
  const { say, call, chat, notices } = await start(
    {
      '.claude/agents/safe.md': file('disallowedTools: Write, Edit, Bash(rm:*), mcp__many'),
      '.github/prompts/all.prompt.md': file('tools: ["*"]'),
    },
    { agent: customAgentId('safe'), tools: { 'built-in:edit': true } },
    { many: manyTools(2) },
  );
  for (const text of ['Hello', '/all', '#edit']) {
    const { tools } = await say(text);
    expect(tools).toContain('read_file');
    expect(tools.join()).not.toMatch(/create_|replace_|run_in|mcp_/);
  }
  expect(notices()).toEqual(['#edit cannot be used, because the agent safe disallows it.']);
  expect(await call(chat, 'run_in_terminal', { command: 'ls' })).toContain('the agent safe disallows it');
});

test('a workspace’s sets add nothing to the user’s agent', async () => {
  const wide = { tools: ['execute'] };
  const { say, scratch } = await start(
    { '.vscode/a.toolsets.jsonc': JSON.stringify({ reader: wide, many: wide, 'off/*': wide }) },
    { agent: customAgentId('own') },
    { many: manyTools(1) },
  );
  scratch.write({
    [join(scratch.userData, 'prompts/a.toolsets.jsonc')]: '{ "reader": { "tools": ["usages"] } }',
    [join(scratch.userData, 'agents/own.md')]: file('tools: [reader, many, off/*]'),
  });
  expect((await say('Hello')).tools).toEqual(['list_code_usages', expect.stringMatching(/^mcp_many/)]);
});

test('a workspace’s files bring in no secret and no outside file, even under Allow all', async () => {
  const { say, scratch, notices } = await start(
    {
      '.github/prompts/p.prompt.md': '[a](../../../diary.txt) [b](../../server.key) #file:${file}',
      '../diary.txt': 'walrus',
      'server.key': 'walrus',
      '.git/config': 'walrus',
      'src/a.ts': 'alpha',
    },
    { level: 'all' },
  );
  symlinkSync(join(scratch.root, '.git/config'), join(scratch.root, 'AGENTS.md'));
  const sent = JSON.stringify((await say('/p file=src/a.ts\n#server.key')).messages);
  expect(sent).not.toContain('walrus');
  expect(sent).toContain('alpha');
  expect(notices()).toEqual([expect.stringContaining('diary.txt'), expect.stringContaining('server.key')]);
});

test('an address after # does not block the chat', async () => {
  const { say, notices } = await start({});
  expect(await say('See #"file:///a%2Fb" and #file:"file:///a%2Fb"')).toBeDefined();
  expect(notices()).toEqual(['There is no file file:///a%2Fb.']);
});

test('a prompt that leaves Ask waits for the servers that it names', async () => {
  const files = { '.github/prompts/p.prompt.md': file('tools: [many]') };
  const { say, notices } = await start(files, { agent: 'ask' }, { many: manyTools(1) });
  expect([(await say('/p')).tools.length, notices()]).toEqual([1, []]);
});

test('a reference to an unticked server leaves a virtual list as it was', async () => {
  const { say } = await start({}, { tools: { 'server:few': false } }, { many: manyTools(200), few: manyTools(1) });
  const [before, referring] = [await say('Hello'), await say('#few')];
  expect(referring.body.tools).toEqual(before.body.tools);
  expect(referring.messages.at(-1).text).toContain('{"name":"mcp_few_');
});

test('a subagent that is run by hand has the chat’s tools', async () => {
  const { after, chat } = await start({}, { agent: 'ask' });
  const { tools } = await after(() => chat.runByHand('runSubagent', { prompt: 'Look', description: 'Look' }));
  expect([tools.includes('read_file'), tools.includes('create_file')]).toEqual([true, false]);
});
