import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { type Command, commandIds, commands } from '../../preload/contract/commands.ts';
import { type Action, provided } from '../palette/provided.ts';
import { shownTerminal } from '../terminals/choice.ts';
import { folderName, shortPath, useApp } from './app.ts';
import { act, request } from './bridge.ts';
import { control, openChat, useChat } from './chat.ts';
import {
  configureTools,
  messageBox,
  report,
  setUpModels,
  showSettings,
  showTerminal,
  showToolSets,
  useUi,
} from './ui.ts';

export const isMac = navigator.userAgent.includes('Macintosh');

/** `list` is the command whose list the palette shows, and `opener` had the keyboard before. */
export const usePalette = create<{ list?: Command; query?: string; opener?: Element | null }>(() => ({}));

/** Gives the keyboard back at once, so that a command which follows can move it on. */
export function closePalette(): void {
  const { list, opener } = usePalette.getState();
  if (!list) return;
  flushSync(() => usePalette.setState({}, true));
  (opener instanceof HTMLElement && opener.isConnected ? opener : messageBox.current)?.focus();
}

function focusTab(): void {
  document.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus();
}

function showChat(): void {
  flushSync(() => useUi.setState({ tab: 'chat' }));
  messageBox.current?.focus();
}

function terminalOnScreen(docked: boolean): string | undefined {
  const view = { chosen: useUi.getState().terminal?.id, chatId: useChat.getState().id, docked };
  return shownTerminal(useApp.getState().terminals, view)?.id;
}

function showTerminals(id = terminalOnScreen(false)): void {
  flushSync(() => useUi.setState({ tab: 'terminals', terminal: id ? { id, focus: true } : null }));
  if (!id) focusTab();
}

function showPage(page = useUi.getState().settingsPage): void {
  flushSync(() => showSettings(page));
  focusTab();
}

/** Those of the window as a whole. A control provides any other command itself, with `useCommand`. */
function ownActions(): Partial<Record<Command, Action>> {
  const { chats, terminals, workspace, recentFolders, settings } = useApp.getState();
  const { id: chatId, live } = useChat.getState();
  const { tab, docked, sidebar } = useUi.getState();
  const terminal = (tab === 'terminals' || (tab === 'chat' && docked)) && terminalOnScreen(tab === 'chat');
  return {
    palette: [],
    'new-chat': () => openChat(null),
    stop: chats.some(({ id, state }) => id === chatId && state !== 'idle') && (() => control('chat.stop')),
    'switch-chat': chats.map(({ id, title, state }) => ({
      label: title,
      detail: { idle: '', running: 'running', waiting: 'waiting for you' }[state],
      isCurrent: id === chatId,
      run: () => openChat(id),
    })),
    'toggle-sandbox': workspace && !settings.sandbox.locked && (() => act('sandbox.choose', !settings.sandbox.on)),
    'search-chats': () => {
      flushSync(() => useUi.setState({ sidebar: true }));
      document.querySelector<HTMLElement>('.sidebar [type=search]')?.focus();
    },
    'configure-tools':
      messageBox.current &&
      (() => {
        showChat();
        configureTools();
      }),
    'configure-tool-sets': () => showToolSets(false),
    'send-to-background': live.progress?.detachable && (() => control('chat.background')),
    'new-terminal': () => {
      if (tab === 'settings') useUi.setState({ tab: 'terminals' });
      request('terminal.create').then((id) => showTerminal({ id, focus: true }), report);
    },
    'switch-terminal':
      terminals.length > 0 &&
      terminals.map(({ id, title, state }) => ({ label: title, detail: state, run: () => showTerminals(id) })),
    'kill-terminal': terminal && (() => act('terminal.kill', { id: terminal })),
    'toggle-dock': () => useUi.setState({ tab: 'chat', docked: !(docked && tab === 'chat') }),
    'open-folder': () => act('workspace.choose'),
    'switch-folder': recentFolders
      .filter((folder) => folder !== workspace)
      .map((folder) => ({
        label: folderName(folder),
        detail: shortPath(folder),
        run: () => act('workspace.reopen', folder),
      })),
    'close-folder': workspace && (() => act('workspace.reopen', null)),
    'show-chat': showChat,
    'show-terminals': showTerminals,
    'show-settings': showPage,
    'toggle-sidebar': () => useUi.setState({ sidebar: !sidebar }),
    'settings-general': () => showPage('general'),
    'settings-approvals': () => showPage('approvals'),
    'reset-confirmations': () => showSettings('reset'),
    'trusted-domains': () => showSettings('trusted-domains'),
    'settings-servers': () => showPage('servers'),
    'settings-extensions': () => showPage('extensions'),
    'settings-activity': () => showPage('activity'),
    'settings-import': () => showPage('import'),
    'set-up-models': setUpModels,
    'open-settings-file': () => act('settings.open'),
    'open-servers-file': () => act('mcp.openFile'),
  };
}

export function actionOf(command: Command): Action {
  const { role } = commands[command];
  return role ? () => act('window.perform', role) : (provided.get(command) ?? ownActions()[command]);
}

/** A command that does not apply now does nothing. */
export function runCommand(command: Command): void {
  const action = actionOf(command);
  if (Array.isArray(action))
    return usePalette.setState(({ opener }) => ({
      list: command,
      query: '',
      opener: opener ?? document.activeElement,
    }));
  closePalette();
  if (action) action();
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
  const command = commandIds.find((id) => {
    const { key, shift = false, role } = commands[id];
    return !role && key === pressed.toLowerCase() && shift === event.shiftKey;
  });
  // A terminal has a find of its own.
  if (!command || (command === 'find' && comesFrom(event, '.terminals'))) return;
  event.preventDefault();
  event.stopPropagation();
  runCommand(command);
}
