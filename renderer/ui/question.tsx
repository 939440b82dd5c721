import { AlertDialog } from '@base-ui/react/alert-dialog';
import type { ComponentProps, ReactNode } from 'react';
import { messageBox } from '../state/ui.ts';

interface Props {
  title: string;
  /** The label of the button that says yes. */
  action: string;
  onYes: () => void;
  onClose: () => void;
  /** What takes the keyboard afterwards, if not the message box. */
  finalFocus?: ComponentProps<typeof AlertDialog.Popup>['finalFocus'];
  /** What does not fit in a paragraph. */
  details?: ReactNode;
  children: ReactNode;
}

/** A modal question before something that cannot be taken back. */
export function Question({
  title,
  action,
  onYes,
  onClose,
  finalFocus = messageBox,
  details,
  children,
}: Props): ReactNode {
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Backdrop className="backdrop" />
        <AlertDialog.Popup className="popup dialog stack" finalFocus={finalFocus}>
          <AlertDialog.Title>{title}</AlertDialog.Title>
          <AlertDialog.Description className="muted">{children}</AlertDialog.Description>
          {details}
          <div className="line">
            <span className="grow" />
            <AlertDialog.Close className="button">Cancel</AlertDialog.Close>
            <AlertDialog.Close className="button primary" onClick={onYes}>
              {action}
            </AlertDialog.Close>
          </div>
        </AlertDialog.Popup>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
