import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { declared, putExtension, type Sketch } from '../../e2e/support/extensions.ts';
import { PNG } from '../../e2e/support/external-tools.ts';
import type { ExtensionReply } from '../../preload/contract/extensions.ts';
import { toolHandlers } from '../chat/tool-handlers.ts';

async function start(sketch: Sketch, options?: Parameters<typeof startBackend>[0]) {
  const app = await startBackend(options);
  putExtension(app.scratch, 'one', sketch);
  const chat = app.newChat({ level: 'all' });
  const view = () => app.backend.extensions.view(app.scratch.root);
  const run = async (tool: string, input = {}) => {
    const current = app.backend.chats.get(chat.summary.id);
    await app.attempt(current, tool, input);
    await expect.poll(() => current.summary.state).toBe('idle');
    return app.told();
  };
  /** Answers the next question of an extension, and returns it. */
  const reply = async (answer: ExtensionReply) => {
    await expect.poll(() => view().questions.length).toBe(1);
    const [question] = view().questions;
    app.backend.extensions.questions.reply(question?.id ?? '', answer);
    return question;
  };
  return { app, chat, view, run, reply };
}

test('tools come from the manifest alone, under its names, strings and when clauses', async () => {
  const languageModelTools = [
    declared('one_find', { toolReferenceName: 'find', modelDescription: '%find%' }),
    declared('read_file', { toolReferenceName: 'fetch' }),
    declared('one_off', { when: 'config.one.on && !isWeb' }),
    declared('not a name'),
  ];
  const configuration = { properties: { 'one.on': { type: 'boolean' } } };
  const files = { 'package.nls.json': '\uFEFF{ // strings\r\n"find": { "message": "Finds ü" }, }' };
  const { app, view } = await start({ contributes: { languageModelTools, configuration }, files });
  const listed = async () => {
    const { tools, groups } = await toolHandlers(app.backend, { workspace: app.scratch.root })['tools.catalog']({
      agent: 'agent',
      model: '',
    });
    const own = groups.find(({ kind }) => kind === 'extension');
    return tools
      .filter(({ group }) => group === own?.id)
      .map(({ name, reference, description }) => [name, reference, description]);
  };
  expect(await listed()).toEqual([
    ['one_find', 'find', 'Finds ü'],
    [expect.stringMatching(/^read_file_\w{8}$/), 'test.one/fetch', 'The tool read_file'],
  ]);
  expect(view().list).toMatchObject([
    { state: 'idle', caveats: [expect.stringContaining('Entry 4 of languageModelTools')] },
  ]);
  app.scratch.configure(app.model.url, { 'one.on': true });
  expect(await listed()).toHaveLength(3);
  app.scratch.configure(app.model.url, { 'chat.extensionTools.enabled': false });
  app.scratch.write({ '.vscode/settings.json': '{ "chat.extensionTools.enabled": true }' });
  const { settingsFiles } = app.backend;
  await settingsFiles.accept(app.scratch.root, settingsFiles.read(app.scratch.root).pending);
  expect(await listed()).toEqual([]);
  app.scratch.configure(app.model.url);
  app.scratch.write({ [app.policyFile]: '{ "ChatAgentExtensionTools": false }' });
  expect(await listed()).toEqual([]);
  await expect(app.backend.extensions.session('one', app.scratch.root).runCommand('x')).rejects.toThrow(
    'enabled is off',
  );
});

test('the card has the tool’s confirmation, and text, data and prompt-tsx parts reach the model', async () => {
  const code = `let prepared = 0;
    const text = (text, lineBreakBefore) => ({ type: 2, text, lineBreakBefore });
    vscode.lm.registerTool('parts', {
      prepareInvocation: ({ input }) => ({ confirmationMessages: { title: 'Sure? ' + ++prepared, message: new vscode.MarkdownString('**' + input.a + '**') } }),
      invoke: () => ({ content: [
        new vscode.LanguageModelTextPart('prepared ' + prepared),
        vscode.LanguageModelDataPart.json({ a: 1 }),
        vscode.LanguageModelDataPart.image(Buffer.from('${PNG}', 'base64'), 'image/png'),
        new vscode.LanguageModelPromptTsxPart({ node: { type: 1, children: [text('a'), text('b'), text('c', true), { type: 1, children: [text('d')] }] } }),
      ] }),
    });`;
  const { app } = await start({ code, contributes: { languageModelTools: [declared('parts')] } });
  const chat = app.newChat();
  expect((await app.ask(chat, 'parts', { a: 'x' })).review).toMatchObject({
    question: 'Call parts of the extension one?',
    preview: { confirmation: { title: 'Sure? 1', message: '**x**' } },
  });
  await app.allow(chat);
  const result = app.backend.database.events(chat.summary.id).find(({ event }) => event.type === 'result');
  expect(result?.detail).toMatchObject({ text: 'prepared 1\n{"a":1}\n[Image 1]\nab\nc\nd', images: [{ data: PNG }] });
});

