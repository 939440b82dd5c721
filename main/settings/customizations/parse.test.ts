import { join, resolve } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseFile } from './parse.ts';
import { fillPrompt, inputsOf } from './prompt-text.ts';
import { formsOf, withForms } from './tool-set-form.ts';
import type { Source } from './types.ts';

const parse = (kind: Source['kind'], text: string) => parseFile(text, { kind, path: '/w/it/a.md', inWorkspace: true });
const header = (keys: string) => `---\n${keys}\n---\nBody`;
const word = fc.stringMatching(/^[a-z][\w./-]{0,8}$/);

test.each([
  header(`tools: ['search', "github/*"]`),
  header('tools: search, github/*'),
  header('tools:[search,github/*,] # both'),
  header('tools:\n- search # first\n\n- github/*'),
  header('Tools:\n\t- search\n\t- github/*'),
  header("tools: [\n'search',\n'github/*'\n]"),
  header('  name: x\n  tools: [search, github/*]'),
  header(
    'description: Use it: when "a" is\n<example>\nuser: \'hi\n</example>\ntools: search, github/*\nmodel: inherit',
  ),
  `\n<!-- From elsewhere -->\n${header('tools: [search, github/*]')}`.replaceAll('\n', '\r\n'),
  `\`\`\`\`chatagent\n${header('tools: [search, github/*]')}\n\`\`\`\`\n`,
  '```chatagent\n---\ntools: [search, github/*]\n---\n```\nBody',
])('tools are read from %j', async (text) => {
  const { agents, problems } = await parse('agent', text);
  expect(problems).toEqual([]);
  expect(agents).toMatchObject([{ body: 'Body', models: [], tools: [{ name: 'search' }, { name: 'github/*' }] }]);
});

test.each([
  ["name: a\ntools: ['search', 'edit'", 3],
  ['tools:\n  write: false', 2],
  ['tools: [search, [edit]]', 2],
  ['tools: [search]\ntools: [edit]', 3],
  ['description: a\n  tools: [search]', 3],
  ['description: "a"\ntools = [search]', 3],
  ['{ "name": "a", "tools": ["search"] }', 2],
])('a list that cannot be read enables nothing: %j', async (keys, line) => {
  expect(await parse('prompt', header(keys))).toMatchObject({ prompts: [{ tools: [] }], problems: [{ line }] });
});

test.each(['---\nname: a\n\ntools: [search]\n\nBody', 'tools: [search]\n---\nBody', 'tools: [search]\n\nBody'])(
  'front matter that lacks dashes counts, and is reported: %j',
  async (text) => {
    const prompts = [{ tools: [{ name: 'search' }], body: 'Body' }];
    expect(await parse('prompt', text)).toMatchObject({ prompts, problems: [{ line: 1 }] });
  },
);

