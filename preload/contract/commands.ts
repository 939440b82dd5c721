interface Shortcut {
  label: string;
  /** Pressed with Ctrl, or with Cmd on macOS. */
  key: string;
  shift?: true;
}

const table = {
  'new-chat': { label: 'New chat', key: 'n' },
  'new-terminal': { label: 'New terminal', key: 't', shift: true },
  'open-folder': { label: 'Open folder…', key: 'o' },
  'show-chat': { label: 'Chat', key: '1' },
  'show-terminals': { label: 'Terminals', key: '2' },
  'show-settings': { label: 'Settings', key: ',' },
  'toggle-sidebar': { label: 'Show or hide chats', key: 'b' },
} satisfies Record<string, Shortcut>;

export type Command = keyof typeof table;

/** What the menu and the keyboard can ask of the page. */
export const commands: Record<Command, Shortcut> = table;
