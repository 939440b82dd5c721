import { create } from 'zustand';
import type { Attachment } from '../../preload/contract/content.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';

export function setUnsent(chatId: string, text: string): void {
  useApp.setState(({ unsent }) => ({ unsent: { ...unsent, [chatId]: text } }));
  act('chat.keepUnsent', { chatId, text });
}

/** Puts a message back into the box, before whatever has been typed since. */
export function restoreText(chatId: string, text: string): void {
  setUnsent(chatId, [text, useApp.getState().unsent[chatId]].filter(Boolean).join('\n\n'));
}

/** By chat. Unlike the text, they are not kept when Belay quits. */
export const useAttached = create<Record<string, Attachment[]>>(() => ({}));

export function attach(chatId: string, added: Attachment[]): void {
  useAttached.setState((all) => ({ [chatId]: [...(all[chatId] ?? []), ...added] }));
}