test('only a file that says nothing of tools gets the defaults', async () => {
  const keys = 'description: |\n  tools: many\nmcp-servers:\n  a:\n    tools: ["*"]';
  expect(await parse('agent', header(keys))).toMatchObject({ agents: [{ tools: undefined }], problems: [] });
  const damage = fc.string({ unit: fc.constantFrom(...'[]{}"\':,#-*&!|> \n\ta'.split('')), maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(damage, damage, async (before, within) => {
      const { agents } = await parse('agent', header(`description: x${before}\ntools:${within}[search]`));
      expect(agents?.[0]?.tools).toBeDefined();
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('deep nesting and endless front matter are refused', async () => {
  for (const level of ['[', '{', '- '])
    expect((await parse('agent', header(`tools: ${level.repeat(15_000)}`))).agents).toMatchObject([{ tools: [] }]);
  await expect(parse('agent', header('a: b\n'.repeat(7000)))).rejects.toThrow('more than 32000 characters');
});

test('valid YAML means what it says', async () => {
  const keys = fc.record({ description: fc.string({ size: 'medium' }), tools: fc.array(word) });
  await fc.assert(
    fc.asyncProperty(keys, fc.constantFrom('flow', 'block'), async ({ description, tools }, collectionStyle) => {
      const list = stringify(tools, { collectionStyle }).replace(/^/gm, '  ');
      const { agents } = await parse('agent', header(`${stringify({ description })}tools:\n${list}`));
      expect(agents).toMatchObject([{ description: description.trim(), tools: tools.map((name) => ({ name })) }]);
    }),
    { seed: 2 },
  );
});

test('the other keys', async () => {
  const keys = 'name: Fix it\nargument-hint: [file]\nmode: ask\nmodel: [GPT-5 (copilot), b]\ntools:\n  - x\n\n  - y';
  const tools = [
    { name: 'x', line: 7 },
    { name: 'y', line: 9 },
  ];
  expect((await parse('prompt', header(keys))).prompts).toMatchObject([
    { name: 'Fix-it', hint: '[file]', agent: 'ask', models: ['GPT-5 (copilot)', 'b'], tools },
  ]);
  const skill = header('description: a: b\nuser-invokable: false\ndisable-model-invocation: true');
  expect((await parse('skill', skill)).skills).toMatchObject([
    { name: 'it', description: 'a: b', userInvocable: false, modelInvocable: false },
  ]);
  for (const globs of [
    '**/*.{ts,js}, *.md',
    '"**/*.{ts,js},*.md"',
    '[**/*.{ts,js}, *.md]',
    "'**/*.{ts,js}', '*.md'",
    '\n - **/*.{ts,js}\n - *.md # docs',
  ])
    expect((await parse('instructions', header(`applyTo: ${globs}`))).instructions).toMatchObject([
      { always: false, applyTo: ['**/*.{ts,js}', '*.md'] },
    ]);
  expect((await parse('instructions', header('applyTo: **'))).instructions).toMatchObject([{ always: true }]);
});

test('mistakes in tool sets have their lines', async () => {
  const text = '{ // sets\r\n"a": { "tools": [\r\n"x", 1,], "icon": "book" },\r\n"b": { "tools": "x" }, }';
  const { toolSets, problems } = await parse('toolSets', text);
  expect(toolSets).toMatchObject([
    { name: 'a', line: 2, icon: 'book', tools: [{ name: 'x', line: 3 }] },
    { name: 'b', line: 4, tools: [] },
  ]);
  expect(problems.map(({ line }) => line)).toEqual([3, 4]);
});

test('whatever the form says is what the text then says, and comments and unknown keys stay', async () => {
  const text = `// top
{
  "a": { "later": 1, "tools": [
    "x", // on x
    "y" // on y
  ], "icon": "book" },
  // on b
  "b": { "tools": ["z"], "description": "d" },
}`;
  const tools = fc.uniqueArray(fc.oneof(word, fc.constantFrom('x', 'y', 'z')), { maxLength: 4 });
  const fields = fc.record({
    description: fc.string().map((it) => it.trim()),
    icon: fc.constantFrom('', 'book', 'bug'),
    tools,
  });
  const orders = fc.shuffledSubarray(['a', 'b', 'c', 'd "e"'], { minLength: 3 });
  const plain = (sets: ReturnType<typeof formsOf>) =>
    sets?.map((set) => ({ ...set, was: undefined, tools: set.tools.toSorted() }));
  await fc.assert(
    fc.asyncProperty(fc.tuple(fields, fields, fields), orders, fc.boolean(), async (all, names, dropB) => {
      const sets = all
        .map((set, index) => ({ ...set, was: ['a', 'b'][index], name: names[index] ?? '' }))
        .filter(({ was }) => !dropB || was !== 'b');
      const edited = withForms('f', text, sets);
      expect(plain(formsOf(edited))).toEqual(plain(sets));
      for (const kept of ['// top', '// on x', '// on y', '// on b', '"later": 1']) expect(edited).toContain(kept);
    }),
    { seed: 3, numRuns: 200 },
  );
  expect(withForms('f', text, formsOf(text) ?? [])).toBe(text);
});

test('a prompt is filled once, and names its files', () => {
  const root = resolve('/w');
  const body = [
    '${input:a:Which one?} ${input:a} ${input:constructor} ${workspaceFolderBasename} ${fileBasename} ${other}',
    '[x](../my%20doc.md#part) [y](<b c.md> "title") #file:../src/a.ts. [z](${workspaceFolder}/z.md)',
    '[web](https://example.org/a) [here](#top) `[no](code.md)`\n```\n[no](fenced.md)\n```',
  ].join('\n');
  expect(inputsOf(body)).toMatchObject([
    { name: 'a', placeholder: 'Which one?' },
    { name: 'constructor' },
    { name: 'file' },
  ]);
  const a = '$& ${file} [no](typed.md)';
  const { text, files } = fillPrompt({ body, path: join(root, 'p/a.md') }, { root, inputs: { a, file: 'src/f.ts' } });
  expect(text.split('\n')[0]).toBe(`${a} ${a} \${input:constructor} w f.ts \${other}`);
  expect(files).toEqual(['my doc.md', 'p/b c.md', 'src/a.ts', 'z.md'].map((name) => join(root, name)));
});

test.each([
  ['disallowedTools: Write, Edit', ['Write', 'Edit'], 0],
  ['disallowed-tools: Write Edit\ndisallowedTools:\n- Bash', ['Write', 'Edit', 'Bash'], 0],
  ['disallowedTools: Bash(rm *, mv *)', ['Bash'], 1],
  ['disallowedTools: [Write', ['*'], 1],
  ['disallowedTools:', [], 0],
])('%j disallows %j', async (keys, names, mistakes) => {
  const { agents, problems } = await parse('agent', header(keys));
  expect([agents?.[0]?.disallowed?.map(({ name }) => name), problems.length]).toEqual([names, mistakes]);
});
