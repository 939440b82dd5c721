import { hash, randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import type * as vscode from 'vscode';
import { isRecord } from '../../../preload/contract/json-schema.ts';
import type { Handlers } from '../link.ts';
import type { HostSide } from '../protocol.ts';
import { createAuthentication } from './authentication.ts';
import {
  CancellationError,
  CancellationTokenSource,
  Disposable,
  EventEmitter,
  MarkdownString,
  RelativePattern,
  Uri,
} from './basics.ts';
import { createChat } from './chat.ts';
import { thaw } from './content.ts';
import { editorClasses } from './editor-classes.ts';
import { TextEdit, WorkspaceEdit } from './edits.ts';
import { enums } from './enums.ts';
import { FileSystemError } from './file-system.ts';
import * as geometry from './geometry.ts';
import { inert, namespace, unavailable } from './inert.ts';
import { createLm } from './lm.ts';
import * as parts from './parts.ts';
import { Registry } from './registry.ts';
import type { Runtime } from './runtime.ts';
import { createWindow, LOG_LEVEL_INFO } from './window.ts';
import { createWorkspace } from './workspace.ts';

/** That of the `@types/vscode` that this is typed against. Libraries compare it with what they need. */
const VERSION = '1.150.0';

type Commands = Registry<(...args: unknown[]) => unknown>;

function createCommands({ app }: Runtime, commands: Commands): typeof vscode.commands {
  const executeCommand = async (id: string, ...args: unknown[]): Promise<unknown> => {
    const [command, [first, value]] = [commands.items.get(id), args];
    if (command) return command(...args);
    if (id === 'setContext') return app.ask('setContext', { key: String(first), value });
    if (id === 'vscode.open' && first instanceof Uri && /^https?$/.test(first.scheme))
      return app.ask('openBrowser', first.toString(true));
    throw unavailable(`commands.executeCommand('${id}')`);
  };
  return {
    registerCommand: (id, callback, self) => commands.add(id, callback.bind(self)),
    registerTextEditorCommand: (id) =>
      commands.add(id, () => Promise.reject(unavailable('commands.registerTextEditorCommand'))),
    executeCommand: executeCommand as typeof vscode.commands.executeCommand,
    getCommands: async () => [...commands.items.keys()],
  };
}

function createEnv({ app, start }: Runtime): Partial<typeof vscode.env> {
  return namespace<Partial<typeof vscode.env>>('env', {
    appName: 'Belay',
    appRoot: dirname(process.execPath),
    appHost: 'desktop',
    uriScheme: 'belay',
    language: 'en',
    machineId: hash('sha256', start.storage.global),
    sessionId: randomUUID(),
    isNewAppInstall: false,
    isAppPortable: false,
    isTelemetryEnabled: false,
    remoteName: undefined,
    shell: process.env.SHELL ?? process.env.ComSpec ?? '',
    uiKind: 1,
    logLevel: LOG_LEVEL_INFO,
    clipboard: namespace('env.clipboard', {} as vscode.Clipboard, { rejecting: 'readText writeText' }),
    createTelemetryLogger: () => inert({ isUsageEnabled: false, isErrorsEnabled: false }),
    asExternalUri: async (uri) => uri,
    openExternal: (uri) =>
      app.ask('openBrowser', uri.toString(true)).then(
        () => true,
        () => false,
      ),
  });
}

function translate(given: string | { message: string; args?: unknown }, ...rest: unknown[]): string {
  const { message, args } =
    typeof given === 'string' ? { message: given, args: isRecord(rest[0]) ? rest[0] : rest } : given;
  return message.replace(/\{([^{}]+)\}/g, (written, key: string) => String(Reflect.get(Object(args), key) ?? written));
}

export type ApiHandlers = Pick<Handlers<HostSide>, 'prepare' | 'invoke' | 'answer' | 'command' | 'modelText'>;

/** The module `vscode`. Its members are its own properties, since bundlers copy them. */
export function createApi(runtime: Runtime, self: vscode.Extension<unknown>): { api: object; handlers: ApiHandlers } {
  const commands: Commands = new Registry('command');
  const lm = createLm(runtime);
  const chat = createChat(runtime, lm);
  const { ROLES: _own, ...partClasses } = parts;
  const api = {
    version: VERSION,
    ...enums,
    ...editorClasses,
    ...geometry,
    ...partClasses,
    // A proposed class that published tools use.
    ExtendedLanguageModelToolResult: parts.LanguageModelToolResult,
    TextEdit,
    WorkspaceEdit,
    CancellationError,
    CancellationTokenSource,
    Disposable,
    EventEmitter,
    FileSystemError,
    MarkdownString,
    RelativePattern,
    Uri,
    lm: lm.api,
    chat: chat.api,
    commands: createCommands(runtime, commands),
    env: createEnv(runtime),
    window: createWindow(runtime),
    workspace: createWorkspace(runtime),
    authentication: createAuthentication(),
    l10n: { t: translate, bundle: undefined, uri: undefined },
    extensions: namespace('extensions', {
      all: [self],
      getExtension: (id: string) => (id.toLowerCase() === runtime.start.id ? self : undefined),
    }),
    languages: namespace(
      'languages',
      { getLanguages: async () => [], match: () => 0 },
      {
        harmless: 'createDiagnosticCollection createLanguageStatusItem setLanguageConfiguration',
        // An empty list would tell the model that the code has no problems.
        throwing: 'getDiagnostics',
        rejecting: 'setTextDocumentLanguage',
      },
    ),
    tasks: namespace('tasks', { taskExecutions: [] }, { rejecting: 'fetchTasks executeTask' }),
    debug: namespace(
      'debug',
      { activeDebugSession: undefined, activeStackItem: undefined, activeDebugConsole: inert(), breakpoints: [] },
      { throwing: 'addBreakpoints removeBreakpoints asDebugSourceUri', rejecting: 'startDebugging stopDebugging' },
    ),
    notebooks: namespace('notebooks', {}, { harmless: 'createNotebookController createRendererMessaging' }),
    scm: namespace('scm', { inputBox: inert() }, { harmless: 'createSourceControl' }),
    comments: namespace('comments', {}, { harmless: 'createCommentController' }),
    tests: namespace('tests', {}, { harmless: 'createTestController' }),
  };
  const command: ApiHandlers['command'] = async ({ id, arguments: given }) => {
    const run = await commands.find(id);
    await run(...(thaw(given) as unknown[]));
  };
  return { api, handlers: { ...lm.handlers, answer: chat.answer, command } };
}
