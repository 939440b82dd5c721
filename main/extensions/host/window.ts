import { format } from 'node:util';
import type * as vscode from 'vscode';
import { CancellationTokenSource, Disposable, textOf } from './basics.ts';
import { inert, namespace } from './inert.ts';
import { createInputs } from './inputs.ts';
import type { Runtime } from './runtime.ts';

export const LOG_LEVEL_INFO = 3;

/** All channels go to the extension's one log, which is its process's output. */
function createOutputChannel(name: string): vscode.LogOutputChannel {
  const append = (text: string): void => void process.stdout.write(textOf(text));
  const at =
    (level: string) =>
    (...words: unknown[]): void =>
      append(`[${level}] ${format(...words)}\n`);
  return inert({
    name,
    logLevel: LOG_LEVEL_INFO,
    append,
    replace: append,
    appendLine: (text: string) => append(`${text}\n`),
    info: at('info'),
    warn: at('warning'),
    error: at('error'),
  });
}

export function createWindow(runtime: Runtime): Partial<typeof vscode.window> {
  const { app, use } = runtime;
  const group = { isActive: true, viewColumn: 1, activeTab: undefined, tabs: [] };
  return namespace<Partial<typeof vscode.window>>(
    'window',
    {
      ...createInputs(runtime),
      createOutputChannel,
      withProgress: async ({ title }, task) => {
        const report = ({ message }: { message?: string }): void =>
          app.tell('progress', { use: use.getStore(), message: [title, message].filter(Boolean).join(': ') });
        if (title) report({});
        return task({ report }, new CancellationTokenSource().token);
      },
      withScmProgress: async (task) => task(inert()),
      setStatusBarMessage: () => new Disposable(),
      tabGroups: inert({ all: [group], activeTabGroup: group }),
      state: { focused: true, active: true },
      activeColorTheme: { kind: 2 },
      activeTextEditor: undefined,
      activeNotebookEditor: undefined,
      activeTerminal: undefined,
      visibleTextEditors: [],
      visibleNotebookEditors: [],
      terminals: [],
    },
    {
      harmless: 'createTextEditorDecorationType createStatusBarItem createTreeView',
      throwing: 'createWebviewPanel createTerminal',
      rejecting: 'showTextDocument showNotebookDocument showOpenDialog showSaveDialog showWorkspaceFolderPick',
    },
  );
}
