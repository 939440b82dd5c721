import './find.css';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { MAX_QUERY_LENGTH } from '../../preload/contract/limits.ts';
import { useChat } from '../state/chat.ts';
import { messageBox } from '../state/ui.ts';
import { IconButton } from '../ui/icon.tsx';
import { closeFind, find, useFind } from './state.ts';

function close(): void {
  closeFind();
  messageBox.current?.focus();
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.nativeEvent.isComposing) return;
  if (event.key === 'Escape') close();
  if (event.key === 'Enter' && event.target instanceof HTMLInputElement) find({ step: event.shiftKey ? -1 : 1 });
}

export function FindBar(): ReactNode {
  const { query, found, calls } = useFind();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (calls === 0) return;
    input.current?.focus();
    input.current?.select();
  }, [calls]);
  useEffect(
    () => useChat.subscribe(({ log }, before) => log.lastSeq !== before.log.lastSeq && find({ scroll: false })),
    [],
  );
  const count = found?.current && `${found.current.number.toLocaleString('en')} of ${found.total.toLocaleString('en')}`;
  return (
    // As a popup, it keeps Esc from stopping the turn.
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the keys come from its controls
    <search className="popup line find-bar" aria-label="Find in chat" onKeyDown={onKeyDown}>
      <input
        ref={input}
        className="input"
        aria-label="Find"
        placeholder="Find in chat"
        dir="auto"
        maxLength={MAX_QUERY_LENGTH}
        value={query}
        onChange={({ target }) => {
          useFind.setState({ query: target.value });
          find();
        }}
      />
      <output className="muted">{query && found && (count ?? 'No matches')}</output>
      <IconButton icon="arrow-up" label="Previous match" disabled={!count} onClick={() => find({ step: -1 })} />
      <IconButton icon="arrow-down" label="Next match" disabled={!count} onClick={() => find({ step: 1 })} />
      <IconButton icon="close" label="Close find" onClick={close} />
    </search>
  );
}
