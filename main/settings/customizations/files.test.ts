import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratch, type Files } from '../../../e2e/support/scratch.ts';
import { SettingsFiles } from '../settings-files.ts';
import { openStore } from '../store.ts';
import { CustomizationFiles } from './files.ts';
import { MAX_FILE_BYTES, MAX_FILES } from './limits.ts';

const posix = test.skipIf(process.platform === 'win32');
const USER = '../../data';
const SKILL = '---\ndescription: Does it\n---\nSteps';
const names = (items: { name: string }[]) => items.map(({ name }) => name);

function setUp(contents: Files) {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  scratch.write(contents);
  const { root, userData, home, base } = scratch;
  const store = openStore(join(userData, 'state.json'), async () => {});
  const settings = new SettingsFiles({ userData, policyFile: join(base, 'policy.json') }, store);
  const mayRead = (folder: string, path: string) => (path + sep).startsWith(folder + sep) && !path.endsWith('.env');
  const files = new CustomizationFiles({ userData, home }, (folder) => settings.read(folder), mayRead);
  const short = (path: string) => relative(root, path).replaceAll(sep, '/');
  const read = () => files.read(root);
  return {
    ...scratch,
    files,
    read,
    link: (path: string, target: string) => symlinkSync(join(root, target), join(root, path)),
    problems: async () => (await read()).problems.map(({ file, line, message }) => `${short(file)}:${line} ${message}`),
    applying: async (path: string) =>
      (await files.instructionsFor(root, join(root, path), await read())).map((file) => short(file.path)),
  };
}

test('every place is read, and the workspace wins a name, but not that of a tool set', async () => {
  const { read, files } = setUp({
    '.vscode/a.toolsets.jsonc': '{ "both": { "tools": ["edit"] } }',
    [`${USER}/prompts/a.toolsets.jsonc`]: '{ "both": { "tools": ["web"] }, "own": { "tools": ["web"] } }',
    '.github/prompts/both.prompt.md': 'workspace',
    '.github/prompts/notes.md': 'no prompt',
    [`${USER}/prompts/both.prompt.md`]: 'user',
    '.github/agents/a1.md': 'x',
    '.github/agents/README.md': 'x',
    '.github/agents/deeper/no.md': 'x',
    '.claude/agents/a2.md': 'x',
    '.github/chatmodes/a3.chatmode.md': 'x',
    [`${USER}/prompts/a4.agent.md`]: 'x',
    [`${USER}/agents/a5.agent.md`]: 'x',
    '../.copilot/agents/a6.agent.md': 'x',
    '../.claude/agents/a7.md': 'x',
    '.github/copilot-instructions.md': 'x',
    'AGENTS.md': 'x',
    'CLAUDE.md': 'x',
    '.github/instructions/deeper/i1.instructions.md': 'x',
    '.claude/rules/i2.md': 'x',
    [`${USER}/prompts/i3.instructions.md`]: 'x',
    [`${USER}/instructions/i4.instructions.md`]: 'x',
    '../.copilot/instructions/i5.instructions.md': 'x',
    '../.claude/rules/i6.md': 'x',
    ...Object.fromEntries(
      ['.github', '.claude', '.agents', '../.copilot', '../.claude', '../.agents'].map((folder, index) => [
        `${folder}/skills/s${index}/SKILL.md`,
        SKILL,
      ]),
    ),
  });
  const found = await read();
  expect(found.problems).toMatchObject([{ message: expect.stringMatching(/^"both" is not used/) }]);
  expect(found.toolSets).toMatchObject([{ name: 'both', inWorkspace: false }, { name: 'own' }]);
  expect(found.prompts).toMatchObject([{ name: 'both', body: 'workspace' }]);
  expect(names(found.agents).join()).toBe('a1,a2,a3,a4,a5,a6,a7');
  expect(names(found.instructions).join()).toBe('copilot-instructions.md,AGENTS.md,CLAUDE.md,i1,i2,i3,i4,i5,i6');
  expect(names(found.instructions.filter(({ always }) => !always)).join()).toBe('i1,i3,i4,i5');
  expect(names(found.skills).join()).toBe('s0,s1,s2,s3,s4,s5');
  expect((await files.read(null)).prompts).toMatchObject([{ body: 'user' }]);
});

test('settings add and remove places, but a workspace cannot point outside itself', async () => {
  const { read, problems, write } = setUp({
    '.github/prompts/off.prompt.md': 'x',
    'packages/a/prompts/glob.prompt.md': 'x',
    'packages/a/other/no.prompt.md': 'x',
    '../mine/own.prompt.md': 'x',
    '../private/diary.md': 'x',
    '../.claude/agents/kept.md': 'x',
    '.github/skills/s/SKILL.md': SKILL,
    'AGENTS.md': 'x',
    '.vscode/settings.json': `{
      "chat.promptFilesLocations": { ".github/prompts": false, "packages/**/prompts": true },
      "chat.agentFilesLocations": { "~/.claude/agents": true, "~/private": true,
        "../private": true } }`,
    [`${USER}/settings.json`]: '{ "chat.promptFilesLocations": { "~/mine": true } }',
  });
  expect(names((await read()).prompts)).toEqual(['glob', 'own']);
  expect(names((await read()).agents)).toEqual(['kept']);
  expect(await problems()).toEqual([
    expect.stringMatching(/^.vscode\/settings.json:3 .*"~\/private" is ignored/),
    expect.stringMatching(/^.vscode\/settings.json:4 .*"..\/private" is ignored/),
  ]);
  write({ '.vscode/settings.json': '{ "chat.useAgentSkills": false, "chat.useAgentsMdFile": false }' });
  expect(await read()).toMatchObject({ skills: [], instructions: [] });
});

