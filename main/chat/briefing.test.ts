import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { customAgentId } from '../../preload/contract/tools.ts';

const NONE = Object.fromEntries(
  ['read', 'search', 'edit', 'execute', 'web', 'todo', 'agent'].map((set) => [`built-in:${set}`, false]),
);
const file = (header, body = 'Body') => `---\n${header}\n---\n${body}\n`;

async function start(files, options) {
  const started = await startBackend({ files });
  const chat = started.newChat(options);
  const say = async (text) => {
    chat.send(text);
    await started.paused(chat);
    return started.model.requests.at(-1);
  };
  const notices = () => started.events(chat).flatMap((event) => (event.type === 'notice' ? event.text : []));
  return { ...started, chat, say, notices };
}

test('a reference enables its tools for one turn, and the first reply must call one', async () => {
  const { say, model, told } = await start({}, { tools: NONE });
  for (const [name, tool] of [
    ['problems', 'get_errors'],
    ['codebase', 'semantic_search'],
    ['changes', 'get_changed_files'],
    ['usages', 'list_code_usages'],
  ]) {
    const { tools, body } = await say(`Look at #${name}.`);
    expect([tools, body.tool_choice.function.name]).toEqual([[tool], tool]);
    expect(told()).toContain(`#${name} stands for ${tool}. Use it`);
  }
  model.script({ calls: [['list_dir', { path: '.' }]] });
  const last = await say('#search and #edit');
  expect(model.requests.at(-2).body.tool_choice).toBe('required');
  expect([last.body.tool_choice, last.tools]).toEqual([undefined, expect.arrayContaining(['create_file'])]);
  expect((await say('`#edit` and #123')).tools).toEqual([]);
});

test('a model that rejects a forced call is asked without', async () => {
  const { say, model, events, chat } = await start({});
  model.script({ status: 400, message: 'Thinking may not be enabled when tool_choice forces tool use.' });
  expect((await say('#changes')).body.tool_choice).toBeUndefined();
  expect(events(chat).at(-1).reason).toBe('done');
});

test('Ask stays read-only, and says so', async () => {
  const { say, notices } = await start({}, { agent: 'ask' });
  expect((await say('#edit it')).tools).not.toContain('create_file');
  expect(notices()).toEqual(['#edit cannot be used, because the Ask agent only reads.']);
});

test('a named file is read through the gate, and counts as read', async () => {
  const { say, chat, call, answer, model } = await start({ 'src/a.ts': 'alpha\n', '.env': 'A=walrus\n' });
  const { messages } = await say('Explain #src/a.ts and #src');
  expect(messages).toEqual([{ role: 'user', text: expect.stringMatching(/Explain[^]*<attachment[^]*alpha/) }]);
  expect(await call(chat, 'create_file', { filePath: 'src/a.ts', content: 'beta' })).not.toContain('Error');
  await say('And #file:.env');
  await answer(chat, { type: 'skip', instead: '' });
  expect(JSON.stringify(model.requests)).not.toContain('walrus');
});

test('a tool runs by hand through the gate, with no model, and the next message can speak of it', async () => {
  const { chat, paused, allow, say, model, events } = await start({}, { agent: 'ask', tools: NONE });
  chat.runByHand('run_in_terminal', { command: 'node -p 6*7+1000' });
  await paused(chat);
  await allow(chat);
  expect([model.requests, events(chat).at(-1).reason]).toEqual([[], 'done']);
  const { messages, tools } = await say('Why?');
  expect([messages.length, messages[0].text, tools]).toEqual([1, expect.stringMatching(/1042[^]*Why\?$/), []]);
});

