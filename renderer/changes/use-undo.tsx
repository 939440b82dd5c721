import { Dialog } from '@base-ui/react/dialog';
import { type ReactNode, useState } from 'react';
import type { UndoAnswer, UndoQuestion, UndoTarget } from '../../preload/contract/changes.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import { request } from '../state/bridge.ts';
import { messageBox, report } from '../state/ui.ts';
import { Question } from '../ui/question.tsx';
import { MARKS } from './words.ts';

const MAX_SHOWN = 100;
const MAX_FAILURES = 5;

interface Undoer {
  /** `then` runs once the files are restored. */
  start: (target: UndoTarget, then?: () => void) => void;
  busy: boolean;
  dialog: ReactNode;
}

/** Undoes changes, and puts the question that this may raise. */
export function useUndo(chatId: string): Undoer {
  const [busy, setBusy] = useState(false);
  const [asking, setAsking] = useState<Pick<Props, 'question' | 'verb' | 'onAnswer'>>();

  const attempt = async (target: UndoTarget, then?: () => void, answer?: UndoAnswer): Promise<void> => {
    setBusy(true);
    try {
      const outcome = await request('changes.undo', { chatId, target, answer });
      if ('fingerprint' in outcome) {
        const onAnswer = (includeMarked: boolean): void =>
          void attempt(target, then, { fingerprint: outcome.fingerprint, includeMarked });
        return setAsking({ question: outcome, verb: target === 'redo' ? 'Redo' : 'Undo', onAnswer });
      }
      const failures = outcome.failed.slice(0, MAX_FAILURES).map(({ path, why }) => `${visible(path)}: ${why}.`);
      if (failures.length > 0)
        report(new Error(`${counted(outcome.failed.length, 'change')} could not be taken back. ${failures.join(' ')}`));
      // The button that was pressed may be about to go.
      messageBox.current?.focus();
      then?.();
    } catch (error) {
      report(error);
    } finally {
      setBusy(false);
    }
  };
  return {
    start: (target, then) => void attempt(target, then),
    busy,
    dialog: asking && <MarkedQuestion {...asking} onClose={() => setAsking(undefined)} />,
  };
}

interface Props {
  question: UndoQuestion;
  verb: string;
  onAnswer: (includeMarked: boolean) => void;
  onClose: () => void;
}

function MarkedQuestion({ question: { marked, others }, verb, onAnswer, onClose }: Props): ReactNode {
  return (
    <Question
      title={
        marked.every(({ mark }) => mark === 'moved')
          ? 'Remove files that may have no other copy?'
          : `${verb} changes that may not be this chat’s?`
      }
      action={others > 0 && `${verb} only the rest`}
      onYes={() => onAnswer(false)}
      onClose={onClose}
      details={
        <ul className="plain stack">
          {marked.slice(0, MAX_SHOWN).map(({ path, mark }) => (
            <li key={path}>
              <div className="mono">{visible(path)}</div>
              <small className="amber">{MARKS[mark]}</small>
            </li>
          ))}
          {marked.length > MAX_SHOWN && <li>and {counted(marked.length - MAX_SHOWN, 'other')}</li>}
        </ul>
      }
      others={
        <Dialog.Close className="button" onClick={() => onAnswer(true)}>
          {verb} anyway
        </Dialog.Close>
      }
    >
      {verb === 'Undo' ? 'Redo brings back what is overwritten.' : 'What is overwritten will be lost.'}
    </Question>
  );
}