test('the result is the same object until something changes, and a watcher hears of it', async () => {
  const { read, write, root, files } = setUp({ '.github/prompts/a.prompt.md': 'one' });
  const [first, second] = await Promise.all([read(), read()]);
  expect(second).toBe(first);
  write({ '.github/prompts/notes.txt': '', '.vscode/settings.json': '{ "editor.fontSize": 9 }' });
  expect(await read()).toBe(first);
  write({ '.github/prompts/a.prompt.md': 'changed' });
  expect((await read()).prompts).toMatchObject([{ body: 'changed' }]);

  const heard = vi.fn();
  onTestFinished(files.watch(root, heard));
  rmSync(join(root, '.github'), { recursive: true });
  write({ '.agents/skills/new/SKILL.md': SKILL });
  expect(await read()).toMatchObject({ prompts: [], skills: [{ name: 'new' }] });
  await vi.waitFor(() => expect(heard).toHaveBeenCalledOnce(), 10_000);
});

posix('links to secrets or out of the folder, pipes and large files are reported and not read', async () => {
  const { read, link, problems, root, applying } = setUp({
    '.env': 'SECRET',
    '../outside/x.md': 'SECRET',
    '.github/prompts/large.prompt.md': 'x'.repeat(MAX_FILE_BYTES + 1),
    '.claude/rules/rule.md': 'rule',
    'src/a.ts': '',
  });
  link('AGENTS.md', '.env');
  link('src/AGENTS.md', '../outside/x.md');
  link('.github/agents', '../outside');
  link('.claude/rules/loop', '.claude/rules');
  execFileSync('mkfifo', [join(root, 'CLAUDE.md')]);
  expect(await applying('src/a.ts')).toEqual([]);
  expect(JSON.stringify(await read())).not.toContain('SECRET');
  expect(names((await read()).instructions)).toEqual(['rule']);
  expect(await problems()).toEqual([
    expect.stringMatching(/^.github\/agents:1 .*outside the workspace/),
    expect.stringMatching(/^AGENTS.md:1 .*secrets/),
    'CLAUDE.md:1 It is not used: it is not a regular file',
    '.github/prompts/large.prompt.md:1 It is not used: it is larger than 256 KB',
    expect.stringMatching(/^src\/AGENTS.md:1 .*outside the workspace/),
  ]);
});

posix('instructions apply by glob and by folder, and a linked file counts once', async () => {
  const { applying, link, read, write } = setUp({
    'AGENTS.md': 'root',
    'a/AGENTS.md': 'a',
    'a/b/CLAUDE.md': 'b',
    '.github/instructions/ts.instructions.md': '---\napplyTo: *.{ts,tsx}, !*.d.ts\n---\nx',
    '.github/instructions/slow.instructions.md': `---\napplyTo: "${'*a'.repeat(30)}b"\n---\nx`,
    '.claude/rules/docs.md': '---\npaths:\n  - /docs/**\n---\nx',
  });
  link('CLAUDE.md', 'AGENTS.md');
  link('a/CLAUDE.md', 'a/AGENTS.md');
  link('a/b/AGENTS.md', 'AGENTS.md');
  const ts = '.github/instructions/ts.instructions.md';
  expect((await read()).instructions.filter(({ always }) => always)).toHaveLength(1);
  expect(await applying('a/b/c.tsx')).toEqual([ts, 'a/AGENTS.md', 'a/b/CLAUDE.md']);
  expect(await applying(`${'a'.repeat(80)}.ts`)).toEqual([ts]);
  expect(await applying('docs/c.d.ts')).toEqual(['.claude/rules/docs.md']);
  expect(await applying('x/docs/c.md')).toEqual([]);
  expect(await applying('../c.ts')).toEqual([]);
  write({ '.vscode/settings.json': '{ "chat.useNestedAgentsMdFiles": false }' });
  expect(await applying('a/b/c.tsx')).toEqual([ts]);
});

test('UTF-16 is read, and another encoding is reported with its line', async () => {
  const text = '---\r\ntools: [search]\r\n---\r\nGrüße';
  const { read, problems } = setUp({
    '.github/prompts/a.prompt.md': Buffer.from(`\uFEFF${text}`, 'utf16le'),
    '.github/prompts/b.prompt.md': `\uFEFF${text}`,
    '.github/prompts/c.prompt.md': Buffer.from(text, 'latin1'),
  });
  const tools = [{ name: 'search', line: 2 }];
  expect((await read()).prompts).toMatchObject([{ tools, body: 'Grüße' }, { tools, body: 'Grüße' }, { tools }]);
  expect(await problems()).toEqual(['.github/prompts/c.prompt.md:4 The file must be saved as UTF-8']);
});

test('past the limit on files, the first that is left out is named', async () => {
  const many = Array.from({ length: MAX_FILES + 1 }, (_, index) => [`.github/prompts/${1e4 + index}.prompt.md`, '']);
  const { read, problems } = setUp(Object.fromEntries(many));
  expect((await read()).prompts).toHaveLength(MAX_FILES);
  expect(await problems()).toEqual([expect.stringMatching(/12000.prompt.md:1 .*limit is 2000 files/)]);
});
