import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { defaultModel, modelsOf } from './model-choice.ts';
import { SettingsFiles } from './settings-files.ts';
import { openStore } from './store.ts';

const EDITS = 'chat.tools.edits.autoApprove';
const ELIGIBLE = 'chat.tools.eligibleForAutoApproval';
const COMMANDS = 'chat.tools.terminal.enableAutoApprove';
const ALL = 'chat.tools.global.autoApprove';
const REQUESTS = 'chat.agent.maxRequests';

type Contents = Partial<Record<'user' | 'workspace' | 'policy', object | string>>;

function setUp(contents: Contents = {}) {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const { root, userData, base } = scratch;
  const paths = {
    user: join(userData, 'settings.json'),
    workspace: join(root, '.vscode/settings.json'),
    policy: join(base, 'policy.json'),
  };
  const save = (changed: Contents) => {
    for (const [layer, it] of Object.entries(changed))
      scratch.write({
        [paths[layer]]: typeof it === 'string' || Buffer.isBuffer(it) ? it : JSON.stringify(it, null, 2),
      });
  };
  save(contents);
  const stateFile = join(userData, 'state.json');
  const open = () =>
    new SettingsFiles(
      { userData, policyFile: paths.policy },
      openStore(stateFile, async (state) => writeFileSync(stateFile, JSON.stringify(state))),
    );
  const files = open();
  return { scratch, root, paths, save, open, files, read: () => files.read(root) };
}

describe('layers', () => {
  test('default < user < workspace < policy, and tables merge entry by entry', () => {
    const { read, save } = setUp();
    expect(read()[REQUESTS]).toEqual({ value: 100, source: 'default' });
    save({ user: { [REQUESTS]: 50, [ELIGIBLE]: { a: true, b: true, c: true }, 'editor.fontSize': 'large' } });
    expect(read()[REQUESTS]).toEqual({ value: 50, source: 'user' });
    save({
      workspace: { [REQUESTS]: 5, [ELIGIBLE]: { b: false, c: false } },
      policy: { ChatToolsEligibleForAutoApproval: '{"c": false}' },
    });
    expect(read()).toMatchObject({ [REQUESTS]: { value: 5, source: 'workspace' }, pending: [], problems: [] });
    expect([...read()[ELIGIBLE].values()].map(({ source }) => source)).toEqual(['user', 'workspace', 'policy']);
  });

  test('what a workspace widens waits, is accepted item by item, and waits again when it changes', async () => {
    const profile = { 'chat.tools.terminal.terminalProfile.linux': { path: './shell' } };
    const { read, save, files, open, root, scratch } = setUp({
      workspace: { [REQUESTS]: 500, [EDITS]: { 'package.json': true, 'db/**': false }, ...profile },
    });
    expect(read().pending.map(({ key }) => key)).toEqual([REQUESTS, EDITS, ...Object.keys(profile)]);
    expect([read()[EDITS].has('package.json'), read()[EDITS].has('db/**')]).toEqual([false, true]);

    await files.accept(root, read().pending.slice(0, 1));
    expect(open().read(root)).toMatchObject({ [REQUESTS]: { value: 500 }, pending: { length: 2 } });
    scratch.write({ '../other/.vscode/settings.json': JSON.stringify({ [REQUESTS]: 500 }) });
    expect(files.read(join(scratch.home, 'other'))[REQUESTS].value).toBe(100);

    save({ workspace: { [REQUESTS]: 5000 } });
    expect(read()).toMatchObject({ [REQUESTS]: { value: 100 }, pending: [{ value: 5000 }] });
  });

  test('accepting covers what was shown, not what the file says by then', async () => {
    const { read, save, files, root } = setUp({ workspace: { [EDITS]: { a: true } } });
    const shown = read().pending;
    save({ workspace: { [EDITS]: { '**': true } } });
    await files.accept(root, shown);
    expect(read()[EDITS].has('**')).toBe(false);
  });

  test('a workspace never sets providers, the model or Allow all, even if accepted', async () => {
    const workspace = { [ALL]: true, 'chat.model': 'a/b', 'chat.providers': { a: { type: 'openai', models: ['b'] } } };
    const { read, files, root } = setUp({ workspace });
    await files.accept(root, [{ key: ALL, value: true }]);
    expect([read()[ALL].value, modelsOf(read()), read().pending]).toEqual([false, [], []]);
    expect(read().problems.map((problem) => problem.suspendsApprovals)).toEqual([false, false, false]);
  });

  test('the first model that is set up is the default until one is chosen', async () => {
    const { read, files } = setUp({ user: { 'chat.providers': { a: { type: 'openai', models: ['b', 'c'] } } } });
    expect(defaultModel(read())).toBe('a/b');
    await files.update([[['chat.model'], 'a/d']]);
    expect(modelsOf(read())).toEqual(['a/d', 'a/b', 'a/c']);
  });

  test('a file that appears later is noticed', async () => {
    const { files, root, save } = setUp();
    const onChange = vi.fn(() => files.read(root)[REQUESTS].value);
    onTestFinished(files.watch(root, onChange));
    await expect.poll(() => (save({ workspace: { [REQUESTS]: 7 } }), onChange)).toHaveReturnedWith(7);
  });
});

