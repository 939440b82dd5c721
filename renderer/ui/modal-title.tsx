import { Dialog } from '@base-ui/react/dialog';
import type { ReactNode } from 'react';
import { IconButton } from './icon.tsx';

interface Props {
  title: string;
  onClose: () => void;
  /** Stands before the title. */
  children?: ReactNode;
}

export function ModalTitle({ title, onClose, children }: Props): ReactNode {
  return (
    <div className="line">
      {children}
      <Dialog.Title className="grow">{title}</Dialog.Title>
      <IconButton icon="close" label="Close" onClick={onClose} />
    </div>
  );
}
