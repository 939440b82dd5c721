import { Dialog } from '@base-ui/react/dialog';
import type { ComponentProps, FocusEvent, ReactNode } from 'react';
import { messageBox } from '../state/ui.ts';

interface Props extends ComponentProps<typeof Dialog.Popup> {
  /** Esc, a `Dialog.Close`, or a click beside it. */
  onClose: (reason: Dialog.Root.ChangeEventReason) => void;
  /** A click beside it does nothing. */
  insistent?: boolean;
}

/** Work that ends meanwhile may send the keyboard to the message box or a terminal, where the user would type unseen. */
function keepKeyboard({ target, relatedTarget }: FocusEvent<HTMLElement>): void {
  if (relatedTarget?.closest('main, .sidebar, .dock')) target.focus();
}

/** The frame of every dialog. Unless it names a `finalFocus`, the message box takes the keyboard afterwards. */
export function Modal({ onClose, insistent, ...popup }: Props): ReactNode {
  return (
    <Dialog.Root open disablePointerDismissal={insistent} onOpenChange={(_open, { reason }) => onClose(reason)}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="popup dialog stack" finalFocus={messageBox} onBlur={keepKeyboard} {...popup} />
      </Dialog.Portal>
    </Dialog.Root>
  );
}