test('all of @types/vscode is there for require and for import, and what needs an editor says so', async () => {
  const types = readFileSync(
    createRequire(import.meta.url)
      .resolve('@types/vscode/package.json')
      .replace(/package\.json$/, 'index.d.ts'),
    'utf8',
  );
  const values = [...types.matchAll(/^\t(?:export )?(?:abstract )?(?:class|enum|namespace|const) (\w+)/gm)].map(
    ([, name]) => name,
  );
  const functions = [...types.matchAll(/^\t(?:export )?namespace (\w+) \{([^]*?)^\t\}/gm)].flatMap(
    ([, space, body = '']) =>
      [...body.matchAll(/^\t\t(?:export )?(?:function (\w+)|const (on\w+))/gm)].map(
        ([, name, event]) => `${space}.${name ?? event}`,
      ),
  );
  const members = [...types.matchAll(/^\t(?:export )?enum (\w+) \{([^]*?)^\t\}/gm)].flatMap(([, name, body = '']) =>
    [...body.matchAll(/^\t\t(\w+) = (-?\d+)/gm)].map(([, member, value]) => [`${name}.${member}`, Number(value)]),
  );
  const { run, view } = await start({
    code: `class Item extends vscode.TreeItem {}
      const item = vscode.window.createStatusBarItem(); item.text = new Item('a').label; item.show();
      context.subscriptions.push(item, vscode.languages.registerHoverProvider('*', {}), vscode.window.createTreeView('v', {}));
      vscode.tests.createTestController('a', 'b').items.add(vscode.CodeActionKind.Refactor.append('x'));
      setTimeout(() => { throw new Error('stray'); });`,
    tools: {
      missing: `const imported = await import('vscode');
        const at = (path) => path.split('.').reduce((value, key) => value?.[key], imported);
        return [item.text, ...input.names.filter((name) => !at(name) || at(name.split('.')[0]) !== vscode[name.split('.')[0]]), ...input.members.filter(([name, value]) => at(name) !== value)];`,
      editor: `await vscode.window.showTextDocument(vscode.Uri.file('/a'))`,
    },
  });
  expect(Math.min(values.length, functions.length, members.length)).toBeGreaterThan(150);
  expect(await run('missing', { names: [...values, ...functions], members })).toBe('["a"]');
  expect(await run('editor')).toBe(
    'Error: vscode.window.showTextDocument is not available in Belay, which has no editor.',
  );
  expect(view().list[0]?.state).toBe('running');
});

