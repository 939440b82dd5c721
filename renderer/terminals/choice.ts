import type { CallProgress } from '../../preload/contract/chat.ts';
import type { TerminalInfo } from '../../preload/contract/terminal.ts';
import { useApp } from '../state/app.ts';
import { messageBox, showTerminal, useUi } from '../state/ui.ts';

/** The terminal on screen: the chosen one, or else the chat's newest. The dock never falls back on another chat's. */
export function shownTerminal(
  terminals: readonly TerminalInfo[],
  view: { chosen: string | undefined; chatId: string | null; docked: boolean },
): TerminalInfo | undefined {
  return (
    terminals.find(({ id }) => id === view.chosen) ??
    terminals.findLast(({ chatId }) => chatId === view.chatId) ??
    terminals.findLast(({ chatId }) => !view.docked || chatId === null)
  );
}

function hasChosenOwn(): boolean {
  const chosen = useUi.getState().terminal?.id;
  return useApp.getState().terminals.some(({ id, chatId }) => id === chosen && chatId === null);
}

/** A chat's terminal leaves the screen with its chat. The user's own stays. */
export function leaveChatTerminal(): void {
  if (!hasChosenOwn()) useUi.setState({ terminal: null });
}

const isInTerminal = (): boolean => Boolean(document.activeElement?.closest('.xterm'));

function isTyping(): boolean {
  const element = document.activeElement;
  const isField = element instanceof HTMLTextAreaElement || element instanceof HTMLInputElement;
  return isInTerminal() ? hasChosenOwn() : isField && element.value !== '';
}

/** The call for whose question the keyboard was moved to the terminal. */
let lentTo: string | undefined;

/** Keeps the dock on the chat's command, and opens it when the user must type there or wants to see every command. */
export function followCommand(progress: CallProgress | null, before: CallProgress | null): void {
  if (lentTo && lentTo !== progress?.callId) {
    // The next message must not be typed into the shell.
    if (lentTo === before?.callId && isInTerminal()) messageBox.current?.focus();
    lentTo = undefined;
  }
  const { tab, terminal } = useUi.getState();
  if (!progress || tab !== 'chat') return;
  const id = progress.terminalId;
  const started = progress.callId !== before?.callId;
  if (progress.needsUser && (started || !before?.needsUser)) {
    // Or the password would go to the message box.
    const focus = !isTyping();
    if (focus && !isInTerminal()) lentTo = progress.callId;
    showTerminal({ id, focus });
  } else if (started && useApp.getState().settings.outputLocation === 'terminal') {
    showTerminal({ id, focus: false });
  } else if (terminal?.id !== id && (started || id !== before?.terminalId) && !hasChosenOwn() && !isInTerminal()) {
    useUi.setState({ terminal: { id, focus: false } });
  }
}
