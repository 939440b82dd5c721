import './changes.css';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { counted } from '../../preload/contract/text.ts';
import { act } from '../state/bridge.ts';
import { goToEnd, useChat, useRunning } from '../state/chat.ts';
import { messageBox } from '../state/ui.ts';
import { IconButton } from '../ui/icon.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { countFiles } from './count-files.ts';
import { useUndo } from './use-undo.tsx';

interface Message {
  seq: number;
  text: string;
}

/** A sent message, from which the chat can go on with another text. */
export function EditableMessage({ children, ...message }: Message & { children: ReactNode }): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const running = useRunning();
  const [editing, setEditing] = useState(false);
  if (editing && chatId) return <Editor chatId={chatId} {...message} onClose={() => setEditing(false)} />;
  return (
    <div className="editable">
      <IconButton icon="edit" label="Edit message" disabled={running} onClick={() => setEditing(true)} />
      {children}
    </div>
  );
}

function Editor({
  chatId,
  seq,
  text: original,
  onClose,
}: Message & { chatId: string; onClose: () => void }): ReactNode {
  const [text, setText] = useState(original);
  const [restore, setRestore] = useState(true);
  const box = useRef<HTMLTextAreaElement>(null);
  const revision = useChat(({ live }) => live.changes?.revision);
  const { value, error } = useAnswer('changes.list', { chatId, revision });
  const count = countFiles(value?.turns.filter((turn) => turn.seq >= seq) ?? []);
  const { start, busy, dialog } = useUndo(chatId);
  const ready = !useRunning() && !busy && text.trim() !== '' && (value ?? error) !== undefined;
  useEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(original.length, original.length);
  }, [original]);

  const resend = (): void => {
    act('chat.edit', { chatId, seq, text });
    goToEnd();
  };
  const submit = (): void => (restore && count > 0 ? start({ since: seq }, resend) : resend());
  const cancel = (): void => {
    onClose();
    messageBox.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') cancel();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    if (ready) submit();
  };
  return (
    <div className="message-editor stack">
      <textarea
        ref={box}
        className="input"
        aria-label="Edited text"
        dir="auto"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {count > 0 && (
        <label className="line">
          <input type="checkbox" checked={restore} onChange={(event) => setRestore(event.target.checked)} />
          Restore the {counted(count, 'file')} changed since this message
        </label>
      )}
      <div className="line wrap">
        <small className="grow">The chat goes on from here, without what followed.</small>
        <button type="button" className="button" onClick={cancel}>
          Cancel
        </button>
        <button type="button" className="button primary" disabled={!ready} onClick={submit}>
          Resend
        </button>
      </div>
      {dialog}
    </div>
  );
}
