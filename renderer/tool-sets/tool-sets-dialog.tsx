import './tool-sets.css';
import { type ReactNode, useRef, useState } from 'react';
import type { ToolSetDraft } from '../../preload/contract/tool-sets.ts';
import { messageBox, useUi } from '../state/ui.ts';
import { takeFocus } from '../ui/focus.ts';
import { IconButton } from '../ui/icon.tsx';
import { ModalTitle } from '../ui/modal-title.tsx';
import { Modal } from '../ui/modal.tsx';
import { FileEditor } from './file-editor.tsx';
import { FileList } from './file-list.tsx';
import { keepUnsaved, unsavedDraft } from './unsaved.ts';

export function ToolSetsDialog({ create, onClose }: { create?: boolean; onClose: () => void }): ReactNode {
  const popup = useRef<HTMLDivElement>(null);
  const [opener] = useState(() => document.querySelector<HTMLElement>(':focus'));
  const [draft, setDraft] = useState(unsavedDraft);
  const [dirty, setDirty] = useState(draft !== undefined);
  /** What the user asked for, which would drop their edits. */
  const [held, setHeld] = useState<{ action: () => void; from: Element | null }>();

  const show = (next: ToolSetDraft | undefined, unsaved: boolean): void => {
    setDraft(next);
    setDirty(unsaved);
    setHeld(undefined);
    keepUnsaved(unsaved ? next : undefined);
  };
  const leave = (action: () => void): void => (dirty ? setHeld({ action, from: document.activeElement }) : action());
  const stay = (): void => {
    if (held?.from instanceof HTMLElement) held.from.focus();
    setHeld(undefined);
  };
  const close = (): void =>
    leave(() => {
      keepUnsaved(undefined);
      onClose();
    });

  return (
    <Modal
      insistent
      onClose={held ? stay : close}
      ref={popup}
      className="popup dialog stack tool-sets"
      initialFocus={() => popup.current?.querySelector<HTMLElement>('input, textarea') ?? true}
      finalFocus={() => (useUi.getState().tab === 'chat' ? messageBox.current : opener)}
    >
      <ModalTitle title="Configure tool sets" onClose={close}>
        {draft && (
          <IconButton icon="arrow-left" label="All files" onClick={() => leave(() => show(undefined, false))} />
        )}
      </ModalTitle>
      {held && (
        <div role="alert" className="line box">
          <span className="grow">Your changes are not saved.</span>
          <button ref={takeFocus} type="button" className="button primary" onClick={stay}>
            Keep editing
          </button>
          <button type="button" className="button" onClick={held.action}>
            Discard
          </button>
        </div>
      )}
      {draft ? <FileEditor {...{ draft, dirty, leave }} onChange={show} /> : <FileList create={create} onOpen={show} />}
    </Modal>
  );
}
