import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { putExtension } from '../../e2e/support/extensions.ts';

test('a participant answers with the model and tools, and gets its history back', async () => {
  const code = `const participant = vscode.chat.createChatParticipant('one.bot', async (request, { history }, stream, token) => {
      if (request.prompt === 'fail') return { errorDetails: { message: 'Not today' } };
      if (request.prompt === 'write') { await vscode.workspace.fs.writeFile(vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'a.txt'), Buffer.from('pears')); stream.markdown('Partly'); await new Promise(() => {}); }
      if (history.length) return void stream.markdown([history[0].command, history[1].response[0].value.value, history[1].result.metadata.result.content[0] instanceof vscode.LanguageModelTextPart].join('|'));
      const { User, Assistant } = vscode.LanguageModelChatMessage;
      const messages = [Assistant('Be brief'), User(request.prompt)];
      const tools = vscode.lm.tools.filter(({ name }) => name === request.toolReferences[0].name);
      stream.progress('Thinking');
      stream.markdown('Looking. ');
      let result;
      for await (const call of (await request.model.sendRequest(messages, { tools, toolMode: 2 }, token)).stream) {
        result = await vscode.lm.invokeTool(call.name, { input: call.input, toolInvocationToken: request.toolInvocationToken }, token);
        messages.push(Assistant([call]), User([new vscode.LanguageModelToolResultPart(call.callId, result.content)]));
      }
      for await (const text of (await request.model.sendRequest(messages, { tools })).text) stream.markdown(text);
      stream.reference(request.references[0].value);
      return { metadata: { result } };
    });
    participant.followupProvider = { provideFollowups: () => [{ prompt: 'More', command: 'read' }] };`;
  const chatParticipants = [{ id: 'one.bot', name: 'bot', commands: [{ name: 'read' }] }];
  const app = await startBackend({ files: { 'a.txt': 'apples' } });
  putExtension(app.scratch, 'one', { code, contributes: { chatParticipants } });
  const chat = app.newChat();
  const say = async (...texts: string[]) => {
    for (const text of texts) chat.send(text);
    await app.paused(chat);
    return app.events(chat);
  };
  app.model.script({ calls: [['read_file', { filePath: 'a.txt' }]] }, { text: ['It has ', 'apples.'] });
  expect(await say('@bot /read what is in #a.txt #readFile')).toMatchObject([
    { type: 'message' },
    { model: '@bot', parts: [{ text: 'Looking. ' }] },
    { parts: [{ name: 'read_file' }] },
    { type: 'decision' },
    { status: 'ok' },
    { parts: [{ text: 'It has apples.' }] },
    { references: [{ target: join(app.scratch.root, 'a.txt') }], followUps: [{ message: '@bot /read More' }] },
    { reason: 'done' },
  ]);
  expect(app.told()).toContain('apples');
  expect((await say('@bot fail')).at(-1)).toMatchObject({ failure: { message: '@bot says: Not today' } });
  const replies = (await say('@Bot again', '@nobody hello')).filter((event) => event.type === 'reply');
  expect(replies.slice(-2)).toMatchObject([
    { parts: [{ text: 'read|Looking. It has apples.|true' }] },
    { model: 'local/scripted' },
  ]);

  chat.send('@bot write');
  await expect.poll(() => chat.live.draft).toEqual([{ type: 'text', text: 'Partly' }]);
  await chat.stop();
  expect(app.events(chat).slice(-2)).toMatchObject([{ parts: [{ text: 'Partly' }] }, { reason: 'stopped' }]);
  expect((await chat.changes.list()).turns).toMatchObject([{ files: [{ path: 'a.txt' }] }]);
  expect(app.model.rejections).toEqual([]);
});
