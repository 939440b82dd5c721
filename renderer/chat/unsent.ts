import { create } from 'zustand';

/** What the user has typed and not sent, by chat. A new chat has the empty id. */
export const useUnsent = create<Record<string, string>>(() => ({}));

/** Puts a message back into the box, before whatever has been typed since. */
export function restoreText(chatId: string, text: string): void {
  useUnsent.setState((unsent) => ({ [chatId]: [text, unsent[chatId]].filter(Boolean).join('\n\n') }));
}
