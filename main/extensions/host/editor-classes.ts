/** The parameters of its constructor, then its methods, then its static members. */
const SHAPES = {
  BranchCoverage: 'executed location label',
  Breakpoint: 'enabled condition hitCondition logMessage',
  CallHierarchyIncomingCall: 'item fromRanges',
  CallHierarchyItem: 'kind name detail uri range selectionRange',
  CallHierarchyOutgoingCall: 'item fromRanges',
  CodeAction: 'title kind',
  CodeLens: 'range command',
  Color: 'red green blue alpha',
  ColorInformation: 'range color',
  ColorPresentation: 'label',
  CompletionItem: 'label kind',
  CompletionList: 'items isIncomplete',
  CustomExecution: 'callback',
  DataTransfer: '| get set forEach',
  DataTransferItem: 'value | asString asFile',
  DebugAdapterExecutable: 'command args options',
  DebugAdapterInlineImplementation: 'implementation',
  DebugAdapterNamedPipeServer: 'path',
  DebugAdapterServer: 'port host',
  DebugStackFrame: 'session threadId frameId',
  DebugThread: 'session threadId',
  DeclarationCoverage: 'name executed location',
  Diagnostic: 'range message severity',
  DiagnosticRelatedInformation: 'location message',
  DocumentDropEdit: 'insertText title kind',
  DocumentHighlight: 'range kind',
  DocumentLink: 'range target',
  DocumentPasteEdit: 'insertText title kind',
  DocumentSymbol: 'name detail kind range selectionRange',
  EvaluatableExpression: 'range expression',
  FileCoverage: '| | fromDetails()',
  FileDecoration: 'badge tooltip color',
  FoldingRange: 'start end kind',
  FunctionBreakpoint: 'functionName enabled condition hitCondition logMessage',
  Hover: 'contents range',
  InlayHint: 'position label kind',
  InlayHintLabelPart: 'value',
  InlineCompletionItem: 'insertText range command',
  InlineCompletionList: 'items',
  InlineValueEvaluatableExpression: 'range expression',
  InlineValueText: 'range text',
  InlineValueVariableLookup: 'range variableName caseSensitiveLookup',
  LinkedEditingRanges: 'ranges wordPattern',
  McpHttpServerDefinition: 'label uri headers version',
  McpStdioServerDefinition: 'label command args env version',
  NotebookCellData: 'kind value languageId',
  NotebookCellOutput: 'items metadata',
  NotebookCellOutputItem: 'data mime | | text() json() stdout() stderr() error()',
  NotebookCellStatusBarItem: 'text alignment',
  NotebookData: 'cells',
  NotebookEdit:
    'range newCells | | replaceCells() insertCells() deleteCells() updateCellMetadata() updateNotebookMetadata()',
  NotebookRange: 'start end | with',
  ParameterInformation: 'label documentation',
  ProcessExecution: 'process options',
  QuickInputButtons: '| | Back',
  SelectionRange: 'range parent',
  SemanticTokens: 'data resultId',
  SemanticTokensBuilder: 'legend | push build',
  SemanticTokensEdit: 'start deleteCount data',
  SemanticTokensEdits: 'edits resultId',
  SemanticTokensLegend: 'tokenTypes tokenModifiers',
  ShellExecution: 'commandLine options',
  SignatureHelp: '',
  SignatureInformation: 'label documentation',
  SnippetString: 'value | appendText appendTabstop appendPlaceholder appendChoice appendVariable',
  SnippetTextEdit: 'range snippet | | replace() insert()',
  SourceBreakpoint: 'location enabled condition hitCondition logMessage',
  StatementCoverage: 'executed location branches',
  SymbolInformation: 'name kind containerName location',
  TabInputCustom: 'uri viewType',
  TabInputNotebook: 'uri notebookType',
  TabInputNotebookDiff: 'original modified notebookType',
  TabInputTerminal: '',
  TabInputText: 'uri',
  TabInputTextDiff: 'original modified',
  TabInputWebview: 'viewType',
  Task: 'taskDefinition scope name source execution problemMatchers',
  TaskGroup: 'id label | | Clean Build Rebuild Test',
  TelemetryTrustedValue: 'value',
  TerminalLink: 'startIndex length tooltip',
  TerminalProfile: 'options',
  TestCoverageCount: 'covered total',
  TestMessage: 'message | | diff()',
  TestMessageStackFrame: 'label uri position',
  TestRunRequest: 'include exclude profile continuous preserveFocus',
  TestTag: 'id',
  ThemeColor: 'id',
  ThemeIcon: 'id color | | File Folder',
  TimelineItem: 'label timestamp',
  TreeItem: 'label collapsibleState',
  TypeHierarchyItem: 'kind name detail uri range selectionRange',
};

function classOf(name: string, shape: string): unknown {
  const [fields = [], methods = [], statics = []] = shape.split('|').map((part) => part.match(/\S+/g) ?? []);
  // Unlike a class, a function can also be subclassed by code that was compiled for ES5.
  function Made(this: Record<string, unknown>, ...values: unknown[]): void {
    for (const [index, field] of fields.entries()) if (index < values.length) this[field] = values[index];
  }
  const make = (...values: unknown[]): unknown => Reflect.construct(Made, values);
  for (const method of methods)
    Reflect.set(Made.prototype as object, method, function (this: unknown) {
      return this;
    });
  for (const member of statics)
    Reflect.set(Made, member.replace('()', ''), member.endsWith('()') ? make : make(member.toLowerCase()));
  return Object.defineProperty(Made, 'name', { value: name });
}

class Kind {
  readonly value: string;

  constructor(value: string) {
    this.value = value;
  }

  append(...parts: string[]): Kind {
    return new Kind([this.value, ...parts].filter(Boolean).join('.'));
  }

  contains({ value }: Kind): boolean {
    return this.value === '' || `${value}.`.startsWith(`${this.value}.`);
  }

  intersects(other: Kind): boolean {
    return this.contains(other) || other.contains(this);
  }
}

const KINDS = {
  Empty: '',
  QuickFix: 'quickfix',
  Refactor: 'refactor',
  RefactorExtract: 'refactor.extract',
  RefactorInline: 'refactor.inline',
  RefactorMove: 'refactor.move',
  RefactorRewrite: 'refactor.rewrite',
  Source: 'source',
  SourceOrganizeImports: 'source.organizeImports',
  SourceFixAll: 'source.fixAll',
  Notebook: 'notebook',
  Text: 'text',
  TextUpdateImports: 'text.updateImports',
};
for (const [name, value] of Object.entries(KINDS)) Reflect.set(Kind, name, new Kind(value));

/** The classes whose objects only an editor would look at. They can be made and subclassed, and keep their arguments. */
export const editorClasses = {
  ...Object.fromEntries(Object.entries(SHAPES).map(([name, shape]) => [name, classOf(name, shape)])),
  CodeActionKind: Kind,
  DocumentDropOrPasteEditKind: Kind,
};
