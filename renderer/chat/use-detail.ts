import type { CallDetail } from '../../preload/contract/chat.ts';
import { useChat } from '../state/chat.ts';
import { useAnswer } from '../ui/use-answer.ts';

/** The large part of an event of the chat on screen. */
export function useDetail(seq: number): { value?: CallDetail; error?: string } {
  const chatId = useChat((chat) => chat.id ?? '');
  return useAnswer('chat.detail', { chatId, seq });
}