test('tools come from the prompt file, then the agent that it names, then the selected agent', async () => {
  const { say, notices, chat, scratch, events } = await start(
    {
      '.vscode/a.toolsets.jsonc': '{ "mine": { "tools": ["changes", "problems"] } }',
      '.github/agents/picked.agent.md': file('tools: [usages]', 'Be picky with #tool:usages'),
      '.github/agents/named.agent.md': file('tools: [codebase]', 'Be named'),
      '.github/prompts/own.prompt.md': file('agent: named\ntools: [mine, think, nope]\nmodel: Other (copilot)'),
      '.github/prompts/its.prompt.md': file('agent: named'),
      '.github/prompts/plain.prompt.md': 'Greet ${input:who} as in [this](../../style.txt).',
      '.github/prompts/none.prompt.md': file('tools: []'),
      'style.txt': 'warmly',
    },
    { agent: customAgentId('picked') },
  );
  expect((await say('/own')).tools).toEqual(['get_changed_files', 'get_errors']);
  expect(notices()).toEqual([expect.stringContaining('Other (copilot)'), expect.stringMatching(/available: nope\.$/)]);
  expect(await say('/its')).toMatchObject({ tools: ['semantic_search'], system: expect.stringMatching(/Be named$/) });
  const plain = await say('/plain who="Ada \\"L\\"" in French');
  expect([plain.tools, plain.system]).toEqual([['list_code_usages'], expect.stringMatching(/with list_code_usages$/)]);
  expect(plain.messages.at(-1).text).toMatch(/Greet Ada "L" as in[^]*in French[^]*warmly/);
  expect((await say('/none')).tools).toEqual([]);
  expect((await say('/nonesuch')).messages.at(-1).text).toBe('/nonesuch');

  scratch.write({ '.github/agents/picked.agent.md': file('name: renamed') });
  await say('Hello');
  expect(events(chat).at(-1).failure.message).toContain('The file of the agent picked is gone');
});

test('instructions reach the model once, when they apply, and each request extends the last', async () => {
  const { say, chat, call, model, scratch, events } = await start({
    'AGENTS.md': 'Root rule',
    'pkg/AGENTS.md': 'Nested rule',
    'pkg/a.ts': '',
    'pkg/b.ts': '',
    'node_modules/x/AGENTS.md': 'Foreign rule',
    'node_modules/x/a.js': '',
    '.github/instructions/ts.instructions.md': file('applyTo: "**/*.ts"', 'Typed rule'),
    '.github/skills/release/SKILL.md': file('name: release\ndescription: Cuts a release', 'Skill rule'),
  });
  const rules = () => JSON.stringify(model.requests.at(-1).messages).match(/[A-Z][a-z]+ rule/g);
  expect((await say('Hello')).messages[0].text).toMatch(/Root rule[^]*SKILL\.md: Cuts a release[^]*Hello$/);
  expect(rules()).toEqual(['Root rule']);
  for (const filePath of ['pkg/a.ts', 'pkg/b.ts', 'node_modules/x/a.js']) await call(chat, 'read_file', { filePath });
  scratch.write({ 'AGENTS.md': 'New rule' });
  await say('/release');
  expect(rules().toSorted()).toEqual(['Nested rule', 'New rule', 'Root rule', 'Skill rule', 'Typed rule']);
  expect(events(chat).find(({ type }) => type === 'guidance').used).toEqual([
    { kind: 'instructions', path: 'AGENTS.md' },
  ]);
  for (const [index, { messages, system }] of model.requests.slice(1).entries()) {
    const before = model.requests[index];
    expect([system, messages.slice(0, before.messages.length)]).toEqual([before.system, before.messages]);
  }
});

test('the user’s own skills are read unasked, but not written', async () => {
  const { scratch, chat, asks } = await start({});
  const skill = join(scratch.home, '.claude/skills/tidy');
  const rules = join(scratch.userData, 'prompts/ts.instructions.md');
  scratch.write({
    [join(skill, 'SKILL.md')]: file('name: tidy\ndescription: Tidies'),
    [join(skill, '.env')]: 'A=1',
    [rules]: file('description: Types'),
  });
  for (const filePath of [join(skill, 'SKILL.md'), rules])
    expect(await asks(chat, 'read_file', { filePath })).toBe(false);
  expect(await asks(chat, 'read_file', { filePath: join(skill, '.env') })).toBe(true);
  expect(await asks(chat, 'create_file', { filePath: join(skill, 'a.md'), content: '' })).toBe(true);
});
