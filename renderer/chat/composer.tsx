import { type KeyboardEvent as ReactKeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { control, sendMessage, useChat, useSummary } from '../state/chat.ts';
import { report, useUi } from '../state/ui.ts';
import { IconButton } from '../ui/icon.tsx';
import { Pickers } from './pickers.tsx';
import { restoreText, useUnsent } from './unsent.ts';
import { useChatKey } from './use-chat-key.ts';

export function Composer(): ReactNode {
  const id = useChat((chat) => chat.id ?? '');
  const shown = useUi((ui) => ui.tab === 'chat');
  const text = useUnsent((unsent) => unsent[id] ?? '');
  const state = useSummary()?.state;
  const asking = useChat(({ live }) => live.confirmation !== null || live.progress !== null);
  const busy = state === 'running' || asking;
  const box = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    // Someone who moves along the tabs with the arrow keys keeps their place.
    if (shown && !document.activeElement?.matches('[role=tab]:focus-visible')) box.current?.focus();
    return useChat.subscribe((chat, before) => chat.visits !== before.visits && box.current?.focus());
  }, [shown]);
  useChatKey(
    (event) => busy && event.key === 'Escape',
    () => control('chat.stop'),
  );

  const send = (): void => {
    if (!text.trim()) return;
    useUnsent.setState({ [id]: '' });
    sendMessage(text).catch((error: unknown) => {
      restoreText(useChat.getState().id ?? '', text);
      report(error);
    });
  };
  const onKeyDown = (event: ReactKeyboardEvent): void => {
    const plain = !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (event.key !== 'Enter' || !plain || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  };

  return (
    <div className="column">
      <div className="composer">
        <textarea
          ref={box}
          aria-label="Message"
          dir="auto"
          placeholder={busy ? 'Add to the task. It goes in at the next step.' : 'Ask anything'}
          value={text}
          onChange={(event) => useUnsent.setState({ [id]: event.target.value })}
          onKeyDown={onKeyDown}
        />
        <div className="line">
          <Pickers />
          <span className="grow" />
          {busy && <IconButton icon="debug-stop" label="Stop" onClick={() => control('chat.stop')} />}
          <IconButton icon="arrow-up" label="Send" disabled={!text.trim()} onClick={send} />
        </div>
      </div>
    </div>
  );
}
