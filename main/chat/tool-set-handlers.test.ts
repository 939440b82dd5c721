import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import type { Files } from '../../e2e/support/scratch.ts';
import { toolSetHandlers } from './tool-set-handlers.ts';

const FILE = '.vscode/a.toolsets.jsonc';

async function setUp(files: Files) {
  const { backend, scratch } = await startBackend({ files });
  return { scratch, path: join(scratch.root, FILE), ask: toolSetHandlers(backend, { workspace: scratch.root }) };
}

test('a file keeps its line ends, and is never saved over a change or a namesake', async () => {
  const { ask, path, scratch } = await setUp({ [FILE]: '\uFEFF{\r\n  "a": { "tools": ["search"] }\r\n}\r\n' });
  const opened = await ask['toolSets.open'](path);
  const sets = opened.sets?.map((set) => ({ ...set, name: 'b' }));
  expect(await ask['toolSets.save']({ ...opened, sets })).not.toBeNull();
  expect(await ask['toolSets.save'](opened)).toBeNull();
  expect(scratch.read(FILE)).toBe('{\r\n  "b": { "tools": ["search"] }\r\n}\r\n');

  await expect(ask['toolSets.new']({ name: 'a', inWorkspace: true })).rejects.toThrow('exists already');
  const fresh = await ask['toolSets.new']({ name: 'own.toolsets.jsonc', inWorkspace: false });
  expect(fresh.path).toBe(join(scratch.userData, 'prompts', 'own.toolsets.jsonc'));
  scratch.write({ [fresh.path]: '// first' });
  expect(await ask['toolSets.save'](fresh)).toBeNull();
});

test('a draft is checked with the sets of the other files', async () => {
  const { ask, path } = await setUp({ '.vscode/b.toolsets.jsonc': '{ "other": { "tools": ["edit"] } }' });
  const text = '{ "a": { "tools": [\n"other",\n"serch",\n"a"] }\n';
  const { problems, draft } = await ask['toolSets.check']({ path, version: '', text });
  expect(draft.sets).toBeUndefined();
  expect(problems.map(({ line, message }) => `${line} ${message}`)).toEqual([
    expect.stringMatching(/^3 serch/),
    expect.stringMatching(/^4 .*holds itself/),
    expect.stringMatching(/^5 Close brace expected/),
  ]);
});

test.skipIf(process.platform === 'win32')('only tool set files can be opened or saved', async () => {
  const { ask, path, scratch } = await setUp({ '.env': 'A=1', '.vscode/settings.json': '{}' });
  symlinkSync(join(scratch.root, '.env'), path);
  const others = ['.vscode/settings.json', 'a.toolsets.jsonc', '.vscode/../../a.toolsets.jsonc'];
  for (const refused of [path, ...others.map((name) => `${scratch.root}/${name}`)]) {
    await expect(ask['toolSets.open'](refused)).rejects.toThrow(/no tool set file|secrets/);
    const draft = { path: refused, version: 'missing', text: '{}' };
    await expect(ask['toolSets.save'](draft)).rejects.toThrow(/no tool set file|secrets/);
  }
  await expect(ask['toolSets.new']({ name: '../a', inWorkspace: true })).rejects.toThrow('Name the file');
});
