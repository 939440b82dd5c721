import type { EventPage } from '../../preload/contract/chat.ts';
import { request } from '../state/bridge.ts';
import { useChat } from '../state/chat.ts';
import { EMPTY_LOG, extendLog, type Log } from './log.ts';

/** Loads the page before those that are loaded, or all pages back to the event at `seq`. */
export async function loadEarlier(seq = Infinity): Promise<void> {
  const { id, earlier: end } = useChat.getState();
  if (!id || end === undefined) return;
  const pages: Log['entries'][] = [];
  let earlier: number | undefined = end;
  do {
    const page: EventPage = await request('chat.earlier', { chatId: id, before: earlier });
    if (useChat.getState().id !== id || useChat.getState().earlier !== end) return;
    pages.unshift(extendLog(EMPTY_LOG, page.events).entries);
    earlier = page.hasEarlier ? page.events[0]?.seq : undefined;
  } while (earlier !== undefined && earlier > seq);
  useChat.setState(({ log }) => ({ log: { ...log, entries: [...pages.flat(), ...log.entries] }, earlier }));
}
