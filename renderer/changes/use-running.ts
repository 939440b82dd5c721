import { useChat, useSummary } from '../state/chat.ts';

/** Whether the chat on screen is in a turn, also one that waits for an answer. */
export function useRunning(): boolean {
  const asking = useChat(({ live }) => Boolean(live.confirmation ?? live.inquiry ?? live.progress ?? live.elsewhere));
  return useSummary()?.state === 'running' || asking;
}