test('files, settings, state and secrets work, and no key reaches the extension or the model', async () => {
  const secret = 'tvly-0123456789abcdefghijklmnop';
  const properties = { 'one.a.b': { default: 1 }, 'one.a.c': { default: 2 }, 'one.program': { type: 'string' } };
  const { app, run, reply } = await start(
    {
      contributes: { configuration: [{ properties }] },
      tools: {
        files: `const { fs, workspaceFolders: [{ uri }] } = vscode.workspace;
          await fs.writeFile(vscode.Uri.joinPath(uri, 'new/b.ts'), Buffer.from('x\\r\\nyz'));
          const found = await vscode.workspace.findFiles('**/*.ts', '**/node_modules/**');
          found.push(...await vscode.workspace.findFiles('*.ts'), ...await vscode.workspace.findFiles('{new,x}/*.ts'));
          const edit = new vscode.WorkspaceEdit();
          edit.replace(found[1], new vscode.Range(1, 0, 1, 1), 'Y\\n');
          edit.insert(found[1], new vscode.Position(0, 0), 'w');
          await vscode.workspace.applyEdit(edit);
          const document = await vscode.workspace.openTextDocument(found[1]);
          return [found.map((each) => vscode.workspace.asRelativePath(each)), document.positionAt(4), document.lineAt(1).text,
            await fs.stat(vscode.Uri.joinPath(uri, 'none')).catch((error) => error instanceof vscode.FileSystemError && error.code)];`,
        settings: `const own = vscode.workspace.getConfiguration('one');
          await own.update('a.b', 5, true);
          return [own.get('a'), own.program, vscode.workspace.getConfiguration('chat').get('providers', 'none'), process.env.MY_KEY ?? 'none'];`,
        keep: `const key = await vscode.window.showInputBox({ prompt: 'Key', password: true, validateInput: (text) => text ? undefined : 'Needed' });
          await context.secrets.store('session', JSON.stringify({ accessToken: key, account: { id: 'someone@example.com', label: 'someone@example.com' } }, null, 2));
          await context.globalState.update('n', 7);`,
        signIn: `vscode.authentication.registerAuthenticationProvider('own', 'Own', { getSessions: async () => [], createSession: async () => {
            const box = vscode.window.createInputBox();
            const next = () => new Promise((resolve) => box.onDidAccept(() => resolve(box.value)));
            box.show();
            const id = await next();
            box.title = 'Name';
            const label = await next();
            box.dispose();
            return { id, label };
          } });
          return vscode.authentication.getSession('own', [], { createIfNone: true });`,
        recall: `const { accessToken, account } = JSON.parse(await context.secrets.get('session')); console.log(accessToken);
          return context.globalState.get('n') + ' ' + accessToken + ' ' + account.label;`,
      },
    },
    {
      files: {
        'a.ts': '',
        'node_modules/c.ts': '',
        '.vscode/settings.json': '{ "one.program": "./run", "one.a.c": 2 }',
      },
      variables: { MY_KEY: 'sk-0123456789abcdefghij' },
    },
  );
  const local = { type: 'openai-compatible', baseUrl: app.model.url, apiKey: '${env:MY_KEY}', models: ['scripted'] };
  app.scratch.configure(app.model.url, { 'chat.providers': { local }, one: { a: { c: 3 } } });
  const [found, question] = await Promise.all([run('files'), reply({ chosen: [1] })]);
  expect(question?.detail).toBe('one.program: "./run"');
  expect(JSON.parse(found)).toEqual([
    ['a.ts', 'new/b.ts', 'a.ts', 'new/b.ts'],
    { line: 1, character: 0 },
    'Y',
    'FileNotFound',
  ]);
  expect(JSON.parse(await run('settings'))).toEqual([{ b: 5, c: 2 }, '', 'none', 'none']);

  const kept = run('keep');
  await reply({ text: '' });
  expect(await reply({ text: secret })).toMatchObject({ title: 'Key', detail: 'Needed', input: { password: true } });
  await kept;
  expect(app.scratch.read('new/b.ts')).toBe('wx\r\nY\r\nz');
  const session = run('signIn');
  await reply({ text: 'a' });
  expect(await reply({ text: 'b' })).toMatchObject({ title: 'Name' });
  expect(await session).toBe('{"id":"a","label":"b"}');
  await app.restart();
  expect((await Promise.all([run('recall'), reply({ chosen: [0] })]))[0]).toMatch(
    /^7 \[masked secret: \w+\] someone@example.com$/,
  );
  expect(app.backend.extensions.session('one', app.scratch.root).log).toContain('[masked secret');
  expect(readFileSync(join(app.scratch.userData, 'extension-data/test.one/state.json'), 'utf8')).not.toContain(secret);
  expect(await run('settings')).toContain('"./run"');
});

test('a crash, a failed activation, a hang and an endless loop each cost one call', async () => {
  const { app, chat, run, view } = await start({
    tools: {
      pid: 'return process.pid',
      crash: `vscode.window.createOutputChannel('log').appendLine('last words'); process.exit(3)`,
      hang: 'await new Promise(() => {})',
      offer: `void vscode.window.showInformationMessage('Rate me', 'Later'); return 'Offered'`,
      spin: `console.log('spinning'); for (;;);`,
      patient: `console.log('waiting'); await new Promise((resolve) => token.onCancellationRequested(resolve)); console.log('cancelled')`,
    },
  });
  putExtension(app.scratch, 'two', { code: `throw new Error('no luck')`, tools: { never: '' } });
  const log = () => app.backend.extensions.session('one', app.scratch.root).log;
  const stopAt = async (tool: string, words: string) => {
    const call = app.attempt(chat, tool, {});
    await expect.poll(log).toContain(words);
    await chat.stop();
    await call;
    expect(app.events(chat).at(-2)).toMatchObject({ type: 'result', status: 'interrupted' });
  };
  expect(await run('never')).toMatch(/could not be activated: no luck\nThe end of its log:\n[^]*main\.js:3/);
  expect(await run('crash')).toMatch(/exited with code 3\.\nThe end of its log:\nlast words/);
  expect(view().list.map(({ state }) => state)).toEqual(['failed', 'failed']);

  await stopAt('patient', 'waiting');
  await expect.poll(log).toContain('cancelled');
  const pid = Number(await run('pid'));
  await stopAt('spin', 'spinning');
  expect(Number(await run('pid'))).not.toBe(pid);
  await expect.poll(() => Promise.try(() => process.kill(pid, 0)).catch(() => false)).toBe(false);
  app.scratch.configure(app.model.url, { 'chat.extensionTools.timeoutMs': 500 });
  await run('offer');
  expect(await run('hang')).toContain('gave no answer for 0.5 s');
});

