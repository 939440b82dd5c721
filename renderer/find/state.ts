import { create } from 'zustand';
import type { Found, Place } from '../../preload/contract/archive.ts';
import { request } from '../state/bridge.ts';
import { report } from '../state/ui.ts';

interface FindState {
  /** The chat whose bar is open. */
  chatId?: string;
  query: string;
  found?: Found;
  /** The match that the list has yet to scroll to. */
  goal?: Found['current'];
  /** Counts the reasons for the bar to take the keyboard. */
  calls: number;
}

export const useFind = create<FindState>(() => ({ query: '', calls: 0 }));

let queue = Promise.resolve();

/** Asks in turn, so that each step starts where the one before it ended. */
export function find({ step = 0, from, scroll = true }: { step?: number; from?: Place; scroll?: boolean } = {}): void {
  const { chatId, query } = useFind.getState();
  const isWanted = (): boolean => useFind.getState().chatId === chatId && useFind.getState().query === query;
  const ask = async (): Promise<void> => {
    if (!chatId || !isWanted()) return;
    const found = await request('archive.find', {
      chatId,
      query,
      step,
      from: from ?? useFind.getState().found?.current,
    });
    if (isWanted()) useFind.setState({ found, ...(scroll && { goal: found.current }) });
  };
  queue = queue.then(ask).catch(report);
}

export function openFind(chatId: string): void {
  const selected = getSelection()?.toString().trim() ?? '';
  useFind.setState(({ calls }) => ({
    chatId,
    calls: calls + 1,
    ...(/^.{1,100}$/.test(selected) && { query: selected }),
  }));
  find();
}

/** Shows a match of the sidebar's search. */
export function showMatch(chatId: string, query: string, from: Place): void {
  useFind.setState({ chatId, query, found: undefined, goal: undefined, calls: 0 });
  find({ from });
}

export function closeFind(): void {
  useFind.setState({ chatId: undefined, found: undefined, goal: undefined, calls: 0 });
}
