// Speaks as much of the language server protocol as Belay uses, for a TypeScript that has only tsserver's.
import type { server } from 'typescript5';
import {
  createMessageConnection,
  type Diagnostic,
  DiagnosticSeverity,
  type DidChangeWatchedFilesParams,
  type DidCloseTextDocumentParams,
  type DidOpenTextDocumentParams,
  type DocumentDiagnosticParams,
  FileChangeType,
  type Location,
  type Range,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from 'vscode-languageserver-protocol/node';
import { pathOf, uriOf } from '../uris.ts';
import { loadCompiler } from './load.ts';
import { Projects } from './projects.ts';

const [compiler = '', digest = ''] = process.argv.slice(2);
const ts = loadCompiler(compiler, digest);
/** A reload is quicker than a new start, as it keeps what has been parsed. Before 5.5 it can miss a new file. */
const canReload = Number(ts.versionMajorMinor) >= 5.5;
const rpc = createMessageConnection(process.stdin, process.stdout);

/** The text of each open file. */
const texts = new Map<string, string>();
/** The configuration files whose faults have been published since the last change. */
const reported = new Set<string>();
let projects = new Projects(ts);

function rangeAt({ line, offset }: server.protocol.Location = { line: 1, offset: 1 }): Range {
  const start = { line: line - 1, character: offset - 1 };
  return { start, end: start };
}

function diagnosticsOf(command: string, given: object): Diagnostic[] {
  const found = projects.ask(command, { ...given, includeLinePosition: true });
  const severities = { error: DiagnosticSeverity.Error, warning: DiagnosticSeverity.Warning };
  return (found as server.protocol.DiagnosticWithLinePosition[]).map(({ startLocation, category, message, code }) => ({
    range: rangeAt(startLocation),
    severity: category === 'error' || category === 'warning' ? severities[category] : DiagnosticSeverity.Hint,
    message,
    code,
  }));
}

function fileOf({ uri }: TextDocumentIdentifier): string {
  projects.openFiles(texts);
  return pathOf(uri);
}

/** Empty if no configuration includes the file. */
function configOf(file: string): string {
  const info = projects.ask('projectInfo', { file, needFileNameList: false }) as server.protocol.ProjectInfo;
  // It would find no problem in any file.
  if (info.languageServiceDisabled) throw new Error('The project has too much JavaScript to be checked.');
  return info.configFileName.endsWith('.json') ? info.configFileName : '';
}

function publish(config: string, diagnostics: Diagnostic[]): Promise<void> {
  return rpc.sendNotification('textDocument/publishDiagnostics', { uri: uriOf(config), diagnostics });
}

async function reportOn(config: string): Promise<void> {
  reported.add(config);
  await publish(config, [
    ...diagnosticsOf('semanticDiagnosticsSync', { file: config, projectFileName: config }),
    ...diagnosticsOf('compilerOptionsDiagnostics-full', { projectFileName: config }),
  ]);
}

function places(command: string, { textDocument, position }: TextDocumentPositionParams): Location[] {
  const given = { file: fileOf(textDocument), line: position.line + 1, offset: position.character + 1 };
  const found = projects.ask(command, given) as server.protocol.FileSpan[] | server.protocol.ReferencesResponseBody;
  return ('refs' in found ? found.refs : found).map(({ file, start }) => ({ uri: uriOf(file), range: rangeAt(start) }));
}

rpc.onRequest('initialize', () => ({
  capabilities: {
    diagnosticProvider: { interFileDependencies: true, workspaceDiagnostics: false },
    definitionProvider: true,
    implementationProvider: true,
    referencesProvider: true,
  },
}));
for (const command of ['definition', 'implementation', 'references'])
  rpc.onRequest(`textDocument/${command}`, (params: TextDocumentPositionParams) => places(command, params));
rpc.onRequest('custom/projectInfo', ({ textDocument }: DocumentDiagnosticParams) => ({
  configFilePath: configOf(fileOf(textDocument)),
}));
rpc.onRequest('textDocument/diagnostic', async ({ textDocument }: DocumentDiagnosticParams) => {
  const file = fileOf(textDocument);
  const config = configOf(file);
  const items = ['syntactic', 'semantic'].flatMap((kind) => diagnosticsOf(`${kind}DiagnosticsSync`, { file }));
  if (config && !reported.has(config)) await reportOn(config);
  return { kind: 'full', items };
});

rpc.onNotification('textDocument/didOpen', ({ textDocument: { uri, text } }: DidOpenTextDocumentParams) => {
  texts.set(pathOf(uri), text);
});
rpc.onNotification('textDocument/didClose', ({ textDocument: { uri } }: DidCloseTextDocumentParams) => {
  texts.delete(pathOf(uri));
  projects.closeFile(pathOf(uri));
});
rpc.onNotification('workspace/didChangeWatchedFiles', ({ changes }: DidChangeWatchedFilesParams) => {
  for (const config of reported) void publish(config, []);
  reported.clear();
  // Its own watchers would not follow imports and configurations into every folder.
  const addsOrRemoves = changes.some(({ type }) => type !== FileChangeType.Changed);
  if (changes.some(({ uri }) => uri.endsWith('.json')) || (addsOrRemoves && !canReload)) projects = new Projects(ts);
  else if (addsOrRemoves) projects.ask('reloadProjects', {});
  else for (const { uri } of changes) projects.fileChanged(pathOf(uri));
});
rpc.listen();