test('a question marks its chat as waiting, and Stop ends questions and requests to the model', async () => {
  const code = `const secret = 'tvly-0123456789abcdefghijklmnop';
    await context.secrets.store('key', secret);
    await vscode.window.showInformationMessage('Starting', 'Yes');
    void vscode.window.showInformationMessage('Rate me', 'Later');
    vscode.commands.registerCommand('fail', () => { throw new Error('no luck'); });
    vscode.lm.registerTool('asks', {
      prepareInvocation: async () => {
        await vscode.window.showInputBox({ title: 'Preparing' });
        return { confirmationMessages: { title: 'Send?', message: secret } };
      },
      invoke: async () => {
        const [model] = await vscode.lm.selectChatModels();
        const think = async () => {
          for await (const text of (await model.sendRequest([vscode.LanguageModelChatMessage.User('Hi')])).text);
        };
        await think();
        await vscode.window.showInputBox({ title: 'Running' });
        await think().catch(() => {});
        console.log('over');
      },
    });`;
  const { app, view } = await start({ code, contributes: { languageModelTools: [declared('asks')] } });
  const [chat, { extensions }] = [app.newChat(), app.backend];
  const session = extensions.session('one', app.scratch.root);
  const open = (title: string) => view().questions.find((each) => each.title === title);
  const waitsFor = async (title: string) => {
    await expect.poll(() => open(title)).toBeDefined();
    expect(app.pushes.findLast((push) => push.type === 'summary')?.chat.state).toBe('waiting');
    return () => extensions.questions.reply(open(title)?.id ?? '', { chosen: [0] });
  };
  await app.attempt(chat, 'asks', {});
  (await waitsFor('Starting'))();
  await waitsFor('Preparing');
  await chat.stop();
  await expect
    .poll(() => [chat.summary.state, view().questions.map(({ title }) => title)])
    .toEqual(['idle', ['Rate me']]);

  await app.attempt(chat, 'asks', {});
  (await waitsFor('Preparing'))();
  await expect
    .poll(() => chat.live.state.confirmation?.review.preview)
    .toMatchObject({ confirmation: { message: '[masked secret: extension_secret]' } });
  await app.allow(chat);
  (await waitsFor('Let it use your models?'))();
  await waitsFor('Running');
  const requests = app.model.requests.length;
  await chat.stop();
  await expect.poll(() => session.log).toContain('over');
  expect([chat.summary.state, app.model.requests.length]).toEqual(['idle', requests]);
  await expect(session.runCommand('fail')).rejects.toThrow('The extension one failed. no luck');
});

test('invokeTool goes through the gate with the chat’s tools, and selected models need consent', async () => {
  const { app, run, reply } = await start({
    tools: {
      relay: 'return vscode.lm.invokeTool(input.name, { input: input.input })',
      loop: `return vscode.lm.invokeTool('loop', { input: {}, toolInvocationToken: options.toolInvocationToken })`,
      think: `const [model] = await vscode.lm.selectChatModels({ vendor: 'copilot', family: 'gpt-4o' });
        let text = '';
        try { for await (const piece of (await model.sendRequest([vscode.LanguageModelChatMessage.User('Hi')])).text) text += piece; }
        catch (error) { return error.code; }
        return text;`,
    },
  });
  const asking = app.newChat({ tools: { list_dir: false } });
  const outside = { name: 'create_file', input: { filePath: '../out.txt', content: 'a' } };
  await app.ask(asking, 'relay', outside);
  await app.allow(asking);
  expect(asking.live.state.confirmation?.input).toEqual(outside.input);
  expect(await app.answer(asking, { type: 'skip', instead: '' })).toContain('The user skipped this call');
  await app.ask(asking, 'relay', { name: 'list_dir', input: {} });
  expect(await app.allow(asking)).toContain('list_dir is not enabled: the user turned it off');
  await app.ask(asking, 'relay', outside);
  await app.allow(asking);
  await asking.stop();
  expect(app.events(asking).slice(-3)).toMatchObject([
    { type: 'nested', event: { type: 'result' } },
    { status: 'interrupted' },
    { reason: 'stopped' },
  ]);
  expect(() => app.scratch.read('../out.txt')).toThrow('ENOENT');
  await run('relay', outside);
  expect(app.scratch.read('../out.txt')).toBe('a');
  expect(await run('loop')).toContain('only 5 deep');

  expect((await Promise.all([run('think'), reply(null)]))[0]).toBe('NoPermissions');
  expect((await Promise.all([run('think'), reply({ chosen: [0] })]))[0]).toBe('Done.');
  expect(await run('think')).toBe('Done.');
});
