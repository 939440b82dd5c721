import type { AppState, Push } from '../../preload/contract/bridge.ts';
import type { TerminalOutput } from '../../preload/contract/terminal.ts';
import { followCommand } from '../terminals/choice.ts';
import { useApp } from './app.ts';
import { request } from './bridge.ts';
import { applyUpdate, openChat, selectChat, useChat } from './chat.ts';
import { runCommand } from './commands.ts';
import { report } from './ui.ts';

/** The terminals on screen, by id. */
export const terminalViewers = new Map<string, (output: TerminalOutput) => void>();

function changeState(change: Partial<AppState>): void {
  const before = useApp.getState();
  useApp.setState(change);
  if (!change.chats) return;
  const moved = change.workspace !== undefined && change.workspace !== before.workspace;
  const wanted = moved ? change.lastChat : useChat.getState().id;
  const found = change.chats.find(({ id }) => id === wanted);
  if (moved || (wanted && !found)) selectChat(found?.id ?? null);
}

function receive(push: Push): void {
  switch (push.type) {
    case 'state':
      return changeState(push.change);
    case 'summary':
      return useApp.setState(({ chats }) => ({
        chats: [push.chat, ...chats.filter(({ id }) => id !== push.chat.id)].toSorted((a, b) => b.updated - a.updated),
      }));
    case 'chat':
      if (push.chatId !== useChat.getState().id) return;
      if (push.update.type === 'live' && push.update.change.progress !== undefined)
        followCommand(push.update.change.progress, useChat.getState().live.progress);
      return useChat.setState((chat) => applyUpdate(chat, push.update));
    case 'terminal':
      return terminalViewers.get(push.output.id)?.(push.output);
    case 'command':
      return runCommand(push.command);
    case 'reveal':
      return openChat(push.chatId);
    case 'error':
      return report(push.message);
  }
}

/** Loads the state, and keeps it current. */
export async function connect(): Promise<void> {
  belay.listen((pushes) => pushes.forEach(receive));
  changeState(await request('app.state'));
}
