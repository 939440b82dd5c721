import * as vscode from 'vscode';

const MAX_FOUND = 200;
const MAX_BYTES = 1_000_000;
const EVERY_FILE = '**/*';

/**
 * @param {string} files
 * @param {vscode.CancellationToken} [token]
 * @returns {Promise<{ place: vscode.Location, line: string }[]>}
 */
async function findTodos(files, token) {
  const words = vscode.workspace.getConfiguration('todos').get('words', ['TODO']);
  const found = [];
  for (const uri of await vscode.workspace.findFiles(files, '**/{node_modules,dist,out,.*}', undefined, token)) {
    if (token?.isCancellationRequested || found.length >= MAX_FOUND) break;
    if ((await vscode.workspace.fs.stat(uri)).size > MAX_BYTES) continue;
    const lines = new TextDecoder().decode(await vscode.workspace.fs.readFile(uri)).split('\n');
    for (const [index, text] of lines.entries()) {
      const word = words.find((each) => text.includes(each));
      if (!word) continue;
      const comment = text.slice(text.indexOf(word)).trim().slice(0, 200);
      const place = new vscode.Location(uri, new vscode.Position(index, 0));
      found.push({ place, line: `${vscode.workspace.asRelativePath(uri)}:${index + 1} ${comment}` });
    }
  }
  return found.slice(0, MAX_FOUND);
}

/** @type {vscode.LanguageModelTool<{ files?: string }>} */
const tool = {
  prepareInvocation: ({ input: { files = EVERY_FILE } }) => ({
    invocationMessage: 'Looking for TODO comments',
    confirmationMessages: {
      title: 'Find TODO comments',
      message: new vscode.MarkdownString(`This reads the files that match \`${files}\`, and changes nothing.`),
    },
  }),
  invoke: async ({ input: { files = EVERY_FILE } }, token) => {
    const lines = (await findTodos(files, token)).map(({ line }) => line);
    return new vscode.LanguageModelToolResult([
      new vscode.LanguageModelTextPart(lines.join('\n') || 'There are none.'),
    ]);
  },
};

/** @type {vscode.ChatRequestHandler} */
const answer = async (request, _context, stream, token) => {
  stream.progress('Looking for TODO comments');
  const found = await findTodos(EVERY_FILE, token);
  for (const { place } of found) stream.reference(place);
  const lines = found.map(({ line }) => line);
  if (request.command === 'list' || found.length === 0) {
    stream.markdown(new vscode.MarkdownString().appendCodeblock(lines.join('\n') || 'There are none.'));
    return { metadata: { listed: found.length } };
  }
  const question = `${request.prompt}\n\nThese are the project's TODO comments:\n${lines.join('\n')}`;
  const reply = await request.model.sendRequest([vscode.LanguageModelChatMessage.User(question)], {}, token);
  for await (const text of reply.text) stream.markdown(text);
  return {};
};

/**
 * @param {vscode.ExtensionContext} context
 * @returns {void}
 */
export function activate(context) {
  const participant = vscode.chat.createChatParticipant('belay.todos', answer);
  participant.followupProvider = {
    provideFollowups: ({ metadata }) => (metadata?.listed ? [{ prompt: 'Which should I do first?' }] : []),
  };
  context.subscriptions.push(
    participant,
    vscode.lm.registerTool('todos_find', tool),
    vscode.commands.registerCommand('todos.count', async () => {
      await vscode.window.showInformationMessage(`TODO comments: ${(await findTodos(EVERY_FILE)).length}`);
    }),
  );
}
