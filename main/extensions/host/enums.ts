/** As in TypeScript, a member without a value follows the one before it. */
const MEMBERS = {
  ChatResultFeedbackKind: 'Unhelpful Helpful',
  CodeActionTriggerKind: 'Invoke=1 Automatic',
  ColorThemeKind: 'Light=1 Dark HighContrast HighContrastLight',
  CommentMode: 'Editing Preview',
  CommentThreadCollapsibleState: 'Collapsed Expanded',
  CommentThreadState: 'Unresolved Resolved',
  CompletionItemKind:
    'Text Method Function Constructor Field Variable Class Interface Module Property Unit Value Enum Keyword Snippet Color File Reference Folder EnumMember Constant Struct Event Operator TypeParameter User Issue',
  CompletionItemTag: 'Deprecated=1',
  CompletionTriggerKind: 'Invoke TriggerCharacter TriggerForIncompleteCompletions',
  ConfigurationTarget: 'Global=1 Workspace WorkspaceFolder',
  DebugConfigurationProviderTriggerKind: 'Initial=1 Dynamic',
  DebugConsoleMode: 'Separate MergeWithParent',
  DecorationRangeBehavior: 'OpenOpen ClosedClosed OpenClosed ClosedOpen',
  DiagnosticSeverity: 'Error Warning Information Hint',
  DiagnosticTag: 'Unnecessary=1 Deprecated',
  DocumentHighlightKind: 'Text Read Write',
  DocumentPasteTriggerKind: 'Automatic PasteAs',
  EndOfLine: 'LF=1 CRLF',
  EnvironmentVariableMutatorType: 'Replace=1 Append Prepend',
  ExtensionKind: 'UI=1 Workspace',
  ExtensionMode: 'Production=1 Development Test',
  FileChangeType: 'Changed=1 Created Deleted',
  FilePermission: 'Readonly=1',
  FileType: 'Unknown File Directory SymbolicLink=64',
  FoldingRangeKind: 'Comment=1 Imports Region',
  IndentAction: 'None Indent IndentOutdent Outdent',
  InlayHintKind: 'Type=1 Parameter',
  InlineCompletionTriggerKind: 'Invoke Automatic',
  InputBoxValidationSeverity: 'Info=1 Warning Error',
  LanguageModelChatMessageRole: 'User=1 Assistant',
  LanguageModelChatToolMode: 'Auto=1 Required',
  LanguageStatusSeverity: 'Information Warning Error',
  LogLevel: 'Off Trace Debug Info Warning Error',
  NotebookCellKind: 'Markup=1 Code',
  NotebookCellStatusBarAlignment: 'Left=1 Right',
  NotebookControllerAffinity: 'Default=1 Preferred',
  NotebookEditorRevealType: 'Default InCenter InCenterIfOutsideViewport AtTop',
  OverviewRulerLane: 'Left=1 Center Right=4 Full=7',
  ProgressLocation: 'SourceControl=1 Window=10 Notification=15',
  QuickInputButtonLocation: 'Title=1 Inline Input',
  QuickPickItemKind: 'Separator=-1 Default',
  ShellQuoting: 'Escape=1 Strong Weak',
  SignatureHelpTriggerKind: 'Invoke=1 TriggerCharacter ContentChange',
  StatusBarAlignment: 'Left=1 Right',
  SymbolKind:
    'File Module Namespace Package Class Method Property Field Constructor Enum Interface Function Variable Constant String Number Boolean Array Object Key Null EnumMember Struct Event Operator TypeParameter',
  SymbolTag: 'Deprecated=1',
  SyntaxTokenType: 'Other Comment String RegEx',
  TaskPanelKind: 'Shared=1 Dedicated New',
  TaskRevealKind: 'Always=1 Silent Never',
  TaskScope: 'Global=1 Workspace',
  TerminalExitReason: 'Unknown Shutdown Process User Extension',
  TerminalLocation: 'Panel=1 Editor',
  TerminalShellExecutionCommandLineConfidence: 'Low Medium High',
  TestRunProfileKind: 'Run=1 Debug Coverage',
  TextDocumentChangeReason: 'Undo=1 Redo',
  TextDocumentSaveReason: 'Manual=1 AfterDelay FocusOut',
  TextEditorCursorStyle: 'Line=1 Block Underline LineThin BlockOutline UnderlineThin',
  TextEditorLineNumbersStyle: 'Off On Relative Interval',
  TextEditorRevealType: 'Default InCenter InCenterIfOutsideViewport AtTop',
  TextEditorSelectionChangeKind: 'Keyboard=1 Mouse Command',
  TimelineTriggerKind: 'Invoke=1 Automatic',
  TreeItemCheckboxState: 'Unchecked Checked',
  TreeItemCollapsibleState: 'None Collapsed Expanded',
  UIKind: 'Desktop=1 Web',
  ViewColumn: 'Active=-1 Beside=-2 One=1 Two Three Four Five Six Seven Eight Nine',
};

function enumOf(members: string): Record<string, number | string> {
  let value = -1;
  return Object.fromEntries(
    members.split(' ').flatMap((member): [string, number | string][] => {
      const [name = '', given] = member.split('=');
      value = given ? Number(given) : value + 1;
      return [
        [name, value],
        [String(value), name],
      ];
    }),
  );
}

/** Every enum of the API. Bundles read them as they load, whether or not they use the feature. */
export const enums = Object.fromEntries(Object.entries(MEMBERS).map(([name, members]) => [name, enumOf(members)]));
