import { Menu } from '@base-ui/react/menu';
import { memo, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Virtualizer } from 'virtua';
import type { ChatSummary } from '../../preload/contract/chat.ts';
import { DeleteChat } from '../palette/chat-commands.tsx';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { openChat, useChat } from '../state/chat.ts';
import { takeFocus } from '../ui/focus.ts';
import { IconButton, Spinner, WaitingMark } from '../ui/icon.tsx';
import { Dropdown } from '../ui/menu.tsx';

const PERIODS = { Today: 0, Yesterday: 1, 'Last 7 days': 7, 'Last 30 days': 30 };

function withHeadings(chats: readonly ChatSummary[]): (string | ChatSummary)[] {
  const starts = Object.entries(PERIODS).map(([name, days]) => {
    const day = new Date();
    day.setDate(day.getDate() - days);
    return { name, start: day.setHours(0, 0, 0, 0) };
  });
  return [...Map.groupBy(chats, ({ updated }) => starts.find(({ start }) => updated >= start)?.name ?? 'Earlier')].flat(
    2,
  );
}

export function ChatList(): ReactNode {
  const chats = useApp((app) => app.chats);
  const lines = withHeadings(chats);
  return (
    <div className="chat-list">
      {lines.length === 0 && <h2>No chats yet</h2>}
      <Virtualizer data={lines}>
        {(line) => (typeof line === 'string' ? <h2 key={line}>{line}</h2> : <ChatItem key={line.id} chat={line} />)}
      </Virtualizer>
    </div>
  );
}

const ChatItem = memo(function ChatItem({ chat: { id, title, state } }: { chat: ChatSummary }): ReactNode {
  const current = useChat((chat) => chat.id === id);
  const [doing, setDoing] = useState<'rename' | 'delete'>();
  const button = useRef<HTMLButtonElement>(null);
  if (doing === 'rename') {
    return (
      <input
        ref={takeFocus}
        className="input"
        aria-label="Chat title"
        defaultValue={title}
        maxLength={200}
        onFocus={({ target }) => target.select()}
        onKeyDown={(event) => {
          const { key, currentTarget, nativeEvent } = event;
          if (nativeEvent.isComposing || (key !== 'Escape' && key !== 'Enter')) return;
          // Enter would go on to press the button that gets the focus.
          event.preventDefault();
          if (key === 'Escape') currentTarget.value = '';
          flushSync(() => currentTarget.blur());
          button.current?.focus();
        }}
        onBlur={({ target }) => {
          if (target.value.trim()) act('chat.rename', { chatId: id, title: target.value });
          setDoing(undefined);
        }}
      />
    );
  }
  const mark = { idle: undefined, running: 'running', waiting: 'waiting for you' }[state];
  return (
    <div className="item">
      <button
        ref={button}
        type="button"
        aria-current={current}
        aria-label={mark && `${title} (${mark})`}
        title={title}
        onClick={() => openChat(id)}
        onDoubleClick={() => setDoing('rename')}
      >
        <span className="grow clip">{title}</span>
        {state === 'running' && <Spinner />}
        {state === 'waiting' && <WaitingMark />}
      </button>
      <Dropdown trigger={<IconButton icon="ellipsis" label="Chat actions" />}>
        <Menu.Item onClick={() => setDoing('rename')}>Rename</Menu.Item>
        <Menu.Item onClick={() => act('archive.export', { chatId: id, format: 'markdown' })}>
          Export as Markdown…
        </Menu.Item>
        <Menu.Item onClick={() => act('archive.export', { chatId: id, format: 'json' })}>Export as JSON…</Menu.Item>
        <Menu.Item onClick={() => setDoing('delete')}>Delete</Menu.Item>
      </Dropdown>
      {doing === 'delete' && <DeleteChat chat={{ id, title }} onClose={() => setDoing(undefined)} />}
    </div>
  );
});
