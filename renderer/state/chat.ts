import { create } from 'zustand';
import type { ResponseOf } from '../../preload/contract/bridge.ts';
import type { ChatEvent, ChatOptions, ChatSummary, ChatUpdate, LiveState } from '../../preload/contract/chat.ts';
import type { Attachment } from '../../preload/contract/content.ts';
import { AT_REST, extendDraft } from '../../preload/contract/live.ts';
import type { Prose } from '../../preload/contract/models.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';
import { customAgentName } from '../../preload/contract/tools.ts';
import { EMPTY_LOG, extendLog, type Log } from '../chat/log.ts';
import { handOverUnsent } from '../chat/unsent.ts';
import { leaveChatTerminal } from '../terminals/choice.ts';
import { useApp } from './app.ts';
import { act, request } from './bridge.ts';
import { messageBox, narrow, useUi } from './ui.ts';

interface ChatState {
  /** Null for a new chat, which is stored with its first message. */
  id: string | null;
  /** The options of that new chat. */
  options: ChatOptions;
  log: Log;
  /** Where the earlier part of the log ends, if some of it is not loaded. */
  earlier: number | undefined;
  live: LiveState;
  draft: Prose[];
  /** The keys of the rows that the user has opened. */
  opened: ReadonlySet<string>;
  /** Counts the reasons to go to the end of the chat and to its message box. */
  visits: number;
}

const BLANK = {
  log: EMPTY_LOG,
  earlier: undefined,
  live: AT_REST,
  draft: [],
  opened: new Set<string>(),
} satisfies Partial<ChatState>;

/** The chat on screen. */
export const useChat = create<ChatState>(() => ({
  ...BLANK,
  id: null,
  options: { agent: 'agent', model: '', level: 'ask', tools: null },
  visits: 0,
}));

export function useSummary(): ChatSummary | undefined {
  const id = useChat((chat) => chat.id);
  return useApp(({ chats }) => chats.find((chat) => chat.id === id));
}

/** Whether the chat on screen is in a turn, also one that waits for an answer. */
export function useRunning(): boolean {
  const asking = useChat(({ live }) => Boolean(live.confirmation ?? live.inquiry ?? live.progress ?? live.elsewhere));
  return useSummary()?.state === 'running' || asking;
}

export function useOptions(): ChatOptions {
  const ofNewChat = useChat((chat) => chat.options);
  return useSummary() ?? ofNewChat;
}

/** A call that the user runs by hand is run for its result, so its row starts open. */
function openedWith({ log, opened }: ChatState, event: ChatEvent): ReadonlySet<string> {
  if (event.type !== 'reply' || event.model) return opened;
  if (!log.entries.findLast((entry) => entry.kind === 'message')?.brief?.byHand) return opened;
  return opened.union(new Set(event.parts.flatMap((part) => (part.type === 'call' ? part.id : []))));
}

export function applyUpdate(chat: ChatState, update: ChatUpdate): Partial<ChatState> {
  switch (update.type) {
    case 'snapshot': {
      const { page, live, draft } = update;
      return {
        log: extendLog(EMPTY_LOG, page.events),
        earlier: page.hasEarlier ? page.events[0]?.seq : undefined,
        live,
        draft,
      };
    }
    case 'event':
      return {
        log: extendLog(chat.log, [update]),
        draft: update.event.type === 'reply' ? [] : chat.draft,
        opened: openedWith(chat, update.event),
      };
    case 'live':
      return { live: { ...chat.live, ...update.change } };
    case 'delta':
      return { draft: extendDraft(chat.draft, update.part) };
    case 'discard':
      return { draft: [] };
  }
}

export function selectChat(id: string | null): void {
  if (id !== useChat.getState().id) leaveChatTerminal();
  const { agent } = useChat.getState().options;
  // Another workspace has other agents.
  const isGone = customAgentName(agent) && !useApp.getState().customizations.agents.some((each) => each.id === agent);
  useChat.setState((chat) => ({
    ...(id !== chat.id && BLANK),
    id,
    // Allow all and the ticked tools are chosen for one chat, and never pass to the next.
    options: { ...chat.options, level: 'ask', tools: null, ...(isGone && { agent: 'agent' }) },
    visits: chat.visits + 1,
  }));
  act('chat.watch', id);
}

export function openChat(id: string | null): void {
  selectChat(id);
  useUi.setState({
    tab: 'chat',
    settingUpModels: false,
    configuringTools: false,
    ...(narrow.matches && { sidebar: false }),
  });
}

export function configureChat(change: Partial<ChatOptions>): void {
  const { id, options } = useChat.getState();
  useChat.setState({ options: { ...options, ...change } });
  if (!id) return;
  // At once, since the next tick in the picker builds on this one.
  useApp.setState(({ chats }) => ({ chats: chats.map((chat) => (chat.id === id ? { ...chat, ...change } : chat)) }));
  act('chat.configure', { chatId: id, options: change });
}

export function goToEnd(): void {
  useChat.setState(({ visits }) => ({ visits: visits + 1 }));
}

let creating: Promise<string> | undefined;

async function createChat(): Promise<string> {
  try {
    const { id } = await request('chat.create', useChat.getState().options);
    handOverUnsent(id);
    useChat.setState({ id });
    await request('chat.watch', id);
    return id;
  } finally {
    creating = undefined;
  }
}

/** The id of the chat on screen, which is stored first if it is new. */
async function enterChat(): Promise<string> {
  const chatId = await (creating ?? useChat.getState().id ?? (creating = createChat()));
  goToEnd();
  return chatId;
}

export async function sendMessage(text: string, attachments?: Attachment[]): Promise<ResponseOf<'chat.send'>> {
  return request('chat.send', { chatId: await enterChat(), text, attachments });
}

export async function runByHand(name: string, input: ToolInput): Promise<void> {
  await request('tools.run', { chatId: await enterChat(), name, input });
}

/** Asks for something of the chat on screen. The button that asked is about to go, so the keyboard moves on. */
export function control(name: 'chat.stop' | 'chat.resume' | 'chat.background'): void {
  const { id } = useChat.getState();
  if (id) act(name, { chatId: id });
  messageBox.current?.focus();
}

/** Kept outside the row, which unmounts when it is scrolled away. */
export function useOpened(key: string): [open: boolean, toggle: () => void] {
  const toggle = (): void => useChat.setState(({ opened }) => ({ opened: opened.symmetricDifference(new Set([key])) }));
  return [useChat(({ opened }) => opened.has(key)), toggle];
}
