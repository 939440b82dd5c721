// A server that only publishes and never finds references. A file that says "bad", "crash", "index" or "orphan" steers it.
import { createMessageConnection } from 'vscode-languageserver-protocol/node';

const rpc = createMessageConnection(process.stdin, process.stdout);
const start = { line: 0, character: 0 };
const publish = (params) => rpc.sendNotification('textDocument/publishDiagnostics', params);

rpc.onRequest('initialize', () => ({ capabilities: {} }));
rpc.onRequest('textDocument/references', () => new Promise(() => {}));
rpc.onNotification('textDocument/didClose', ({ textDocument: { uri } }) => publish({ uri, diagnostics: [] }));
rpc.onNotification('textDocument/didOpen', async ({ textDocument: { uri, text } }) => {
  if (text === 'crash') process.stderr.write('out of cheese', () => process.exit(3));
  else if (text === 'index')
    await rpc.sendNotification('$/progress', { token: 1, value: { kind: 'begin', title: 'Indexing' } });
  else if (text === 'orphan')
    await publish({
      uri,
      diagnostics: [{ range: { start, end: start }, message: '', severity: 4, code: 'unlinked-file' }],
    });
  else await publish({ uri, diagnostics: text === 'bad' ? [{ range: { start, end: start }, message: 'Bad' }] : [] });
});
rpc.listen();
