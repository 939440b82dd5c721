/** What the main process does to the window itself, by the name of Electron's menu role. */
export const WINDOW_ROLES = ['zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen', 'quit'] as const;
export type WindowRole = (typeof WINDOW_ROLES)[number];

interface Description {
  /** Stands before the label in the palette. */
  group?: string;
  label: string;
  /** Pressed with Ctrl, or with Cmd on macOS. */
  key?: string;
  shift?: true;
  /** The native menu that holds it, and the section there. */
  menu?: `${'File' | 'View' | 'Chat'} ${1 | 2 | 3 | 4}`;
  /** Its keys are the native menu's. */
  role?: WindowRole;
}

const table = {
  'new-chat': { group: 'Chat', label: 'New Chat', key: 'n', menu: 'File 1' },
  stop: { group: 'Chat', label: 'Stop', menu: 'Chat 1' },
  'switch-chat': { group: 'Chat', label: 'Switch Chat…', menu: 'Chat 2' },
  'switch-agent': { group: 'Chat', label: 'Switch Agent…', menu: 'Chat 2' },
  'switch-model': { group: 'Chat', label: 'Switch Model…', menu: 'Chat 2' },
  'switch-level': { group: 'Chat', label: 'Switch Permissions…' },
  'toggle-sandbox': { group: 'Chat', label: 'Turn the Sandbox On or Off' },
  'configure-tools': { group: 'Chat', label: 'Configure Tools', menu: 'Chat 3' },
  'configure-tool-sets': { group: 'Chat', label: 'Configure Tool Sets', menu: 'Chat 3' },
  'reset-confirmations': { group: 'Chat', label: 'Reset Tool Confirmations', menu: 'Chat 3' },
  'send-to-background': { group: 'Chat', label: 'Send Command to Background' },
  undo: { group: 'Chat', label: 'Undo Last Turn' },
  redo: { group: 'Chat', label: 'Redo Changes' },
  'review-changes': { group: 'Chat', label: 'Review Changes' },
  compact: { group: 'Chat', label: 'Compact Chat' },
  'attach-files': { group: 'Chat', label: 'Attach Files…' },
  find: { group: 'Chat', label: 'Find in Chat', key: 'f', menu: 'Chat 4' },
  'search-chats': { group: 'Chat', label: 'Search All Chats', key: 'k', menu: 'Chat 4' },
  'export-markdown': { group: 'Chat', label: 'Export as Markdown…', menu: 'File 2' },
  'export-json': { group: 'Chat', label: 'Export as JSON…', menu: 'File 2' },
  'rename-chat': { group: 'Chat', label: 'Rename Chat' },
  'delete-chat': { group: 'Chat', label: 'Delete Chat…' },
  'new-terminal': { group: 'Terminal', label: 'New Terminal', key: 't', shift: true, menu: 'File 1' },
  'switch-terminal': { group: 'Terminal', label: 'Switch Terminal…' },
  'kill-terminal': { group: 'Terminal', label: 'Kill Terminal' },
  'toggle-dock': { group: 'Terminal', label: 'Dock or Undock Beside the Chat' },
  'open-folder': { group: 'File', label: 'Open Folder…', key: 'o', menu: 'File 1' },
  'switch-folder': { group: 'File', label: 'Open Recent Folder…', menu: 'File 1' },
  'close-folder': { group: 'File', label: 'Close Folder' },
  palette: { group: 'View', label: 'Command Palette…', key: 'p', shift: true, menu: 'View 1' },
  'show-chat': { group: 'View', label: 'Chat', key: '1', menu: 'View 2' },
  'show-terminals': { group: 'View', label: 'Terminals', key: '2', menu: 'View 2' },
  'show-settings': { group: 'View', label: 'Settings', key: ',', menu: 'View 2' },
  'toggle-sidebar': { group: 'View', label: 'Show or Hide Chats', key: 'b', menu: 'View 2' },
  'settings-general': { group: 'Settings', label: 'General' },
  'settings-approvals': { group: 'Settings', label: 'Approvals' },
  'trusted-domains': { label: 'Manage Trusted Domains' },
  'settings-servers': { group: 'Settings', label: 'MCP Servers' },
  'settings-extensions': { group: 'Settings', label: 'Extensions' },
  'settings-activity': { group: 'Settings', label: 'Activity' },
  'settings-import': { group: 'Settings', label: 'Import from VS Code, Claude Desktop or Cursor' },
  'set-up-models': { group: 'Settings', label: 'Set Up Models' },
  'open-settings-file': { group: 'Settings', label: 'Open settings.json' },
  'open-servers-file': { group: 'Settings', label: 'Open mcp.json' },
  'reset-zoom': { group: 'View', label: 'Actual Size', key: '0', menu: 'View 3', role: 'resetZoom' },
  'zoom-in': { group: 'View', label: 'Zoom In', key: '+', menu: 'View 3', role: 'zoomIn' },
  'zoom-out': { group: 'View', label: 'Zoom Out', key: '-', menu: 'View 3', role: 'zoomOut' },
  'full-screen': { group: 'View', label: 'Toggle Full Screen', menu: 'View 4', role: 'togglefullscreen' },
  quit: { label: 'Quit Belay', role: 'quit' },
} satisfies Record<string, Description>;

export type Command = keyof typeof table;

/** What the palette, the native menu and the keyboard can ask for. */
export const commands: Record<Command, Description> = table;

export const commandIds = Object.keys(table) as Command[];
