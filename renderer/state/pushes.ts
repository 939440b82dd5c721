import type { AppState, Push } from '../../preload/contract/bridge.ts';
import type { ChatUpdate } from '../../preload/contract/chat.ts';
import type { TerminalOutput } from '../../preload/contract/terminal.ts';
import { useApp } from './app.ts';
import { request } from './bridge.ts';
import { applyUpdate, openChat, selectChat, useChat } from './chat.ts';
import { runCommand } from './commands.ts';
import { report, showTerminal, useUi } from './ui.ts';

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

/** Brings a terminal into view when the user must type in it, or has asked to see every command there. */
function followCommand(update: ChatUpdate): void {
  const progress = update.type === 'live' ? update.change.progress : undefined;
  if (!progress) return;
  const before = useChat.getState().live.progress;
  const started = progress.callId !== before?.callId;
  const always = useApp.getState().settings.outputLocation === 'terminal';
  const wanted = (started && always) || (progress.needsUser && (started || !before?.needsUser));
  if (wanted && useUi.getState().tab === 'chat') showTerminal({ id: progress.terminalId, focus: false });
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
      followCommand(push.update);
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
