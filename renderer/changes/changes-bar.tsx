import './changes.css';
import { type ReactNode, useState } from 'react';
import { counted } from '../../preload/contract/text.ts';
import { useCommand } from '../palette/provided.ts';
import { useChat, useRunning } from '../state/chat.ts';
import { useUi } from '../state/ui.ts';
import { Chevron, Spinner } from '../ui/icon.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { countFiles } from './count-files.ts';
import { LineCounts, TurnChanges } from './turn-changes.tsx';
import { useUndo } from './use-undo.tsx';

/** The files that a chat has changed, and the way to take that back. */
export function ChangesBar({ chatId }: { chatId: string }): ReactNode {
  const { revision, saving } = useChat(({ live }) => live.changes) ?? {};
  const { value: { turns, canRedo } = { turns: [], canRedo: false }, error } = useAnswer('changes.list', {
    chatId,
    revision,
  });
  const [open, setOpen] = useState(false);
  const { start, busy, dialog } = useUndo(chatId);
  const running = useRunning();
  const disabled = running || busy;
  const latest = turns.find((turn) => turn.files.length > 0);
  const onScreen = useUi((ui) => ui.tab === 'chat');
  useCommand('undo', onScreen && !disabled && latest && (() => start({ turn: latest.id })));
  useCommand('redo', onScreen && !disabled && canRedo && (() => start('redo')));
  useCommand('review-changes', onScreen && turns.length > 0 && (() => setOpen(true)));
  if (turns.length === 0 && !canRedo && !saving && !error) return dialog;

  const files = turns.flatMap((turn) => turn.files);
  const count = countFiles(turns);
  const marked = new Set(files.filter(({ mark }) => mark && mark !== 'moved').map(({ path }) => path)).size;
  const hint = (text: string): string => (running ? 'Not while the chat is running' : text);
  return (
    <section className="changes" aria-label="Changed files">
      <div className="line">
        <button
          type="button"
          className="line grow"
          aria-expanded={open}
          disabled={turns.length === 0}
          onClick={() => setOpen(!open)}
        >
          <Chevron open={open && turns.length > 0} />
          <span>{count > 0 ? `${counted(count, 'file')} changed` : 'No files changed'}</span>
          <LineCounts files={files} />
          {marked > 0 && <small className="amber clip">{marked} may not be this chat’s</small>}
          {turns.some(({ omitted, note }) => omitted.length > 0 || note) && (
            <small className="clip">Not all is covered</small>
          )}
        </button>
        {(saving || busy) && (
          <output className="line muted">
            <Spinner /> {saving ? 'Saving a checkpoint' : 'Restoring'}
          </output>
        )}
        {canRedo && (
          <button
            type="button"
            className="link"
            disabled={disabled}
            title={hint('Take back the last undo')}
            onClick={() => start('redo')}
          >
            Redo
          </button>
        )}
        {turns.length > 0 && (
          <button type="button" className="link" onClick={() => setOpen(!open)}>
            {open ? 'Hide' : 'Review'}
          </button>
        )}
        {latest && (
          <button
            type="button"
            className="link"
            disabled={disabled}
            title={hint(`Undo the turn “${latest.title}”`)}
            onClick={() => start({ turn: latest.id })}
          >
            Undo
          </button>
        )}
      </div>
      {error && <p className="bad">The changes cannot be listed: {error}</p>}
      {open && turns.length > 0 && (
        <div className="turns stack">
          {turns.map((turn) => (
            <TurnChanges key={turn.id} chatId={chatId} turn={turn} disabled={disabled} onUndo={start} />
          ))}
          <small>What commands change in ignored folders, in .git or outside the workspace is not covered.</small>
        </div>
      )}
      {dialog}
    </section>
  );
}
