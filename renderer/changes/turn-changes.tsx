import { type ReactNode, useState } from 'react';
import type { ChangedFile, ChangedTurn, UndoTarget } from '../../preload/contract/changes.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import { useChat } from '../state/chat.ts';
import { Diff } from '../ui/diff.tsx';
import { Chevron } from '../ui/icon.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { MARKS, OMISSIONS } from './words.ts';

interface Props {
  chatId: string;
  disabled: boolean;
  onUndo: (target: UndoTarget) => void;
}

export function LineCounts({ files }: { files: readonly ChangedFile[] }): ReactNode {
  const sum = (key: 'added' | 'removed'): number => files.reduce((total, file) => total + file[key], 0);
  return (
    <>
      {sum('added') > 0 && <small className="good">+{sum('added')}</small>}
      {sum('removed') > 0 && <small className="bad">−{sum('removed')}</small>}
    </>
  );
}

export function TurnChanges({ turn, ...rest }: Props & { turn: ChangedTurn }): ReactNode {
  const { id, title, files, unlisted, omitted, note } = turn;
  return (
    <section aria-label={title}>
      <div className="line">
        <span className="muted clip grow">{title}</span>
        {files.length > 0 && (
          <button type="button" className="link" disabled={rest.disabled} onClick={() => rest.onUndo({ turn: id })}>
            Undo turn
          </button>
        )}
      </div>
      <ul className="plain">
        {files.map((file) => (
          <FileRow key={file.id} file={file} {...rest} />
        ))}
        {unlisted > 0 && <li className="muted">and {counted(unlisted, 'more file')}</li>}
        {omitted.map(({ path, why }) => (
          <li key={path} className="muted indented">
            <span className="mono">{visible(path)}</span> cannot be undone: {OMISSIONS[why]}
          </li>
        ))}
      </ul>
      {note && <p className="muted">{note}</p>}
    </section>
  );
}

function FileRow({ chatId, file, disabled, onUndo }: Props & { file: ChangedFile }): ReactNode {
  const [open, setOpen] = useState(false);
  const [revealed, setRevealed] = useState(!file.secret);
  const path = visible(file.path) + (file.kind === 'folder' ? '/' : '');
  return (
    <li>
      <div className="line">
        <button type="button" className="line grow" aria-expanded={open} title={path} onClick={() => setOpen(!open)}>
          <Chevron open={open} />
          <span className="mono clip path">
            <bdi dir="ltr">{path}</bdi>
          </span>
          {file.how !== 'changed' && <small>{file.how}</small>}
          <LineCounts files={[file]} />
          {file.mark && (
            <small className="amber clip" title={MARKS[file.mark]}>
              {MARKS[file.mark]}
            </small>
          )}
        </button>
        <button
          type="button"
          className="link"
          aria-label={`Revert ${path}`}
          disabled={disabled}
          onClick={() => onUndo({ file: file.id })}
        >
          Revert
        </button>
      </div>
      {open && file.mark && <p className="amber indented">{MARKS[file.mark]}.</p>}
      {open && revealed && <FileDiff chatId={chatId} file={file.id} />}
      {open && !revealed && (
        <p className="muted indented">
          It may hold keys or passwords.{' '}
          <button type="button" className="link" onClick={() => setRevealed(true)}>
            Show the content
          </button>
        </p>
      )}
    </li>
  );
}

function FileDiff({ chatId, file }: { chatId: string; file: number }): ReactNode {
  const revision = useChat(({ live }) => live.changes?.revision);
  const { value, error } = useAnswer('changes.diff', { chatId, file, revision });
  if (!value) return error && <p className="bad">{error}</p>;
  return (
    <>
      {value.notes.length > 0 && <p className="muted indented">{visible(value.notes.join(' '))}</p>}
      {(value.hunks.length > 0 || value.notes.length === 0) && <Diff hunks={value.hunks} />}
    </>
  );
}
