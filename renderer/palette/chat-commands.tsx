import { type ReactNode, useRef, useState } from 'react';
import type { ChatSummary } from '../../preload/contract/chat.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { useChat } from '../state/chat.ts';
import { Question } from '../ui/question.tsx';
import { useCommand } from './provided.ts';

interface Props {
  chat: Pick<ChatSummary, 'id' | 'title'>;
  onClose: () => void;
}

/** Rename and Delete for the open chat, whose line in the list of chats may be hidden or scrolled away. */
export function ChatCommands(): ReactNode {
  const openId = useChat(({ id }) => id);
  const open = useApp(({ chats }) => chats.find(({ id }) => id === openId));
  const [asking, setAsking] = useState<{ Dialog: (props: Props) => ReactNode; chat: Props['chat'] }>();
  useCommand('rename-chat', open && (() => setAsking({ Dialog: RenameChat, chat: open })));
  useCommand('delete-chat', open && (() => setAsking({ Dialog: DeleteChat, chat: open })));
  return asking && <asking.Dialog chat={asking.chat} onClose={() => setAsking(undefined)} />;
}

function RenameChat({ chat, onClose }: Props): ReactNode {
  const box = useRef<HTMLInputElement>(null);
  const rename = (): void => {
    const title = box.current?.value.trim();
    if (title) act('chat.rename', { chatId: chat.id, title });
    onClose();
  };
  const input = (
    <input
      ref={box}
      className="input"
      aria-label="Chat title"
      defaultValue={chat.title}
      maxLength={200}
      onFocus={({ target }) => target.select()}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
        event.preventDefault();
        rename();
      }}
    />
  );
  return (
    <Question title="Rename this chat" action="Rename" details={input} onYes={rename} onClose={onClose}>
      Its title in the list of chats.
    </Question>
  );
}

export function DeleteChat({ chat: { id, title }, onClose }: Props): ReactNode {
  return (
    <Question
      title="Delete this chat?"
      action="Delete"
      onYes={() => act('chat.delete', { chatId: id })}
      onClose={onClose}
    >
      “{title}”, its saved output and its activity are removed for good, and its terminals are stopped. Your files stay
      as they are.
    </Question>
  );
}
