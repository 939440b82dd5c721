import { flushSync } from 'react-dom';
import { type Command, commands } from '../../preload/contract/commands.ts';
import { shownTerminal } from '../terminals/choice.ts';
import { useApp } from './app.ts';
import { act, request } from './bridge.ts';
import { openChat, useChat } from './chat.ts';
import { messageBox, report, showTerminal, useUi } from './ui.ts';

export const isMac = navigator.userAgent.includes('Macintosh');

const actions: Record<Command, () => void> = {
  'new-chat': () => openChat(null),
  'new-terminal': () => {
    if (useUi.getState().tab === 'settings') useUi.setState({ tab: 'terminals' });
    request('terminal.create').then((id) => showTerminal({ id, focus: true }), report);
  },
  'open-folder': () => act('workspace.choose'),
  'show-chat': () => {
    flushSync(() => useUi.setState({ tab: 'chat' }));
    messageBox.current?.focus();
  },
  'show-terminals': () => {
    const view = { chosen: useUi.getState().terminal?.id, chatId: useChat.getState().id, docked: false };
    const shown = shownTerminal(useApp.getState().terminals, view);
    flushSync(() => useUi.setState({ tab: 'terminals', terminal: shown ? { id: shown.id, focus: true } : null }));
    if (!shown) document.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus();
  },
  'show-settings': () => useUi.setState({ tab: 'settings' }),
  'toggle-sidebar': () => useUi.setState(({ sidebar }) => ({ sidebar: !sidebar })),
};

export function runCommand(command: Command): void {
  actions[command]();
}

/** A key with Ctrl, or with Cmd on macOS, as the platform writes it. */
export function withModifier(key: string): string {
  return isMac ? `⌘${key}` : `Ctrl ${key}`;
}

export function holdsModifier({
  ctrlKey,
  metaKey,
  altKey,
}: Pick<KeyboardEvent, 'ctrlKey' | 'metaKey' | 'altKey'>): boolean {
  return (isMac ? metaKey : ctrlKey) && !altKey;
}

export function comesFrom({ target }: KeyboardEvent, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

export function handleShortcut(event: KeyboardEvent): void {
  if (!holdsModifier(event)) return;
  // On a layout without Latin letters, the key's place stands in for its letter.
  const pressed = /^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^Key/, '');
  // Ctrl with a letter belongs to the shell.
  if (!isMac && !event.shiftKey && /^[a-z]$/i.test(pressed) && comesFrom(event, '.xterm')) return;
  const [command] =
    Object.entries(commands).find(
      ([, { key, shift = false }]) => key === pressed.toLowerCase() && shift === event.shiftKey,
    ) ?? [];
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  runCommand(command as Command);
}