describe('files as people save them', () => {
  const text = `// mine\r\n{\r\n\t"${COMMANDS}": false, /* off */\r\n}\r\n`;
  test.each([
    ['comments, a trailing comma and CRLF', text],
    ['a byte-order mark', `\uFEFF${text}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['a Latin-1 comment', Buffer.from(`// café\n${text}`, 'latin1')],
    ['nested keys', { chat: { 'tools.terminal': { enableAutoApprove: false } } }],
  ])('%s', (_name, user) => {
    expect(setUp({ user }).read()).toMatchObject({ [COMMANDS]: { value: false }, problems: [] });
  });

  test('empty files, and a file called .vscode, are no problem', () => {
    const { read, scratch } = setUp({ user: '', policy: '// none yet\n' });
    scratch.write({ '.vscode': '' });
    expect(read().problems).toEqual([]);
  });
});

describe('mistakes', () => {
  test.each<[string, Contents, number, RegExp]>([
    ['a missing comma', { user: '{\n"a": 1\n"b": 2\n}' }, 3, /Comma expected/],
    ['a merge conflict', { workspace: '{\n<<<<<<< HEAD\n}' }, 2, /Invalid symbol/],
    ['a pasted no-break space', { user: '{\n\u00A0"a": 1}' }, 2, /at ‹U\+00A0›/],
    ['a list', { policy: '\n[]' }, 2, /one object/],
    ['a quoted boolean', { user: { [COMMANDS]: 'false' } }, 2, /expected boolean/],
    ['a bad rule', { user: { [EDITS]: { a: true, b: 'ask' } } }, 4, /b: .*expected boolean/],
    ['a bad quoted table', { policy: { ChatToolsEligibleForAutoApproval: '{a' } }, 2, /expected an object/],
    ['a key in the wrong case', { user: { [COMMANDS.toLowerCase()]: false } }, 2, /write it as "chat.*enableAutoA/],
    ['a setting’s name in the policy', { policy: { [ALL]: false } }, 2, /write it as "ChatToolsAutoApprove"/],
    ['a rule in the policy', { policy: { [EDITS]: { a: false } } }, 2, /a policy cannot set this/],
    ['a rule in Latin-1', { user: Buffer.from(`{"${EDITS}": {"é/**": false}}`, 'latin1') }, 1, /UTF-8/],
  ])('%s is named with its line, and suspends approvals', (_name, contents, line, message) => {
    const { read, paths } = setUp(contents);
    const [problem] = read().problems;
    expect(problem).toMatchObject({ file: paths[Object.keys(contents)[0]], line, suspendsApprovals: true });
    expect(problem.message).toMatch(message);
  });

  test('a bad value that restricts nothing is reported, and its default applies', () => {
    expect(setUp({ user: { [REQUESTS]: 0 } }).read()).toMatchObject({
      [REQUESTS]: { value: 100 },
      problems: [{ suspendsApprovals: false }],
    });
  });

  test('a flood of small mistakes does not hide one that matters', () => {
    const providers = Object.fromEntries(Array.from({ length: 99 }, (_, index) => [`p${index}`, 1]));
    const { problems } = setUp({ user: { 'chat.providers': providers, [COMMANDS]: 0 } }).read();
    expect(problems.length).toBeLessThan(30);
    expect(problems.at(-1)?.suspendsApprovals).toBe(true);
  });

  test('a broken file keeps its model and restrictions, widens nothing and is never overwritten', async () => {
    const user = `{ "chat.model": "a/b", "${ALL}": true, "chat.agent.enabled": false, oops`;
    const { read, files, paths } = setUp({ user, policy: '{ "ChatAgentMode": true' });
    expect(read()).toMatchObject({
      'chat.model': { value: 'a/b' },
      [ALL]: { value: false },
      'chat.agent.enabled': { value: false },
    });
    await expect(files.update([[['chat.model'], 'c/d']])).rejects.toThrow(/line 1/);
    expect(readFileSync(paths.user, 'utf8')).toBe(user);
  });
});
