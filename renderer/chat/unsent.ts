import { create } from 'zustand';
import type { Attachment } from '../../preload/contract/content.ts';
import { useApp } from '../state/app.ts';
import { act, request } from '../state/bridge.ts';
import { report } from '../state/ui.ts';

export function setUnsent(chatId: string, text: string): void {
  useApp.setState(({ unsent }) => ({ unsent: { ...unsent, [chatId]: text } }));
  act('chat.keepUnsent', { chatId, text });
}

/** Puts a message back into the box, before whatever has been typed since. */
export function restoreText(chatId: string, text: string): void {
  setUnsent(chatId, [text, useApp.getState().unsent[chatId]].filter(Boolean).join('\n\n'));
}

/** By chat. One that has not been on screen yet is missing. */
export const useAttached = create<Record<string, Attachment[]>>(() => ({}));

export async function loadAttached(chatId: string): Promise<void> {
  if (chatId in useAttached.getState()) return;
  const stored = await request('attachments.unsent', { chatId });
  useAttached.setState((all) => ({ [chatId]: all[chatId] ?? stored }));
}

export function setAttached(chatId: string, attachments: Attachment[]): void {
  if (attachments.length === 0 && !useAttached.getState()[chatId]?.length) return;
  useAttached.setState({ [chatId]: attachments });
  act('attachments.keep', { chatId, attachments });
}

/** A new chat has been given its id. What is in its message box stays there. */
export function handOverUnsent(chatId: string): void {
  setUnsent(chatId, useApp.getState().unsent[''] ?? '');
  setAttached(chatId, useAttached.getState()[''] ?? []);
  setUnsent('', '');
  setAttached('', []);
}

export function attach(chatId: string, added: Attachment[]): void {
  loadAttached(chatId).then(() => setAttached(chatId, [...(useAttached.getState()[chatId] ?? []), ...added]), report);
}
