import { Dialog } from '@base-ui/react/dialog';
import type { ComponentProps, ReactNode } from 'react';
import { Modal } from './modal.tsx';

interface Props extends Pick<ComponentProps<typeof Modal>, 'finalFocus'> {
  title: string;
  /** The label of the button that says yes. Without it, there are only `others`. */
  action: string | false;
  onYes: () => void;
  onClose: () => void;
  /** What does not fit in a paragraph. */
  details?: ReactNode;
  /** Further answers, each a `Dialog.Close`. */
  others?: ReactNode;
  children: ReactNode;
}

/** A modal question before something that cannot be taken back. */
export function Question({ title, action, onYes, details, others, children, ...frame }: Props): ReactNode {
  return (
    <Modal role="alertdialog" insistent {...frame}>
      <Dialog.Title>{title}</Dialog.Title>
      <Dialog.Description className="muted">{children}</Dialog.Description>
      {details}
      <div className="line wrap">
        <span className="grow" />
        <Dialog.Close className="button">Cancel</Dialog.Close>
        {others}
        {action && (
          <Dialog.Close className="button primary" onClick={onYes}>
            {action}
          </Dialog.Close>
        )}
      </div>
    </Modal>
  );
}
